"""The LanceDB index: one table of passages' text and one of their vectors.

Two tables, because text must be searchable long before it is embedded, and filling in a
column would rewrite its row. Both are only appended to and deleted from.
"""

import ctypes
import os
import sys
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from msgspec import Struct

from sayonce.store.passages import GLOBAL, Passage

os.environ.setdefault("LANCEDB_LOG", "error")

import lancedb
import pyarrow as pa
from lancedb import col, lit
from lancedb.index import FTS, IvfRq
from lancedb.query import MatchQuery

_FILTERS = [
    ("id", pa.int64()),
    ("project", pa.int32()),
    ("kind", pa.string()),
    ("tool", pa.string()),
    ("time", pa.float64()),
]
_DURABLE = {"local_fsync": "true"}  # has effect only when given for each table
# Below this many vectors an exact scan is quick, and too few to train an index on.
_EXACT_VECTORS = 10_000


class Filter(Struct, frozen=True):
    project: int | None = None  # this project and what is global; None for everything


class Index:
    def __init__(self, folder: Path) -> None:
        caches = lancedb.Session(
            index_cache_size_bytes=96 << 20, metadata_cache_size_bytes=16 << 20
        )
        self._database = lancedb.connect(folder, session=caches)
        names = set(self._database.list_tables().tables)
        # One handle for each table: a second would not see the first one's writes.
        self._texts = self._open("passages") if "passages" in names else self._create_texts()
        self._vectors: Any = self._open("vectors") if "vectors" in names else None

    def _open(self, name: str) -> Any:
        return self._database.open_table(name, storage_options=_DURABLE)

    def _create(self, name: str, column: tuple[str, Any]) -> Any:
        self._database.create_table(name, schema=pa.schema([*_FILTERS, column]))
        return self._open(name)

    def _create_texts(self) -> Any:
        table = self._create("passages", ("text", pa.string()))
        keywords = FTS(
            analyzer="code",
            split_identifiers=True,
            stem=True,
            remove_stop_words=True,
            max_token_length=80,
        )
        table.create_index("text", config=keywords)
        return table

    def count_texts(self) -> int:
        return int(self._texts.count_rows())

    def count_vectors(self) -> int:
        return int(self._vectors.count_rows()) if self._vectors is not None else 0

    def add_texts(self, passages: Sequence[Passage]) -> None:
        self._texts.add(_table(passages, text=pa.array([passage.text for passage in passages])))

    def add_vectors(self, passages: Sequence[Passage], vectors: Any) -> None:
        column = pa.FixedSizeListArray.from_arrays(pa.array(vectors.reshape(-1)), vectors.shape[1])
        if self._vectors is None:
            self._vectors = self._create("vectors", ("vector", column.type))
        self._vectors.add(_table(passages, vector=column))

    def delete(self, ids: Sequence[int]) -> None:
        for table in self._tables():
            table.delete(f"id IN ({', '.join(map(str, ids))})")

    def delete_texts_after(self, last: int) -> None:
        self._texts.delete(f"id > {last}")

    def drop_vectors(self) -> None:
        if self._vectors is not None:
            self._vectors = None
            self._database.drop_table("vectors")

    def by_keywords(self, query: str, where: Filter, limit: int) -> dict[int, float]:
        """The BM25 score of the best passages, by id."""
        search = self._texts.search(MatchQuery(query, "text"), query_type="fts")
        return _scores(search, "_score", where, limit)

    def by_vector(self, vector: Any, where: Filter, limit: int) -> dict[int, float]:
        """The cosine of the nearest passages, by id."""
        if self._vectors is None:
            return {}
        search = self._vectors.search(vector).distance_type("dot").refine_factor(2)
        distances = _scores(search, "_distance", where, limit)
        return {passage: 1 - distance for passage, distance in distances.items()}

    def compact(self) -> None:
        """Merge small commits, index their rows and free old versions."""
        if self.count_vectors() >= _EXACT_VECTORS and not self._vectors.list_indices():
            self._vectors.create_index("vector", config=IvfRq(distance_type="dot"))
        for table in self._tables():
            # Not zero: a search under way still reads the version before.
            table.optimize(cleanup_older_than=timedelta(seconds=30), delete_unverified=True)
        _return_free_memory()

    def _tables(self) -> list[Any]:
        return [table for table in (self._texts, self._vectors) if table is not None]


def _table(passages: Sequence[Passage], **content: Any) -> Any:
    filters = {
        name: pa.array([getattr(passage, name) for passage in passages], kind)
        for name, kind in _FILTERS
    }
    return pa.table(filters | content)


def _scores(search: Any, score: str, where: Filter, limit: int) -> dict[int, float]:
    if where.project is not None:
        within = (col("project") == lit(where.project)) | (col("project") == lit(GLOBAL))
        search = search.where(within, prefilter=True)
    found = search.select(["id", score]).limit(limit).to_arrow()
    return dict(zip(found["id"].to_pylist(), found[score].to_pylist(), strict=True))


def _return_free_memory() -> None:
    """glibc keeps what compaction freed, hundreds of MB, unless it is asked."""
    if sys.platform == "linux":
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
