"""Markers that reach past the task without "always" or "never". All match folded text.

Each form is as often said of the program or of the task at hand. So it counts only if it is about
how code is written, names no one thing, and stands in a turn that asks for no work.
"""

import re

from sayonce.curate.language import tasks
from sayonce.curate.language.cues import any_of

# Every form of `_NORM` and `_POLICY` holds one of these.
HINTS = """
    possible when_you when_writ when_runn all_new any_new commit_message banned forbidden generally
"""

# How code is written, as opposed to what it does.
_CRAFT = re.compile(
    r"\b"
    + any_of(r"""
        (?:type|class|function|method|interface|enum|struct|generic|variable|constant|global)(?:e?s)
        (?:import|docstring|annotation|decorator|macro|lambda|callback|singleton|exception)s
        (?:cast|assertion|semicolon|abstraction|fixture|namespace|constructor|loop|pointer)s
        mock(?:s|ing) stub(?:s|bing) tests typing type_hints? inheritance composition recursion
        reflection immutab\w+ mutation nesting indentation magic_numbers hard-?cod\w+ dependencies
        factories ternar(?:y|ies) early_returns code_comments standard_library stdlib
    """)
    + r"\b"
)
# A pointer to one thing, a place, a moment or a purpose, or a second order.
_CONFINED = re.compile(
    r"\b(?:this|these|those|that(?! (?:is|are|have|has|can|do)\b)|it|here|there|until|now|yet|too"
    r"|but|like(?! to)|so|else|again|first|then|existing|current|remaining|above|below|other"
    r"|failing|broken|(?:in|for|from|on|of|to) (?:the|my|your))\b|\w\.[a-z]{1,4}\b|\d"
)
# To avoid these is to keep one change small.
NOT_A_CHANGE = "(?!" + any_of("touch chang rewrit edit modify break mov renam refactor") + "ing)"
_CHOOSES = rf"(?:us(?:e|ing)|prefer|favou?r|avoid(?:ing)?|stick (?:to|with)) {NOT_A_CHANGE}"
_CHOICE = rf"(?:(?:can you|please|just|only) )*+(?:(?:don'?t|do not|stop) )?{_CHOOSES}"
_A_CLASS = r"(?!(?:the|an?|my|your|them|any of|either|both|two)\b)"
_AS_FAR_AS = r"(?:(?:as much as|whe(?:n|r)ever|where) possible|whe(?:n|r)ever (?:we|you) can)\W*$"
# Each matches up to what is chosen.
_NORM = re.compile(
    r"(?:we (?:should |must |want to |try to )?(?:be )?|i (?:want|prefer|like|try) to "
    rf"|i(?:'d| would) (?:like|prefer) to |i (?=prefer|avoid)){_CHOOSES}(?=.{{1,80}} {_AS_FAR_AS})"
    r"|when (?:you write|writing) (?:new |unit )?(?:tests|code|functions|classes)"
    rf",? {_CHOICE}{_A_CLASS}"
    rf"|(?:i generally|generally,? i) (?:prefer|avoid) {_A_CLASS}"
    r"|(?:all|any) new (?:code|functions|classes) (?:should|must) "
    r"(?:have|use|follow|include|come with)\b"
)
# These are about the work by their very form.
_POLICY = re.compile(
    r"(?:all commit messages|every commit message) (?:should|must) "
    r"(?:use|follow|include|(?:start|end) with|be (?:written )?in(?! the ))\b(?!.* until )"
    r"|(?!(?:why|what|which|it|that|this|if)\b)(?:\S+ ){1,4}(?:is|are) (?:strictly )?"
    r"(?:banned|forbidden) in (?:this|our) codebase\W*$"
)


def states_a_norm(words: str) -> bool:
    if _POLICY.match(words):
        return True
    form = _NORM.match(words)
    if not form or _CONFINED.search(words) or tasks.reports_trouble(words):
        return False
    return bool(_CRAFT.search(words, form.end()))
