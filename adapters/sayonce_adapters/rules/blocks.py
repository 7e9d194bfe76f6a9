"""A document as a small tree of headings, paragraphs, lists, code and tables."""

import re
import textwrap
from dataclasses import dataclass, field
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from sayonce_adapters.rules.code import fenced_lines
from sayonce_adapters.rules.plain_text import as_markdown, statements

# Many times what any tool loads. The rest is left unread, which bounds the time.
_MAX_CHARACTERS = 512 << 10
_MAX_LINES = 10_000

# Inline markup stays as written. Quotes and tags are removed beforehand, so that the Markdown
# inside them is read.
_MARKDOWN = (
    MarkdownIt("commonmark").enable("table").disable(["inline", "html_block", "blockquote"])
).disable("reference")
_CODE_LINE = re.compile(r"[{};(\[]$|^[})\]]|^(?:\$ |//|import |from \S+ import )|\s=>?\s|\s--?\w")


@dataclass
class Block:
    kind: Literal["heading", "text", "list", "item", "code", "table"]
    line: int
    text: str = ""
    children: list["Block"] = field(default_factory=list)
    level: int = 0  # of a heading
    ordered: bool = False
    language: str = ""
    rows: list[list[str]] = field(default_factory=list)  # a table's header, then its body


def blocks_of(text: str) -> list[Block]:
    return _convert(_tree(as_markdown(_head(text))), 0, top=True)


def first_heading(text: str) -> str:
    for node in _tree(_head(text, lines=500)).children:
        if node.type == "heading" and (title := _content(node).strip("*_ ")):
            return " ".join(title.split())
    return ""


def _head(text: str, lines: int = _MAX_LINES) -> str:
    if len(text) > _MAX_CHARACTERS:
        text = text[: max(text.rfind("\n", 0, _MAX_CHARACTERS), 0)]
    return "\n".join(text.split("\n", lines)[:lines])


def _tree(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_MARKDOWN.parse(text + "\n"))


def _content(node: SyntaxTreeNode) -> str:
    return node.children[0].content if node.children else ""


def _convert(parent: SyntaxTreeNode, offset: int, top: bool = False) -> list[Block]:
    blocks: list[Block] = []
    for node in parent.children:
        line = offset + (node.map[0] if node.map else 0) + 1
        match node.type:
            case "heading" if node.markup.startswith("#") or _is_underlined_title(node):
                blocks.append(Block("heading", line, _content(node), level=int(node.tag[1])))
            case "paragraph" | "heading":
                found = statements(_content(node).split("\n"), in_item=not top)
                blocks += [Block("text", line + index, text) for index, text in found]
            case "bullet_list" | "ordered_list":
                ordered = node.type == "ordered_list"
                blocks.append(Block("list", line, "", _convert(node, offset), ordered=ordered))
            case "list_item":
                blocks.append(Block("item", line, "", _convert(node, offset)))
            case "code_block" if top and _is_indented_prose(node.content):
                blocks += _convert(_tree(as_markdown(textwrap.dedent(node.content))), line - 1)
            case "fence" | "code_block":
                code = textwrap.dedent(node.content).strip("\n")
                blocks.append(Block("code", line, code, language=node.info.split(" ")[0]))
            case "table":
                found_rows = (row for part in node.children for row in part.children)
                rows = [[_content(cell) for cell in row.children] for row in found_rows]
                blocks.append(Block("table", line, rows=rows))
    return blocks


def _is_underlined_title(node: SyntaxTreeNode) -> bool:
    """Sentences with a ruler right under them are not meant as a heading."""
    text = _content(node)
    return "\n" not in text and len(text) < 60 and not text.endswith((".", "。"))


def _is_indented_prose(text: str) -> bool:
    lines = [line.strip() for line, code in fenced_lines(text) if line.strip() and not code]
    prose = sum(
        line.startswith(("- ", "* ")) or (line[0].isupper() and line.count(" ") > 2)
        for line in lines
        if not _CODE_LINE.search(line)
    )
    return prose * 2 > len(lines)
