"""`run`, `start`, `stop` and `token`."""

import click

from sayonce import process
from sayonce.cli import api, common
from sayonce.client import running_daemon
from sayonce_config.paths import Paths


@click.command()
@click.option("--quiet", is_flag=True, help="Log to the log file alone.")
def run(quiet: bool) -> None:
    """Run the daemon in the foreground."""
    from sayonce.api.server import run_daemon

    run_daemon(Paths.from_environment(), quiet=quiet)


@click.command()
@common.as_json
def start(as_json: bool) -> None:
    """Start the daemon in the background."""
    paths = Paths.from_environment()
    already = running_daemon(paths)
    address = process.start(paths)
    if as_json:
        common.echo_json({"running": True, "pid": address.pid, "url": address.url})
    else:
        state = "already running" if already else "running"
        click.echo(f"sayonce is {state} (process {address.pid}, {address.url}).")
        click.echo(common.dim("`sayonce status` shows what it has read and what each tool loads."))


@click.command()
@common.as_json
def stop(as_json: bool) -> None:
    """Stop the daemon."""
    stopped = process.stop(Paths.from_environment())
    if as_json:
        common.echo_json({"running": False, "stopped": bool(stopped)})
    else:
        click.echo("sayonce has stopped." if stopped else "sayonce was not running.")


@click.command()
@common.as_json
def token(as_json: bool) -> None:
    """Print the bearer token of the HTTP API."""
    paths = Paths.from_environment()
    if not paths.token.exists():
        api.get("/health")  # whoever serves makes it
    value = paths.token.read_text().strip()
    if as_json:
        common.echo_json({"token": value})
    else:
        click.echo(value)
