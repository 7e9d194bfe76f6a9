"""Search."""

from typing import Annotated

from msgspec import Meta

from sayonce.api.operations import Folder, Limit, Request, operation
from sayonce.api.routes.projects import project_filter
from sayonce.engine import Engine
from sayonce.ingest.redact import redact
from sayonce.recall import search as recall
from sayonce.recall.search import Hit


class SearchRequest(Request):
    q: Annotated[str, Meta(min_length=1, max_length=2000)]
    project: Folder | None = None
    limit: Limit = 10


@operation("GET", "/v1/search")
async def search(engine: Engine, request: SearchRequest) -> list[Hit]:
    """Search memories, documents and conversations: of one project, or else of all."""
    project = await engine.read(project_filter, engine.context, request.project)
    index = await engine.index()
    if not engine.daemon:
        await engine.load_model()
    elif not engine.embedder.ready:
        await engine.read(engine.embedder.load, download=False)
    ledger, query = engine.context.ledger, redact(request.q)
    return await engine.read(
        recall.search, ledger, index, engine.embedder, query, project, request.limit
    )
