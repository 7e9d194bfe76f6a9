"""The lines that a block adds to a rule's body."""

import re

from sayonce_adapters.rules.blocks import Block
from sayonce_adapters.rules.wording import is_data, is_for_one_tool, portable, tidy

_MAX_CODE_LINES = 8
_MAX_CODE_CHARACTERS = 500
_DIAGRAM = re.compile(r"[─│├└┌┐┘═║▼↓]|^[ |]*+[|`+]--|\A(?:graph|flowchart) [A-Z]{2}", re.MULTILINE)
SHELLS = {"bash", "sh", "shell", "zsh", "console", "fish", "powershell", "pwsh", "cmd", "bat"}


def is_lead_in(text: str) -> bool:
    return text.rstrip("*_ ").endswith((":", "："))


def code_travels(block: Block) -> bool:
    lines = block.text.split("\n")
    folders = sum(
        line.split("#")[0].rstrip().endswith("/") and "/ " in f"{line} " for line in lines
    )
    return not (
        not block.text.strip()
        or len(lines) > _MAX_CODE_LINES
        or len(block.text) > _MAX_CODE_CHARACTERS
        or block.language in ("mermaid", "plantuml", "dot")
        or (folders > 1 and block.language not in SHELLS)
        or _DIAGRAM.search(block.text)
        or is_for_one_tool(block.text)
        or "```" in block.text
    )


def lines_of(blocks: list[Block]) -> list[str]:
    """Blocks as one statement: a first line, then bullets and code. Empty if none travels."""
    lines: list[str] = []
    for index, block in enumerate(blocks):
        if block.kind in ("text", "heading"):
            text = portable(block.text)
            if not text and not lines:
                return []  # what follows depends on it
            after = blocks[index + 1 : index + 2]
            if (
                is_lead_in(text)
                and after
                and after[0].kind == "code"
                and not code_travels(after[0])
            ):
                text = without_lead_in(text)
            if text and len(lines) == 1 and lines[0].endswith(tuple(".!?:。")):
                lines[0] += f" {text}"
            elif text:
                lines.append(f"- {text}" if lines else text)
        elif block.kind == "code" and lines and code_travels(block):
            if "\n" not in block.text and "`" not in block.text and is_lead_in(lines[-1]):
                lines[-1] += f" `{block.text.strip()}`"
            else:
                lines += [f"```{block.language}", *block.text.split("\n"), "```"]
        elif block.kind == "list":
            lines += _bullets(block)
        elif block.kind == "table":
            lines += [f"- {row}" for row in rows_of(block) if row]
    if len(lines) == 1 and is_lead_in(lines[0]):
        lines = [without_lead_in(lines[0])]
    return lines if any(lines) else []


def without_lead_in(text: str) -> str:
    """What is left of a statement whose list or code does not come with it."""
    text = text.rstrip(":：*_ ")
    start = max(text.rfind(". ") + 1, text.rfind("。") + 1)
    pointing = r"(?i)\b(?:following|follows|these|this|below|like|example|here|e\.g|such as)\b"
    hangs = r"(?i)\b(?:with|to|use|using|run|by|via|in|as|are|is|for|includes?|of|be|must)$"
    last = text[start:]
    whole = last.count(" ") > 3 and not re.search(pointing, last) and not re.search(hangs, last)
    return text if whole else text[:start]


def _bullets(block: Block) -> list[str]:
    lines: list[str] = []
    number = 0
    for item in block.children:
        if own := lines_of(item.children):
            number += 1
            marker = f"{number}. " if block.ordered else "- "
            lines += [marker + own[0], *(" " * len(marker) + line for line in own[1:])]
    return lines


def is_data_list(block: Block) -> bool:
    """Whether a list is part of unfenced YAML: `- type: enforce`, with more keys under it."""
    firsts = [item.children[0].text for item in block.children if item.children]
    return all(is_data(text) and re.search(r" [a-z_]++:(?: |$)", text) for text in firsts)


def rows_of(table: Block) -> list[str]:
    """A statement for each row, empty where it does not travel."""
    header, *body = ([tidy(cell) for cell in row] for row in table.rows)
    plain = r"(?i)|description|purpose|what(?: it does)?|technology|value|usage|meaning"
    plain += r"|notes?|commands?|task|action|rule"
    rows = []
    for row in body:
        cells = [
            cell
            if re.fullmatch(plain, name) or (not index and _is_key(name))
            else f"{name}: {cell}"
            for index, (name, cell) in enumerate(zip(header, row, strict=False))
            if cell.strip("-—– ")
        ]
        rows.append(portable(f"{cells[0]} — {'; '.join(cells[1:])}") if cells[1:] else "")
    return rows


def _is_key(column: str) -> bool:
    """Whether a first column only names the row, rather than passing a verdict on it."""
    return not re.search(
        r"(?i)\b(?:do|don|not|never|avoid|use|bad|good|wrong|instead|old)\b|[❌✅]", column
    )


def shell_commands(block: Block) -> list[tuple[int, str]]:
    """A long list of commands as one statement for each that has a comment, by line offset."""
    found = []
    groups: list[tuple[int, str, list[str]]] = []
    for index, line in enumerate(block.text.split("\n")):
        line = line.strip()
        command, _, comment = line.partition(" # ")
        if line.startswith("# "):
            groups.append((index, line[2:].strip(), []))
        elif comment and "`" not in command:
            found.append((index, f"`{command.strip()}` — {comment.strip()}"))
        elif line and groups:
            groups[-1][2].append(line)
        elif not line:
            groups.append((index, "", []))
    for index, comment, lines in groups:
        simple = not any("`" in line or line.endswith(("\\", "{")) for line in lines)
        if comment and 0 < len(lines) <= 3 and simple:
            found.append((index, f"{comment.rstrip(':.')}: " + ", ".join(f"`{x}`" for x in lines)))
    return sorted((index, text) for index, text in found if not is_for_one_tool(text))
