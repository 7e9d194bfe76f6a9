"""Hybrid search: keywords and vectors, each scaled to 0..1 and summed."""

from datetime import datetime
from typing import TYPE_CHECKING

from msgspec import Struct

from sayonce.context import Context
from sayonce.store import documents, memories, passages, projects, sessions
from sayonce.store.embedder import Embedder
from sayonce.store.ledger import Ledger
from sayonce.store.passages import Filter, Passage
from sayonce.times import moment

if TYPE_CHECKING:
    from sayonce.store.index import Index

_DEPTH = 100
# Every text has nearest neighbours; below this cosine they are not about the query.
_RELATED = 0.25
_CURRENT_RULE_BONUS = 0.3


class Hit(Struct):
    id: str
    text: str
    kind: str  # memory, turn, rules, notes or plan
    project: str | None
    tool: str | None
    session: str | None
    time: datetime
    score: float
    role: str | None = None  # of a turn
    state: str | None = None  # of a memory
    path: str | None = None  # of a document


def search(
    context: Context, index: "Index", embedder: Embedder, query: str, where: Filter, limit: int
) -> list[Hit]:
    ledger, depth = context.ledger, max(_DEPTH, limit * 2)
    legs = [index.by_keywords(query, where, depth)]
    if embedder.ready:
        nearest = index.by_vector(embedder.embed([query])[0], where, depth)
        legs.append(
            {key: cosine - _RELATED for key, cosine in nearest.items() if cosine > _RELATED}
        )
    scores: dict[int, float] = {}
    for leg in filter(None, legs):
        best = max(leg.values())
        for key, score in leg.items():
            scores[key] = scores.get(key, 0) + score / best
    roots = projects.roots(ledger)
    hits: dict[str, Hit] = {}
    for passage in sorted(passages.by_ids(ledger, list(scores)), key=lambda each: -scores[each.id]):
        hit = _hit(ledger, passage, roots.get(passage.project), scores[passage.id])
        if hit.state != "rejected":
            hits.setdefault(hit.id, hit)
    return sorted(hits.values(), key=lambda hit: -hit.score)[:limit]


def _hit(ledger: Ledger, passage: Passage, root: str | None, score: float) -> Hit:
    hit = Hit(
        "",
        passage.text.strip(),
        passage.kind,
        root,
        passage.tool,
        None,
        moment(passage.time),
        score,
    )
    if passage.memory and (memory := memories.get(ledger, passage.memory)):
        hit.id, hit.state = memory.id, memory.state
        hit.session = (
            next((each.session for each in memories.evidence_of(ledger, memory.id)), "") or None
        )
        hit.score += _CURRENT_RULE_BONUS * (memory.state == "active")
    elif passage.session:
        hit.id, hit.role = f"turn-{passage.turn}", passage.role
        hit.session = sessions.by_id(ledger, passage.session).name
    elif passage.document:
        hit.id = f"document-{passage.document}"
        hit.path = documents.by_id(ledger, passage.document).path
    hit.score = round(hit.score, 4)
    return hit
