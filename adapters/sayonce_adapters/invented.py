"""An invented history for the demo, written the way Claude Code and Cursor write theirs."""

import json
import re
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

_DAY = 86_400
_CLAUDE_MD = """\
# Shop

## Testing

- Never mock the database; the tests start a real one.
- Prefer table-driven tests.
"""
# How many days ago, then what the user and the assistant said in turn.
_CONVERSATIONS = [
    (
        21,
        "The cart shows 59.969999 for three shirts. Can you find out what is going on?",
        "Prices are floats, so the sum picks up a rounding error. I changed the cart to add"
        " integer cents and to format only for display.",
        "Good. Always store prices as integer cents.",
        "Understood. The order and refund tables use cents now as well.",
    ),
    (
        6,
        "The payment webhook is handled twice for some orders.",
        "The provider retries after five seconds without an answer. The handler now records the"
        " event id first and ignores one that it has seen.",
        "For this task only, skip the browser tests.",
        "Done. The unit tests pass.",
    ),
]


class InventedHistory:
    speaker = "Claude Code"
    listener = "Cursor"

    def __init__(self, home: Path) -> None:
        self.project = home / "shop"
        self.listener_file = self.project / ".cursor" / "rules" / "sayonce.mdc"
        slug = re.sub(r"[^A-Za-z0-9-]", "-", str(self.project))
        self._transcripts = home / ".claude" / "projects" / slug
        for folder in (self.project, self._transcripts, home / ".cursor"):
            folder.mkdir(parents=True)
        (self.project / "CLAUDE.md").write_text(_CLAUDE_MD)
        for days, *turns in _CONVERSATIONS:
            self._write(turns, time.time() - days * _DAY)

    def type(self, text: str) -> None:
        self._write([text], time.time())

    def _write(self, turns: list[str], start: float) -> None:
        session = str(uuid.uuid4())
        with (self._transcripts / f"{session}.jsonl").open("w") as file:
            for number, text in enumerate(turns):
                role = "assistant" if number % 2 else "user"
                content = [{"type": "text", "text": text}] if number % 2 else text
                record = {
                    "type": role,
                    "uuid": str(uuid.uuid4()),
                    "sessionId": session,
                    "cwd": str(self.project),
                    "timestamp": datetime.fromtimestamp(start + number * 60, UTC).isoformat(),
                    "message": {"role": role, "content": content},
                }
                print(json.dumps(record), file=file)
