"""Who may call. Listening on loopback is not enough: any web page can send requests there."""

import hmac
import secrets

from aiohttp import web

from sayonce_config.atomic import write_atomically
from sayonce_config.paths import Paths

_OPEN = ("/health", "/openapi.json")


def token_of(paths: Paths) -> str:
    """The bearer token, made at first use. Only the holder of the lock may call this."""
    token = paths.token.read_text().strip() if paths.token.exists() else ""
    if not token:
        token = secrets.token_urlsafe(32)
        write_atomically(paths.token, f"{token}\n".encode(), mode=0o600)
    return token


def check(request: web.Request, token: str) -> None:
    port = request.get_extra_info("sockname", ("", 0))[1]
    hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
    if request.headers.get("Host", "").lower() not in hosts:
        raise web.HTTPForbidden(text=f"The Host header must be {hosts[0]} or {hosts[1]}.")
    origin = request.headers.get("Origin")
    if origin is not None and origin not in [f"http://{host}" for host in hosts]:
        raise web.HTTPForbidden(text="Requests from web pages of other origins are refused.")
    if request.path in _OPEN:
        return
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    given_bytes = given.strip().encode(errors="replace")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given_bytes, token.encode()):
        raise web.HTTPUnauthorized(
            text="The token is missing or wrong. Send `Authorization: Bearer $(sayonce token)`.",
            headers={"WWW-Authenticate": "Bearer"},
        )
