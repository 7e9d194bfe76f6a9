"""What the other sentences of a turn do to a rule: confine it, quote it or make it a feature."""

import re

from sayonce.curate.language import cues
from sayonce.curate.language.cues import any_of
from sayonce.curate.language.prose import Sentence

_BUILDS = re.compile(
    r"(?:(?:can|could|would) you (?:please )?|let'?s |help me |(?:i|we) (?:need|want) to )?"
    r"(?:(?:write|create|implement|build|generate|draft|design|add|set up)(?: me| us)? "
    r"|(?:make(?: me)?|(?:i|we) (?:need|want)) (?=an? ))"
    r"(?!(?:\w+ ){0,2}tests?\b)"
)
# Whatever follows the request for one of these is likely to be what it should say.
_TEXT = re.compile(
    r"(?:\S+ ){0,3}(?:prompt|persona|(?:chat)?bot|e-?mail|letter|poem|story|essay|post)\b"
)
# What a programmer does. After a request to build something, any other verb may be the program's.
_WORKS = re.compile(
    r"\b(?:always|never|ever|circumstances),? (?:\w+ly )?"
    + any_of("""
        use prefer favou?r avoid follow stick run write edit modify touch name ask mock hard-?code
        import install deploy format document explain indent annotate type-?check
    """)
    + r"\b"
)
_ABSOLUTE = re.compile(r"\b(?:always|never|ever|circumstances)\b")
_SPECIFICATION = re.compile(
    r"(?:\S+ ){0,2}(?:spec(?:ification)?s?|requirements|acceptance criteria|expected behaviou?r)\b"
    r"[^:]{0,80}:|(?:implement|build|code) (?:it|this|that)\W*$"
)
# What comes next is a text to work on, or somebody else's rule.
_PRESENTS = re.compile(
    r"(?:\S+ ){0,3}(?:review|proofread|translate|summari[sz]e|rewrite|rephrase|reword|shorten|check"
    r"|edit|improve|polish|correct|explain|read) (?:this|these|the following|my) (?:\S+ ){0,2}"
    r"(?:paragraph|text|sentence|passage|wording|copy|draft|note|warning|tip|quote|excerpt)s?\b"
    r"|(?!(?:we|i|you) ha(?:ve|s)\b).{1,60}\b(?:had|ha(?:s|ve)|used to have) (?:an?|this|one) "
    r"(?:\w+ )?(?:rule|policy|saying|motto)\W*$"
    r"|.{1,60}\b(?:says?|said|wrote|told me|suggest(?:s|ed)|claims?) (?:this|the following)\W*$"
)
_DOUBTS = re.compile(
    r"(?:i (?:think|find) )?(?:that|this|it|which)(?:'s| is| was| seems| sounds)? (?:\w+ ){0,2}"
    r"(?:silly|stupid|nonsense|outdated|overkill|too strict|bad advice)\b"
    r"|i (?:disagree|don'?t agree)|(?:do|would) you agree|what do you think\W*$|thoughts\?"
    r"|is (?:that|this|it) (?:still |really |actually )?"
    r"(?:true|wise|an? \w+ (?:idea|rule)|\w+ advice)"
)
_OF_THE_WORK = re.compile(
    r"\b"
    + any_of(r"""
        me my_\w+ you your tests? commit\w* push\w* branch\w* prs? git (?<!status_)code
        codebase repo project comments docstrings imports types dependencies migrations lint\w*
        secrets passwords credentials changelog docs asking
        merg\w+(?=\W*$|_(?:in|into|to|main|master|without|un\w+|before|after|conflicts?)\b)
    """)
    + r"\b"
)
_PLACE = r"(?:folder|director(?:y|ies)|package|module|service|tests|scripts|code|side|\S+/)"
_SETS_APART = re.compile(
    rf"(?:(?:in|for|under|inside|within|on|with) |(?:\S+ ){{0,3}}{_PLACE} )"
    r".{0,80}?\b(?:different(?:ly)?|special|an exception|stricter|(?:own|other) rules)\W*$"
    rf"|(?:in|for|under|inside|about|regarding|as for) (?:\S+ ){{0,3}}{_PLACE}\W*$"
)


def specifies(rule: str, earlier: list[Sentence], later: list[Sentence]) -> bool:
    """Whether an "always" or "never" tells how something that was just asked for should behave."""
    if _OF_THE_WORK.search(rule) or cues.EVERYWHERE.search(rule) or cues.TIME_MARKER.search(rule):
        return False
    behaves = _ABSOLUTE.search(rule) and not _WORKS.search(rule)
    for one in earlier:
        request = cues.opens(_BUILDS, one.bare)
        if request and (behaves or _TEXT.match(one.bare, request.end())):
            return True
    return any(cues.opens(_SPECIFICATION, one.bare) for one in (*earlier, *later))


def is_quoted(earlier: list[Sentence], later: list[Sentence]) -> bool:
    """Whether a rule is only talked about, though it stands in no quotation marks."""
    presented = any(cues.opens(_PRESENTS, one.bare) for one in earlier)
    return presented or any(cues.opens(_DOUBTS, one.bare) for one in later[:2])


def scope_of(rule: Sentence, earlier: list[Sentence]) -> Sentence | None:
    """The sentence just before that sets a place apart: "In scripts/ things are different."."""
    for one in reversed(earlier[-4:]):
        if rule.line - one.line <= 1 and cues.opens(_SETS_APART, one.bare):
            return one
    return None
