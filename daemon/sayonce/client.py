"""Talk to whoever holds the store. This module imports nothing slow."""

import json
import os
import sys
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple
from urllib.parse import urlencode

from sayonce_config.errors import SayonceError
from sayonce_config.paths import Paths

# The most bytes in a request's URL. A query of the longest, in any script, fits.
MAX_URL = 64 << 10


class UnreachableError(Exception):
    """Nobody answers at the published address, or they are handing over."""


class Address(NamedTuple):
    pid: int
    port: int
    daemon: bool  # else a command is serving itself
    version: str

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def published_address(paths: Paths) -> Address | None:
    try:
        found = json.loads(paths.address.read_bytes())
        address = Address(*(found[name] for name in Address._fields))
        # After a crash the port may be anyone's, and the token must not go there.
        if sys.platform != "win32":
            os.kill(address.pid, 0)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return address


def request(
    paths: Paths,
    method: str,
    path: str,
    values: dict[str, Any] | None = None,
    *,
    timeout: float | None = None,
) -> Any:
    """One operation's JSON result. None values are left out."""
    address = published_address(paths)
    if address is None:
        raise UnreachableError
    values = {name: value for name, value in (values or {}).items() if value is not None}
    body = None
    if method != "GET":
        body = json.dumps(values).encode()
    elif values:
        path += "?" + urlencode(values, doseq=True, errors="replace")
    if len(path) > MAX_URL:
        raise SayonceError(f"The request is over the limit of {MAX_URL >> 10} KiB.", "Shorten it.")
    connection = HTTPConnection("127.0.0.1", address.port, timeout=timeout)
    try:
        token = paths.token.read_text().strip()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        result = json.loads(response.read())
    except (OSError, HTTPException, ValueError) as error:
        raise UnreachableError from error
    finally:
        connection.close()
    if response.status == 503:
        raise UnreachableError
    if response.status >= 400:
        raise SayonceError(result["error"], result.get("remedy", ""))
    return result


def running_daemon(paths: Paths) -> Address | None:
    """The daemon's address, if it answers."""
    address = published_address(paths)
    if address is None or not address.daemon:
        return None
    try:
        health = request(paths, "GET", "/health", timeout=10)
    except (UnreachableError, SayonceError):
        return None
    return address if health.get("pid") == address.pid else None
