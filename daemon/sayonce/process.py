"""Start and stop the daemon as a process of its own."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable

from sayonce.client import Address, UnreachableError, published_address, request, running_daemon
from sayonce_config.errors import SayonceError
from sayonce_config.paths import Paths

_PATIENCE_SECONDS = 120


def start(paths: Paths) -> Address:
    """Return once the daemon answers, whether it was started here or ran already."""
    if address := running_daemon(paths):
        return address
    paths.create()
    paths.log.parent.mkdir(mode=0o700, exist_ok=True)
    # Whatever the daemon prints before it can log, or as it dies.
    output = paths.log.with_name("startup.log")
    with open(os.open(output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as stream:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "sayonce", "run", "--quiet"],
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
            cwd=paths.data,
            env=os.environ | {"SAYONCE_MODEL_DIR": str(paths.models)},
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
    _until(lambda: child.poll() is not None or bool(running_daemon(paths)))
    if address := running_daemon(paths):
        return address
    why = output.read_text(errors="replace").strip().removeprefix("Error: ")
    raise SayonceError(why or "The daemon did not start.", "" if why else f"See {paths.log}.")


def stop(paths: Paths) -> Address | None:
    """Return once the daemon has let go of the store. None if it was not running."""
    address = running_daemon(paths)
    if address is None:
        return None
    with contextlib.suppress(UnreachableError):
        request(paths, "POST", "/v1/stop")
    if not _until(lambda: _has_left(paths, address)):
        raise SayonceError(
            f"The daemon (process {address.pid}) does not stop.", f"See {paths.log}."
        )
    return address


def _has_left(paths: Paths, address: Address) -> bool:
    from filelock import FileLock, Timeout

    try:
        with FileLock(paths.lock, timeout=0, mode=0o600):
            return True
    except Timeout:
        current = published_address(paths)
        return current is not None and current.pid != address.pid


def _until(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
