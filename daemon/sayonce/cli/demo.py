"""`demo`: the whole loop on an invented history, in a home that is thrown away afterwards."""

import time

import click

from sayonce.cli.common import bold, dim
from sayonce_config.errors import SayonceError

_RULE = "From now on, always use pnpm, never npm."
_QUESTION = "why did the checkout totals come out wrong?"
_PATIENCE_SECONDS = 60


@click.command()
def demo() -> None:
    """Watch the loop in a throwaway home. Nothing of yours is touched."""
    from sayonce.demo import Demo

    with Demo() as world:
        history = world.history
        click.echo(dim(f"Everything happens in {world.home}, which is deleted afterwards."))
        click.echo(bold("\n1. sayonce reads a small, invented history"))
        click.echo(world.run("sync"))
        world.run("start")

        click.echo(bold(f"\n2. You type a rule into {history.speaker}"))
        click.echo(f"> {_RULE}")
        typed = time.monotonic()
        history.type(_RULE)
        while "pnpm" not in (text := world.read(history.listener_file)):
            if time.monotonic() - typed > _PATIENCE_SECONDS:
                raise SayonceError("The rule did not arrive.", world.run("status"))
            time.sleep(0.02)

        name = history.listener_file.relative_to(history.project).as_posix()
        seconds = time.monotonic() - typed
        click.echo(bold(f"\n3. {seconds:.1f} s later, {history.listener} has it in {name}"))
        for line in text.splitlines():
            click.echo(click.style(line, fg="green") if "pnpm" in line else dim(line))

        click.echo(bold(f'\n4. Any assistant can ask: sayonce search "{_QUESTION}"'))
        click.echo(world.run("search", _QUESTION, "--limit", "2"))
    click.echo("\nFor your own assistants: `sayonce sync --dry-run` shows what would be written.")
