"""One statement from a rule file."""

from msgspec import Struct


class Rule(Struct, frozen=True):
    # Markdown without the bullet. Further lines (sub-bullets, fenced code) are not indented for it.
    body: str
    line: int  # where it starts in the file, from 1
    context: str = ""  # what its headings and lead-in add, such as "Testing"
    # False for a description (an overview, a folder listing), which ranks below instructions.
    instruction: bool = True

    @property
    def text(self) -> str:
        return f"{self.context}: {self.body}" if self.context else self.body
