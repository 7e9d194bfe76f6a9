"""`share` and `unshare`."""

import click

from sayonce.cli import api, common
from sayonce.cli.common import short


def _share(folder: str, *, shared: bool, dry_run: bool, yes: bool, as_json: bool) -> None:
    result = api.post("/v1/share", project=folder, shared=shared, dry_run=True)
    if not (as_json and (yes or dry_run)):
        common.echo_changes(result["changes"], err=as_json)
    if not dry_run:
        name = short(result["project"]["path"])
        common.confirm(f"{'Share' if shared else 'Stop sharing'} the rules of {name}?", yes=yes)
        result = api.post("/v1/share", project=folder, shared=shared)
    if as_json:
        common.echo_json(result)
    elif not dry_run:
        click.echo("Shared: commit the blocks when you like." if shared else "No longer shared.")
        common.echo_changes(result["changes"])


_dry_run = click.option("--dry-run", is_flag=True, help="Only show the diff.")


@click.command()
@common.in_project
@_dry_run
@common.assume_yes
@common.as_json
def share(project: str | None, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Keep the project's rules in its tracked files, for the team."""
    _share(common.folder(project), shared=True, dry_run=dry_run, yes=yes, as_json=as_json)


@click.command()
@common.in_project
@_dry_run
@common.assume_yes
@common.as_json
def unshare(project: str | None, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Take our blocks out of the tracked files again."""
    _share(common.folder(project), shared=False, dry_run=dry_run, yes=yes, as_json=as_json)
