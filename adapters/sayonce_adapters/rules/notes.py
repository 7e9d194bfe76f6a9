"""The standing instructions among an assistant's own notes, which are mostly about other things."""

import re

from sayonce_adapters.rules.code import mask_spans
from sayonce_adapters.rules.front_matter import split
from sayonce_adapters.rules.parse import parse_rules
from sayonce_adapters.rules.rule import Rule
from sayonce_adapters.rules.wording import DIRECTIVE, commands, portable, sentences

_STANDING = re.compile(
    r"(?i)(?:^|[.:;,—–] )\W{0,4}(?:always|never|do not|don['’]t|avoid|prefer)\b(?![-:])"
    r"(?! (?!embed)(?:\w+[^e ]ed|ran|got|saw|know|been|available|visible)\b)"
    r"|\b(?:must|should) (?:always|never|not)\b|\b(?:the )?user (?:prefers|always wants)\b"
    r"|^(?:siempre|nunca|sempre|toujours|ne jamais|immer|niemals|всегда|никогда)\b"
    r"|必须|禁止|不要|始终|务必|必ず|항상|반드시"
)
_RULES_HEADING = re.compile(r"(?i)preference|convention|feedback|rule|style")
_PASSING = re.compile(
    r"(?i)\b(?:for now|today|yesterday|tomorrow|currently|this (?:session|task|sprint|week|pr)"
    r"|not yet|yet\W*$|todo|wip|in progress|until|temporar\w+)\b|✅"
)
_PASSING_HEADING = re.compile(
    r"(?i)\b(?:status|progress|next|recent|current|history|todo|done|completed|log|session|plan"
    r"|phase|issues|future|roadmap|pending|open)\b|\d{4}-\d\d"
)
_INDEX_LINE = re.compile(r"\]\([^()\s]+\.md\)|^\W*+[\w-]++\.md\b")
_EXPLANATION = re.compile(r"(?i)\W*(?:why|how to apply|reason|context|what)\b[^:]{0,20}:")
_WIKI_LINK = re.compile(r" ?(?:(?:per|[Ss]ee(?: also)?) )?\[\[[^\[\]]*+\]\]")


def standing_instructions(text: str) -> list[Rule]:
    front_matter, _ = split(text)
    kind = front_matter.get("type")
    rules = parse_rules(text)
    if kind == "feedback":
        return _feedback(rules, str(front_matter.get("description", "")))
    if kind in ("project", "reference"):
        return []  # the state of the work, and where to find things
    return [_as_instruction(rule, rule.context) for rule in rules if _is_standing(rule)]


def _feedback(rules: list[Rule], description: str) -> list[Rule]:
    """One lesson a file: its lead statement, or else the first summary of it that instructs."""
    lead = [rule for rule in rules[:1] if not _EXPLANATION.match(rule.text)]
    applied = [rule for rule in rules if rule.body.lower().startswith("how to apply")]
    candidates = [*lead, Rule(portable(description), 1), *applied[:1]]
    for rule in candidates:
        rule = _as_instruction(rule, "")
        opening = "".join(sentences(rule.body.split("\n")[0])[:2])
        story = re.match(r"(?i)(?:\w+ ){0,8}(?:was|were|failed|broke|had|said)\b", opening)
        foreign = not re.search(r"(?i)\b(?:the|a|to|is|and|of|in|for)\b", opening)
        if opening and not story and (commands(opening) or (foreign and not opening.isascii())):
            return [] if _PASSING.search(opening) and not DIRECTIVE.search(opening) else [rule]
    return []


def _is_standing(rule: Rule) -> bool:
    first = mask_spans(rule.body.split("\n")[0])
    if _INDEX_LINE.search(first) or _PASSING.search(first) or _EXPLANATION.match(first):
        return False
    if _PASSING_HEADING.search(rule.context):
        return False
    orders = re.match(r"(?:Use|Run|Keep|Write|Ask|Reply|Respond) ", first)
    return bool(_STANDING.search(first) or (orders and _RULES_HEADING.search(rule.context)))


def _as_instruction(rule: Rule, context: str) -> Rule:
    body = re.sub(r"(?i)^(?:rule|how to apply): (?=\S)", "", rule.body)
    body = re.split(r" (?:Why|Reason): ", body, maxsplit=1)[0]
    return Rule(_WIKI_LINK.sub("", body), rule.line, context)
