"""Turn a rule file into rules that each make sense alone, in any tool."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from sayonce_adapters.rules.blocks import Block, blocks_of
from sayonce_adapters.rules.context import DECISIVE, context_of, label, says_nothing
from sayonce_adapters.rules.front_matter import split
from sayonce_adapters.rules.json_rules import json_blocks
from sayonce_adapters.rules.managed import without_managed
from sayonce_adapters.rules.plain_text import LEANS_BACK, width
from sayonce_adapters.rules.render import (
    SHELLS,
    code_travels,
    is_data_list,
    is_lead_in,
    lines_of,
    rows_of,
    shell_commands,
    without_lead_in,
)
from sayonce_adapters.rules.rule import Rule
from sayonce_adapters.rules.wording import (
    commands,
    holds_no_rules,
    instructs,
    is_data,
    portable,
)

# In columns. A list past the first is split up; a rule past the second would crowd out dozens.
_SHORT_LIST = 400
_MAX_RULE = 1500
_MAX_LEAD_IN = 120
_MAX_BLOCKS = 10_000
_STEPS = re.compile(r"(?i)\b(?:steps?|order|workflow|process|procedure|flow|sequence|priority)\b")


def parse_rules(text: str) -> list[Rule]:
    body = without_managed(split(text)[1])
    blocks = json_blocks(body)
    rules: dict[str, Rule] = {}
    for title, headings, section in _sections(blocks_of(body) if blocks is None else blocks):
        context = context_of(headings, title)
        for found in _section_rules(section, headings[-1] if headings else title):
            if width(found.body) > _MAX_RULE:
                continue
            rule = Rule(
                found.body,
                found.line,
                " > ".join(filter(None, (context, found.context))),
                instructs(found.text, headings),
            )
            rules.setdefault(rule.text, rule)
    return list(rules.values())


def _sections(blocks: list[Block]) -> Iterator[tuple[str, list[str], list[Block]]]:
    """Each run of blocks that may hold rules, with the document's title and its headings."""
    tops = [block for block in blocks if block.kind == "heading" and block.level == 1]
    first = next((block for block in blocks if block.kind == "heading"), None)
    titled = first if tops[:1] == [first] and (len(tops) == 1 or first is blocks[0]) else None
    stack: list[Block] = []
    section: list[Block] = []
    for block in [*islice(blocks, _MAX_BLOCKS), Block("heading", 0)]:
        if block.kind != "heading":
            section.append(block)
            continue
        if not any(holds_no_rules(heading.text) for heading in stack):
            if stack and _is_rule_itself(stack[-1], section, block):
                section = [replace(stack.pop(), kind="text"), *section]
            title = next(
                (h.text for h in stack if titled and h.line == titled.line and h.level == 1), ""
            )
            headings = [heading.text for heading in stack[bool(title) :] if heading.text]
            yield title, headings, section
        section = []
        stack = [heading for heading in stack if heading.level < block.level]
        stack.append(replace(block, text=label(block.text)))


def _is_rule_itself(heading: Block, section: list[Block], following: Block) -> bool:
    """Whether a heading such as "Never commit to main" has nothing under it to be a context of."""
    bare = all(block.kind == "code" for block in section) and following.level <= heading.level
    return bare and heading.text.count(" ") > 1 and commands(heading.text)


def _section_rules(blocks: list[Block], heading: str) -> Iterator[Rule]:
    for group in _groups(blocks):
        first = group[0]
        if first.kind == "text":
            if not is_data(first.text) and not re.match(r"\[[ xX]\] ", first.text):
                yield from _statement_rules(group)
        elif first.kind == "list" and _are_steps(first, heading):
            yield from _steps(first)
        elif first.kind == "code" and heading and (first.language in SHELLS or not first.language):
            listed = list(_loose_rules(first))
            if not listed and code_travels(first) and len(blocks) == 1:
                listed = list(_as_rule(lines_of([Block("text", 0, "Run:"), first]), first.line))
            yield from listed if first.language or "command" in heading.lower() else ()
        else:
            yield from _loose_rules(first)


def _groups(blocks: list[Block]) -> list[list[Block]]:
    """Each paragraph with the list, code or remarks that belong to it; other blocks alone."""
    groups: list[list[Block]] = []
    for block in blocks:
        last = groups[-1][-1] if groups else None
        if last is None or groups[-1][0].kind != "text":
            joins = False
        elif block.kind == "text":
            leans = len(groups[-1]) < 3 and last.kind in ("text", "code")
            joins = leans and bool(LEANS_BACK.match(block.text)) and not is_lead_in(block.text)
        else:
            joins = last.kind == "text" and (block.kind == "code" or is_lead_in(last.text))
        if joins:
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _statement_rules(blocks: list[Block]) -> Iterator[Rule]:
    """One rule if it is short or cannot be divided; else its parts, each under its lead-in."""
    first, last = blocks[0], blocks[-1]
    lines = lines_of(blocks)
    lead = portable(first.text)
    if len(blocks) != 2 or last.kind == "text" or not lead:
        yield from _as_rule(lines, first.line)
        return
    if re.match(r"(?i)(?:for )?(?:example|usage|output|e\.g)|(?:good|bad)\W*$", lead):
        return
    size = width("\n".join(lines))
    if last.kind == "code":
        divide = not code_travels(last) and last.language in SHELLS
    elif last.ordered:
        divide = size > _MAX_RULE or (says_nothing(lead) and not _are_steps(last, lead))
    else:
        divide = says_nothing(lead) or (size > _SHORT_LIST and _is_label(lead))
        divide = divide or size > _MAX_RULE
    if not divide:
        yield from _as_rule(lines, first.line)
        return
    if not _is_label(lead):
        yield from _as_rule([without_lead_in(lead) if is_lead_in(lead) else lead], first.line)
        if DECISIVE.search(lead):
            return  # without their condition, the parts would say something else
    context = "" if says_nothing(lead) or not _is_label(lead) else label(lead)
    for rule in _loose_rules(last):
        yield Rule(rule.body, rule.line, " > ".join(filter(None, (context, rule.context))))


def _is_label(lead: str) -> bool:
    """Whether a lead-in is short enough to repeat before each of its items."""
    return width(lead) <= (_MAX_LEAD_IN if is_lead_in(lead) else 40) and ". " not in lead


def _loose_rules(block: Block) -> Iterator[Rule]:
    """A rule for each item of a list, row of a table or commented command."""
    if block.kind == "list" and not is_data_list(block):
        for parts in _items(block):
            yield from (
                _statement_rules(parts) if parts[0].kind == "text" else _loose_rules(parts[0])
            )
    elif block.kind == "table":
        rows = enumerate(rows_of(block), block.line + 2)
        yield from (Rule(row, line) for line, row in rows if row)
    elif block.kind == "code" and (block.language in SHELLS or not block.language):
        yield from (Rule(text, block.line + 1 + index) for index, text in shell_commands(block))


def _items(block: Block) -> list[list[Block]]:
    """The blocks of each item. An exception goes under the item that it is an exception to."""
    items: list[list[Block]] = []
    for item in filter(lambda item: item.children, block.children):
        if items and re.match(r"\W{0,3}(?:Except|Otherwise|But |Instead,)", item.children[0].text):
            items[-1].append(Block("list", item.line, children=[item]))
        else:
            items.append(list(item.children))
    return items


def _are_steps(block: Block, heading: str) -> bool:
    """People number separate rules too. Steps show in the heading or in their own words."""
    if not block.ordered or len(block.children) < 2:
        return False
    texts = [item.children[0].text for item in block.children if item.children]
    sequence = r"(?i)\W*(?:first|then|next|finally|repeat)\b"
    procedure = r"(?i)\b(?:before|after|adding|creating|releas\w+|deploy\w*|set ?up|how to|cycle)\b"
    return bool(
        _STEPS.search(heading)
        or re.search(procedure, heading)
        or re.search("步骤|流程|手順|절차|(?i:pasos|passos|étapes|schritte|шаги)", heading)
        or any(re.match(sequence, text) for text in texts)
    )


def _steps(block: Block) -> Iterator[Rule]:
    lines = lines_of([block])
    if width("\n".join(lines)) > _MAX_RULE - 20:
        yield from _loose_rules(block)
    elif lines:
        yield Rule("\n".join(["In this order:", *lines]), block.line)


def _as_rule(lines: list[str], line: int) -> Iterator[Rule]:
    if lines and lines[0]:
        yield Rule("\n".join(lines), line)
