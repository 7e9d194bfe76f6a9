"""What earlier sentences of a turn do to a rule: confine it, or make it part of a specification."""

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
# What a running program does.
_BEHAVES = re.compile(
    r"\b(?:always|never|ever|circumstances),? (?:\w+ly )?"
    + any_of("""
        accept access allow answer append archive block cache call charge clean clear close compare
        convert delete discard display drop email emit exceed exclude exit expose fail fall fetch
        filter hide ignore include keep kill limit list load lock log mention notify open output
        overwrite paginate parse persist print process purge raise read redirect refresh reject
        remove reply report reset respond restart retry return reveal round save say send show skip
        sleep sort start stop store strip sync throw trim truncate upload wait warn wipe
    """)
    + r"\b"
)
_OF_THE_WORK = re.compile(
    r"\b"
    + any_of(r"""
        me my_\w+ you your tests? commit\w* push\w* merg\w+ branch\w* prs? git (?<!status_)code
        codebase repo project comments docstrings imports types dependencies migrations lint\w*
        secrets passwords credentials changelog docs asking
    """)
    + r"\b"
)
_PLACE = r"(?:folder|director(?:y|ies)|package|module|service|tests|scripts|code|side|\S+/)"
_SETS_APART = re.compile(
    rf"(?:(?:in|for|under|inside|within|on|with) |(?:\S+ ){{0,3}}{_PLACE} )"
    r".{0,80}?\b(?:different(?:ly)?|special|an exception|stricter|(?:own|other) rules)\W*$"
    rf"|(?:in|for|under|inside|about|regarding|as for) (?:\S+ ){{0,3}}{_PLACE}\W*$"
)


def specifies(rule: str, earlier: list[Sentence]) -> bool:
    """Whether an "always" or "never" tells how something that was just asked for should behave."""
    if _OF_THE_WORK.search(rule) or cues.EVERYWHERE.search(rule) or cues.TIME_MARKER.search(rule):
        return False
    for one in earlier:
        request = _BUILDS.match(one.bare, cues.past_filler(one.bare))
        if request and (_BEHAVES.search(rule) or _TEXT.match(one.bare, request.end())):
            return True
    return False


def scope_of(rule: Sentence, earlier: list[Sentence]) -> Sentence | None:
    """The sentence just before that sets a place apart: "In scripts/ things are different."."""
    for one in reversed(earlier[-4:]):
        if rule.line - one.line <= 1 and _SETS_APART.match(one.bare, cues.past_filler(one.bare)):
            return one
    return None
