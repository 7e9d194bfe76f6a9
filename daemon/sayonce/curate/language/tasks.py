"""Tell the task at hand from a rule that is typed in the same form. All match folded text."""

import re

from sayonce.curate.language.cues import BAN, VERB, any_of

# Done once, whatever the object.
_CHANGE = any_of("""
    fix delete remove disable enable implement refactor rename revert undo redo rewrite convert
    replace migrate move change debug investigate finish upgrade clean tidy drop turn switch
""")
# Done once, unless the words say how or to what class of things.
_CHORE = any_of("""
    add create make build update install (?:re-?)?run commit (?:force[-_])?push pull merge rebase
    deploy release ship publish continue proceed go try start restart stop open review check look
    read show find help bump reset skip retry do
""")
# These set a way of working even with "the": "use the logger".
_POLICY = re.compile(
    any_of("""
        use prefer favou?r keep avoid follow stick name ask treat be answer respond reply speak put
        store assume leave let stay stop_\\w+ing do_not have
    """)
    + r"\b(?! (?:option|approach|plan|going)\b)"
)
_ASKS = re.compile(r"(?:let'?s|go ahead and|(?:i|we|you) (?:need|want) to|i'd like to|help me) ")
_ASKS_POLITELY = re.compile(r"(?:can|could|would|will) (?:you|we) ")
_ORDER = re.compile(rf"(?:{_CHANGE}|{_CHORE}|{VERB})(?![\w'-])")
_PARTICULAR = r"(?:the|this|that|these|those|it|them|my|an?)\b"
_SOURCE_FILE = (
    r"\w\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|php|cs|cpp|[ch]|vue|svelte|s?css|html)\b"
    r"|\bline \d"
)
_NAMES_ONE = re.compile(rf"\S+(?: up| out| off| on| at| me)? {_PARTICULAR}|.*?(?:{_SOURCE_FILE})")
# The first word is a noun: "commit messages are in English".
_DESCRIBES = re.compile(
    rf"\S+ (?:(?!{_PARTICULAR}|to |what|why|how|if )[\w-]+ ){{0,2}}"
    r"(?:is|are|should|must|go(?:es)?|lives?|belongs?|needs?|uses?|follows?)\b"
)
_GENERAL = re.compile(
    r"\b(?:always|never|every|each|whenever|wherever|(?:before|after|when) (?:you|\w+ing|an?y?)"
    r"|instead of|rather than|by default|unless|only (?:if|when|after|with)|(?:any|all) new"
    r"|as possible|up to date|keep \w+ updated)\b|, not \w"
)
_MANNER = re.compile(rf"\b(?:with|via|using|through) (?!{_PARTICULAR})")
_CLASS = re.compile(rf"\S+ (?:(?!to |from )[\w-]+ ){{0,2}}[\w-]+[^\Wsiu]s \w+ (?!{_PARTICULAR})")
_ASIDE = re.compile(r"\b(?:because|since|so)\b|, (?:it|this|that)\b| [-–—] |[;(]")
_ASSENT = re.compile(
    any_of("""
        yes yeah yep no nope ok okay sure fine good great nice perfect right correct exactly agreed
        approved lgtm done thanks thank you please go ahead on for it do that that's this is it's
        sounds looks works worked now to me all makes sense got and let's with much better very
    """)
)
_TROUBLE = re.compile(
    r"(?:(?!(?:if|when|whenever|that|which|no|we|you|all|should|must)\b)[\w'-]+ ){0,5}"
    r"(?:(?:crashes|hangs|freezes)(?=\W*$|,| (?:when|every|each|on|if|after|at|again|\w+ly))"
    r"|(?:is|are|keeps?) (?:still )?(?:broken|failing|crashing)"
    r"|(?:doesn'?t|does not|won'?t) (?:work|load|start|open)\W*$"
    r"|(?:fails|breaks) (?:when(?:ever)?|every time) i|i (?:get|see) (?:an?|this|the) \w* ?error)\b"
)
_WANTS_ONE = re.compile(
    r"i (?:(?:only|just|still) )?(?:need|want|asked for) (?:the|this|that|an?)\b"
)

_SETS_A_CHOICE = re.compile(rf"(?:(?:always|only|we|{BAN}) )*+(?:use|prefer)\b")
_BANS = re.compile(rf"{BAN}\b")
_TAIL = re.compile(
    r"(?:(?P<comma>[,;]) |(?= and | then ) )(?P<then>(?:and )?(?:then |also )|and )?"
    rf"(?=(?:(?P<change>{_CHANGE})|add|update|create) (?!or |and ))"
)
_FROM_A_PLACE = re.compile(r"\w+ (?:it|them|those|these) (?:from|in) ")


def is_task(words: str) -> bool:
    """Whether unmarked words only ask for a piece of work, agree to one, or report a fault."""
    if assents(words) or reports_trouble(words) or wants_one_thing(words):
        return True
    asks = _ASKS.match(words)
    claim = _ASIDE.split(words[asks.end() if asks else 0 :], maxsplit=1)[0]
    order = _ORDER.match(claim)
    if not order or _GENERAL.search(claim) or _DESCRIBES.match(claim) or _POLICY.match(claim):
        return False
    if re.fullmatch(_CHANGE, order[0]) or _POLICY.match(order[0]):  # as in "use option 2"
        return True
    if _MANNER.search(claim) and order[0] not in ("add", "create", "make", "continue", "go"):
        return False
    if _NAMES_ONE.match(claim):
        return True
    return bool(re.fullmatch(_CHORE, order[0])) and not _CLASS.match(claim)


def may_be_task(words: str) -> bool:
    """The form of a request, whatever its verb: "port the parser", "could you look?"."""
    if _ASKS.match(words) or _ASKS_POLITELY.match(words) or _NAMES_ONE.match(words):
        return True
    return bool(_ORDER.match(words)) and not (_POLICY.match(words) or _GENERAL.search(words))


def assents(words: str) -> bool:
    return words.isascii() and all(map(_ASSENT.fullmatch, re.findall(r"[\w']+", words)))


def reports_trouble(words: str) -> bool:
    """As "the app crashes" does, and "tell me if the app crashes" does not."""
    instructs = _ORDER.match(words) or _BANS.match(words) or words.startswith("always ")
    return not instructs and bool(_TROUBLE.match(words))


def wants_one_thing(words: str) -> bool:
    """As "I only need the diff" does."""
    return bool(_WANTS_ONE.match(words)) and not _GENERAL.search(words)


def start_of_task(words: str) -> int | None:
    """Where a task follows a rule, as in "never use var, remove it from app.js".

    "Always run the linter and fix the warnings" is one rule of two steps, so what is enough to
    show a task depends on the rule before it.
    """
    choice, ban = _SETS_A_CHOICE.match(words), _BANS.match(words)
    if not (choice or ban or words.startswith("always ")):
        return None
    for found in _TAIL.finditer(words):
        rule, tail = words[: found.start()], words[found.end() :]
        if " " not in rule or re.search(r"\b(?:if|when|whenever|before|after)\b", rule):
            continue
        if _GENERAL.search(tail) or re.search(r"\b(?:or|instead|if|when)\b", tail):
            continue
        in_a_file = re.search(_SOURCE_FILE, tail)
        if choice or (ban and found["comma"]):
            added = found["then"] and _NAMES_ONE.match(tail)
            named = found["change"] and (in_a_file or _FROM_A_PLACE.match(tail))
            if named or (added and (found["change"] or (found["comma"] and in_a_file))):
                return found.start()
        elif found["comma"] and found["change"] and in_a_file:
            return found.start()
    return None
