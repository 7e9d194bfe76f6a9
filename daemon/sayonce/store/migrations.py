"""The ledger's schema: the numbered steps in `schema/`. A released step never changes."""

from pathlib import Path

MIGRATIONS = [
    step.read_text("utf-8") for step in sorted(Path(__file__).with_name("schema").glob("*.sql"))
]
