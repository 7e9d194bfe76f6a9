"""The title of a Markdown document."""

from sayonce_adapters.rules.blocks import first_heading
from sayonce_adapters.rules.front_matter import split
from sayonce_adapters.rules.managed import without_comments


def title_of(text: str) -> str:
    front_matter, body = split(text)
    for key in ("name", "title"):
        value = front_matter.get(key)
        if value and isinstance(value, str):
            return value
    return first_heading(without_comments(body))
