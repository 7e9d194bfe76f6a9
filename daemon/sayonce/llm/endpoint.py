"""One question to an OpenAI-compatible endpoint: no tools, no redirects, a bounded reply."""

import json
import os
from typing import Any

import aiohttp
import msgspec

from sayonce_config.settings import Llm

MAX_REPLY = 64 << 10
_MAX_TOKENS = 600


class EndpointError(Exception):
    """No answer came. The message holds nothing of the reply."""


class NonsenseError(Exception):
    """An answer came, but cannot be used."""


class Answer(msgspec.Struct):
    verdict: str
    quote: str
    rule: str | None = None


async def ask(settings: Llm, instructions: str, material: dict[str, str]) -> Answer:
    body = {
        "model": settings.model,
        "temperature": 0,
        "max_tokens": _MAX_TOKENS,
        "messages": [
            {"role": "system", "content": instructions},
            {"role": "user", "content": json.dumps(material, ensure_ascii=False)},
        ],
    }
    try:
        reply = await _post(settings, body)
    except TimeoutError:
        raise EndpointError(f"it did not answer in {settings.timeout_seconds:g} s") from None
    except (aiohttp.ClientError, ValueError) as error:
        raise EndpointError(f"it cannot be reached ({type(error).__name__})") from None
    try:
        content = json.loads(reply)["choices"][0]["message"]["content"]
        # Small models wrap their JSON in a fence or in prose.
        return msgspec.json.decode(
            content[content.index("{") : content.rindex("}") + 1], type=Answer
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NonsenseError("its answer was not the JSON that was asked for") from None


async def _post(settings: Llm, body: dict[str, Any]) -> bytes:
    key = os.environ.get(settings.key_variable, "")
    if settings.key_variable and not key:
        raise EndpointError(f"{settings.key_variable} is not set where sayonce runs")
    url = settings.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    timeout = aiohttp.ClientTimeout(total=settings.timeout_seconds)
    async with (
        aiohttp.ClientSession(timeout=timeout, headers=headers) as client,
        client.post(url, json=body, allow_redirects=False) as response,
    ):
        if response.status != 200:
            raise EndpointError(f"it answered with status {response.status}")
        reply = b""
        async for chunk in response.content.iter_chunked(MAX_REPLY):
            reply += chunk
            if len(reply) > MAX_REPLY:
                raise NonsenseError("its answer was too long")
        return reply
