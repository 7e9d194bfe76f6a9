"""Judge a statement by its words: does it hold in another tool, and does it instruct?"""

import re
from itertools import pairwise, takewhile

from sayonce_adapters.rules.code import mask_spans, sub_outside_spans

_TOOLS = (
    r"(?:claude(?:[ -]code)?|cursor|(?:github )?copilot|gemini(?: cli)?|codex|cline|windsurf|roo)"
)
_RULE_FILE = (
    r"(?:\b(?:AGENTS?|CLAUDE|GEMINI)(?:\.local)?\.md|(?i:instructions)\.md"
    r"|\.(?:cursor|windsurf|cline)rules|\.(?:cursor|claude|roo|windsurf)/rules|\w\.mdc\b)"
)
_ONE_TOOL = re.compile(
    # Tool names that are no ordinary words, then those that are.
    r"\b(?:Todo(?:Write|Read)|Web(?:Fetch|Search)|MultiEdit|NotebookEdit|AskUserQuestion"
    r"|(?:Exit|Enter)PlanMode|Task(?:Create|Update)|ToolSearch|subagent_type|attempt_completion"
    r"|ask_followup_question|replace_in_file|write_to_file|run_terminal_cmd|codebase_search"
    r"|run_in_terminal|run_shell_command|apply_patch|mcp__\w+|(?i:ultrathink))\b"
    r"|\b(?:Task|Bash|Read|Edit|Write|Grep|Glob|Agent|Skill)`? tool\b|\$ARGUMENTS"
    r"|(?<![\w/.>*)\]}~-])/(?:compact|clear|init|rewind|newtask|smol)(?![\w/.-])"
    r"|(?i:\b(?:run|invoke|type|use|via)(?: the)? `?/(?!(?:tmp|api|usr|etc|var|dev|opt|src|v\d)\b)"
    r"(?!health|login|metrics)[a-z][\w:-]*+"
    r"(?![/.]\w|/|`? (?:endpoint|route|path|dir|folder|page|prefix|for (?:health|api)))"
    r"|(?<![\w/])/[a-z][\w:-]*+`? (?:slash )?(?:command|skill)s?\b"
    r"|\b(?:invoke|use|load|activate) the (?:`[\w:-]++`|\w++-[\w-]++) (?:skill|(?:sub-?)?agent)\b"
    r"|\bsayonce (?:search|remember)\b)"
)
_HOOK = re.compile(
    r"\b(?:P(?:re|ost)ToolUse|UserPromptSubmit|SubagentStop|PreCompact|SessionStart)\b"
    r"|\.(?:claude|cursor|gemini)/(?:hooks|commands|agents|skills)\b|(?i:\bplan mode\b)"
)
# Where a project's own source is named, hooks are what it builds, not how it is worked on.
_OWN_SOURCE = re.compile(r"(?<![\w./~-])(?:src|lib|tests?|packages|hooks|plugins)/")
_ABOUT_THE_FILE = re.compile(
    r"(?i)^\W*+(?:this|these|the following) (?:file|document|guide|page|instructions|rules?)"
    r" (?:provides?|contains?|outlines?|describes?|defines?|gives?|covers?|documents?|explains?"
    r"|serves?|helps?|exists|is (?:a |the |for |read|loaded))"
    r"|^provide project context and coding guidelines|^\W*+last (?:updated|synced|modified)"
    r"|^add your (?:own )?(?:rules|instructions)|^please also reference the following rules"
    r"|^this is the (?:single )?source of truth|^the \w+ (?:above|below)\b|^tl;dr: this doc"
    r"|^\W*+_?(?:built|made) with "
    rf"|^no {_TOOLS}-specific"
)
_POINTER = re.compile(
    r"(?i:\b(?:see|read|refer|follow|consult|reference|lives?|are in|is in|found in|defined in"
    rf"|symlink|use the|note in|voir|siehe|ver|consulta)\b).{{0,100}}?{_RULE_FILE}"
    rf"|{_RULE_FILE}.{{0,20}}?(?:\b(?:covers|contains|is the|has the)\b|を参照|참고|참조)"
    rf"|(?:参见|参考|请看|见).{{0,20}}?{_RULE_FILE}"
    r"|^\W*+(?i:see|refer to) (?:§|(?i:above|below))"
)
_PERSONA = re.compile(
    r"(?i)^\W*+(?:(?:you are|you['’]re|i am|act as|your role is)(?: \w{1,20},)?"
    r" (?:also )?(?:an?|the|my|our|expert|highly)\b(?! (?:not|only)\b)"
    r"|you (?:are|have|possess) (?:\w+ ){0,2}(?:expert|expertise|proficient|knowledge|familiar)"
    r"|(?:eres|tu es|vous êtes|du bist|você é|sei) (?:un|ein|um)|ты\W{1,3}(?:опытный|эксперт)"
    r"|你是|您是|あなたは.{0,80}(?:です|である)|당신은.{0,80}입니다)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.) +(?=[^a-z])|(?<=[。！？])")
_ONLY_A_REFERENCE = re.compile(
    r"(?:@\S++\s*+)++|[\w.~-]*+(?:[/\\][\w.~-]*+)++|[\w.-]+\.mdc?|<?https?://\S++"
    r"|\[[^\[\]]*+\]\([^()]*+\)|[_*][\"“][^\"“”]*+[\"”][_*]"  # a link, or a motto
)
_SOURCE = re.compile(r"-->|[│├└┌┐┘═║]|^[{}\[\]]\W*$|^[{\"].*\": |^(?:flowchart|graph) [A-Z]{2}\b")
_DATA = re.compile(r"(?:- )?[a-z_]\w*+(?:\[\d++\])?:(?: [^A-Z`]|$)")

_VERBS = """
    add adhere aim always apply ask assume avoid be begin break build bump call catch check choose
    clean comment commit communicate configure confirm consider create declare default define delete
    describe design do document don't edit enable enforce ensure explain export extract favor favour
    fix focus follow format generate give group handle implement import include install keep leave
    leverage limit lint localize log maintain make mark match minimize mock move name never no only
    open optimize organize pass pin place please prefer prefix preserve prioritize provide push put
    raise read refactor regenerate remember remove reply report respect respond return reuse review
    run search separate set show skip sort split start stay stick stop store suggest tell test think
    compare depend escape expose inject load manage merge model omit parse publish rebase rename
    replace require retry sanitize save send sign specify squash structure target track
    throw treat try update use utilize validate verify wait work wrap write
"""
_IMPERATIVE = re.compile(
    rf"(?i)(?:^|[.:;,—–] |\n *- )\W{{0,6}}(?:{'|'.join(_VERBS.split())})(?![\w/-])(?!\W{{0,2}}:)"
)
DIRECTIVE = re.compile(
    r"(?i)\b(?:must|should|shall|never|always|do not|don['’]t|avoid|prefer(?:s|red)?|required"
    r"|forbidden|instead of|needs? to|make sure|we use|siempre|nunca|sempre|toujours|jamais|immer"
    r"|niemals|всегда|никогда|нельзя)\b|必须|禁止|不要|始终|务必|必ず|ください|ないこと|항상|반드시|금지"
)
_ADVICE = re.compile(r"(?i)^(?:when|if|before|after)\b|\byou (?:can|could|may)\b|\bnot\b")
_ENGLISH = re.compile(r"(?i)\b(?:the|an|is|are|and|with|for|of|to|this|from|that|via|by|uses)\b")
_COMMAND = re.compile(r"(?:^|: )`[a-z./][\w./-]*+ [^`]++`|\n```(?:ba)?sh\n")
_FOREIGN = re.compile(
    r"(?i)[^\W\x00-\x7f]|\b(?:el|los|las|para|les|des|pour|der|die|das|und|mit|het|een|che|yang)\b"
)
_DESCRIPTIVE = re.compile(
    r"(?i)overview|architecture|structure|stack|components|features|about|\bmap\b|repository|background|purpose"
    r"|layout|director(?:y|ies)|key files|dependencies|glossary|概述|概要|架构|结构|構成|개요|구조"
    r"|arquitec?tura|estructura|estrutura|aperçu|überblick|архитектура|структура|обзор"
)
_NO_RULES = re.compile(
    r"(?i)(?:table of )?contents|toc|key sections|licen[sc]e|authors?|credits"
    r"|acknowledge?ments|changelog"
    r"|recent (?:changes|activity)|scratchpad|(?:custom )?slash commands|目录|目次|목차"
    rf"|{_TOOLS}[ -](?:only|specific|hooks|skills|settings|commands|sub-?agents)\b.*"
    r"|.*\b(?:auto-?generated|ultrathink)\b.*|(?:for )?`?/[a-z][\w:-]*`? command"
    r"|(?:available )?sub-?agents|available (?:skills|agents)|.*cline['’]s memory bank"
)

_IMAGE = re.compile(r"\[!\[[^\[\]]*+\]\([^()]*+\)\]\([^()]*+\)|!\[[^\[\]]*+\]\([^()]*+\)")
_HTML = re.compile(
    r"<(?:img|a|p) [^<>]*+>|</?(?:b|strong|em|kbd|summary|details)>|</[ap]>|<br ?/?>"
)
_LOCAL_LINK = re.compile(r"\[([^\[\]]++)\]\((?:#|mdc:)[^()]*+\)")
_BOLD = re.compile(r"(?<![\w/*])\*\*(?![\s/*])((?:[^*]|\*(?!\*)){1,400}+)(?<![\s/])\*\*(?![/*])")
_MENTION = re.compile(r"(?<!\S)@((?:[\w.~-]++/)*+[\w-]++(?:\.\w++)++)(?![\w/])")


def tidy(text: str) -> str:
    """Without the markup that costs bytes, or that means something only in its own file."""
    text = re.sub(r"^(?:\[[ xX]\]|>) ", "", text)
    text = re.sub(r"\[(`?([^\[\]`]++)`?)\]\((?:\./)?\2\)", r"\1", text)
    for pattern, replacement in (
        (_IMAGE, ""),
        (_HTML, ""),
        (_LOCAL_LINK, "{}"),
        (_BOLD, "{}"),
        (_MENTION, "`{}`"),
    ):
        text = sub_outside_spans(pattern, replacement, text)
    return text.strip()


def sentences(text: str) -> list[str]:
    """The sentences, each with the space after it."""
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(mask_spans(text))), len(text)]
    return [text[start:end] for start, end in pairwise(ends) if start < end]


def portable(text: str) -> str:
    """The tidied statement, as far as it makes sense in any tool. Empty if it does not."""
    if _ONLY_A_REFERENCE.fullmatch(text) or _SOURCE.search(mask_spans(text)):
        return ""
    text = tidy(text)
    parts = sentences(text)
    if not parts or _ABOUT_THE_FILE.search(parts[0]) or _stays_behind(parts[0]):
        return ""
    if _PERSONA.match(parts[0]):
        parts = [part for part in parts[1:] if _IMPERATIVE.match(part)]
    # Whatever follows a sentence that stays behind may depend on it.
    text = "".join(takewhile(lambda part: not _stays_behind(part), parts)).strip()
    return text if any(character.isalpha() for character in text) else ""


def _stays_behind(sentence: str) -> bool:
    return is_for_one_tool(sentence) or bool(_POINTER.search(sentence))


def is_for_one_tool(text: str) -> bool:
    return bool(_ONE_TOOL.search(text) or (_HOOK.search(text) and not _OWN_SOURCE.search(text)))


def is_data(text: str) -> bool:
    """Whether a line of prose is really unfenced YAML."""
    keys = re.search(r" [a-z_]++:(?: |$)", text)
    return bool(_DATA.match(text) and (keys or not commands(text)))


def holds_no_rules(heading: str) -> bool:
    return bool(_NO_RULES.fullmatch(heading)) or is_for_one_tool(heading)


def commands(text: str) -> bool:
    """Whether the words themselves tell the reader what to do."""
    prose = mask_spans(text)
    return bool(DIRECTIVE.search(prose) or _IMPERATIVE.search(prose))


def instructs(body: str, headings: list[str]) -> bool:
    prose = mask_spans(body.split("\n```")[0])
    above = " ".join(headings)
    if DIRECTIVE.search(prose):
        return True
    if _DESCRIPTIVE.search(headings[-1] if headings else ""):
        return bool(_IMPERATIVE.match(prose))
    if _IMPERATIVE.search(prose) or _ADVICE.search(prose):
        return True
    rules = r"(?i)rule|convention|style|guideline|standard|command|principle|practice|testing"
    if re.search(rules, above) or commands(above):
        return True
    if _DESCRIPTIVE.search(above):
        return False
    # Verbs are known in English only. Elsewhere, what a rule file says is taken for a rule.
    return bool(_FOREIGN.search(prose) or _COMMAND.search(body)) or not _ENGLISH.search(prose)
