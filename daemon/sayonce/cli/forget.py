"""`forget`."""

import click

from sayonce.cli import api, common
from sayonce.cli.memories import echo_result, memory_id, route


@click.command()
@memory_id
@common.assume_yes
@common.as_json
def forget(name: str, yes: bool, as_json: bool) -> None:
    """Take a memory out of every file, for good."""
    echo_result(api.post(route(name, "forget")), "Forgot", as_json=as_json)
