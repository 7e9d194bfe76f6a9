"""`search`."""

import click

from sayonce.cli import api, common


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", default=10, show_default=True, type=click.IntRange(1, 1000))
@common.in_project
@common.everywhere
@common.as_json
def search(
    query: tuple[str, ...], limit: int, project: str | None, everywhere: bool, as_json: bool
) -> None:
    """Search memories, documents and conversations."""
    words = " ".join(query).strip()
    if not words:
        raise click.UsageError("The query is empty.")
    hits = api.get("/v1/search", q=words, limit=limit, project=common.scope(project, everywhere))
    if as_json:
        common.echo_json(hits)
        return
    for hit in hits:
        what = " ".join(filter(None, (hit["state"], hit["role"], hit["kind"])))
        place = hit["path"] or (hit["project"] if everywhere else None)
        origin = (hit["id"], what, hit["tool"], common.when(hit["time"]), common.short(place or ""))
        click.echo(common.one_line(hit["text"], 300))
        click.echo(common.dim("  " + " · ".join(filter(None, origin))))
    if not hits:
        click.echo("Nothing found." + ("" if everywhere else " --all searches every project."))
