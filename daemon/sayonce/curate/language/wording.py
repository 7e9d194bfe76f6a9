"""Turn typed words into a line to publish, and say what sort of line it is."""

import re
from collections.abc import Iterator

from sayonce.curate.language import cues, tasks
from sayonce.curate.language.expiry import expiry_of, with_date
from sayonce.curate.language.prose import Sentence, bare, fold, sentences, without_emphasis
from sayonce.curate.language.setting import is_quoted, scope_of, specifies
from sayonce.curate.language.statement import Exchange, Kind, Statement

_KINDS: list[tuple[Kind, re.Pattern[str]]] = [
    (
        "prohibition",
        re.compile(
            rf"(?:^|[,:] )(?:(?:we|you|please|should|must) )*+(?:{cues.BAN}|no|nunca|jamais|niemals"
            r"|никогда)\b|\b(?:must|should|may) (?:not|never)\b"
            r"|\b(?:forbidden|banned|not allowed)\b|禁止|不要|しないで"
        ),
    ),
    ("preference", re.compile(r"\bprefer|\bi(?:'d)? (?:don'?t )?(?:like|love|hate|want|rather)\b")),
    (
        "decision",
        re.compile(
            r"\b(?:decided|agreed|chose|settled on|going with|(?:switched|moved|migrated) to)\b"
        ),
    ),
    ("correction", re.compile(r", not \w|\b(?:instead|rather than|told you|wrong)\b")),
    ("convention", re.compile(rf"^{cues.VERB}\b|\b(?:always|must|should|we use|whenever|every)\b")),
    ("fact", re.compile(r"\b(?:is|are|has|have|lives?|runs?|uses|listens|needs|requires|i'm)\b")),
]
_SOFT = re.compile(
    r"\b(?:prefer\w*|consider|try to|ideally|(?:if|where|when|whenever) possible|usually|generally"
    r"|recommended)\b"
)
_HARD = re.compile(
    r"\b(?:must|mustn'?t|never|always|don'?t|do not|shall|required|mandatory|forbidden|banned"
    r"|not allowed|under no circumstances|siempre|nunca|sempre|toujours|jamais|immer|niemals|всегда"
    r"|никогда)\b|^(?:no|only|stop) |必ず|禁止|絶対|必须|不要|总是|항상|절대"
)
# Asks for a rule to be written where assistants read it, and states the rule.
_RECORDS = re.compile(
    r"(?:(?:can|could|would) you (?:please )?)?"
    r"(?:update|(?:add|put|note|write)(?: this| an? (?:note|line|rule))? (?:to|in)) "
    r"(?:the |your |our |my )?(?:(?:claude|agents|gemini)\.md|\.cursorrules|cursor rules)(?: file)?"
    r"(?::| to (?:say|note|mention)(?: that)?| saying| that)"
    rf"(?= (?:(?:we|you) (?:should |must )?)?(?:always|never) {cues.VERB}\b)"
)
REMEMBER = re.compile(
    rf"(?:{_RECORDS.pattern}"
    r"|(?:remember|(?:keep in mind|don'?t forget)(?=[\w ]{0,12}:))"
    r"(?: this| that| these(?: rules)?)?"
    r"(?: for (?:the )?(?:future|next time|later))?(?: ?[:,–—-])|remember that\b"
    r"|remember (?=(?:we|i|our|my|always|never|this (?:repo|project|codebase))\b"
    r"|you (?:are|have to|must|need to|should|can'?t)\b)"
    r"|remember to(?= always| never| (?:only )?use (?!(?:the|this|that|it|a|an)\b)"
    r"| [^,.]{1,80} (?:whenever|every time|each time|before (?:you )?commit))"
    r"|(?:keep in mind|don'?t forget|(?:as )?a reminder|reminder)(?: that|[:,])? "
    r"(?=always|never|we(?:'re| are)? (?:always|never|only|don'?t|do not|us(?:e|ing)|deploy)\b)"
    r"|(?:add|save|put|commit) (?:this )?(?:to|in) (?:your )?memory(?: that\b|:)"
    r"|(?:add|make|create|write) a (?:new |cursor |claude |project |global )?(?:rule|note|memory)"
    r"(?: to| that|:)(?= (?:we |you )?(?:should |must )?(?:always|never)\b)"
    r"|i(?:'ve| have)? (?:already )?told you to(?= always| never)"
    r"|(?:new |general |standing |house |project )?rules?(?: of thumb)?:"
    r"|(?:recuerda|lembre-se(?: de)?|souviens-toi|retiens|merke? dir|ricorda|запомни|zapamiętaj)"
    r"(?:[:,]| que\b| che\b)|(?:记住|記住|覚えておいて|기억해)[:：,，、])"
)
_TRAILING = re.compile(
    r"(?:[ ,]{1,3}(?:please|pls|thanks|thank you|thx|ok|okay))?[ ,;:.!?。！]{0,20}$"
)
_NEXT_TASK = re.compile(
    r"(?:[,;] (?:and |but |so )?| and | - | — )"
    r"(?:now|anyway|for now|(?:can|could) you),? (?!on\b|please\W*$)\w"
    r"|[,;] (?:so|please) (?:please )?(?:fix|revert|undo|redo|remove|change|update|go)\b"
    r"|[,;] (?:so )?let'?s (?:try|fix|start|move on|get)\b"
)
_POLITE = re.compile(
    r"(?:can|could|would|will) you (?:please )?"
    rf"(?=(?:always |just |only |not )?(?:{cues.VERB}|never)\b)"
)
_ENQUIRES = re.compile(r"\b(?:what|whether|how|which|why|(?:tell me|check|see) if)\b")
CLAUSE_BREAK = re.compile(
    r"; | [-–—]{1,2} |—|, (?=(?:and|but|so|also|please|from now|going forward)\b)"
    r"|, (?=you (?:should|must) (?:always|never)|(?:always|never) (?:use|commit|push|edit)\b)"
    r"| (?=and (?:from now|remember|please|(?:always|never) (?:use|commit|push|run|edit|touch)\b))"
)
# An earlier clause that a later one may continue: "It should retry, and never give up".
_GOVERNS = re.compile(r"\b(?:should|must|will|would|could|if|when|unless|says?|said|so that)\b")
# Words that a quote must not leave behind in an earlier clause or in the opener of its list.
_CONFINES = re.compile(rf"\b(?:{cues.BAN}|not|no|if|when|before|after|only|for|in|bad|wrong)\b")
_ONLY_A_CONDITION = re.compile(r"(?:when|whenever|if|before|after|every time) [^,]*")
_PLAIN_WORD = re.compile(
    rf"(?:{cues.VERB}|{cues.BAN}|always|we|i|the|our|my|all|no|every|each"
    r"|when|whenever|before|after|if|in|for|until|through|only|this|any|next|you|let's)(?![\w./-])"
)
_EXCEPTION = re.compile(r"(?:but )?(?:unless|except|only (?:if|when|for|in))\b")
_REASON = re.compile(r"(?:because|otherwise|since|that's because|the reason is)\b")


def kind_of(text: str) -> Kind:
    words = bare(text)
    words = words[cues.past_filler(words) :]
    return next((kind for kind, cue in _KINDS if cue.search(words)), "convention")


def is_mandatory(text: str) -> bool:
    """Whether the words bind ("must", "never") rather than advise or describe."""
    words = bare(text)
    hard, soft = _HARD.search(words), _SOFT.search(words)
    return bool(hard and not (soft and soft.start() < hard.start()))


def without_next_task(sentence: Sentence) -> Sentence:
    """Cut "..., now fix the test" from the end of a sentence."""
    lead = without_lead(sentence).start - sentence.start
    if task := tasks.start_of_task(sentence.bare[lead:]):
        sentence = sentence.part(0, lead + task)
    # What follows "from now on," is the rule itself, however it is asked for.
    timed = cues.TIME_MARKER.search(sentence.bare, 0, lead)
    found = _NEXT_TASK.search(sentence.bare, lead if timed else cues.past_filler(sentence.bare))
    if not found or _ONLY_A_CONDITION.fullmatch(sentence.bare, 0, found.start()):
        return sentence
    return sentence.part(0, found.start())


def clauses(sentence: Sentence) -> Iterator[Sentence]:
    """The sentence, then the rest of it from each clause that owes nothing to the ones before."""
    yield sentence
    for found in CLAUSE_BREAK.finditer(sentence.bare):
        before = sentence.bare[: found.end()]
        if cues.ONE_OFF.search(before) or _GOVERNS.search(before):
            return
        yield sentence.part(found.end())


def without_lead(sentence: Sentence) -> Sentence:
    """Cut the filler and markers that open a sentence."""
    rest = _past_markers(sentence)
    polite = _polite_rule(sentence)
    return rest.part(polite.end()) if polite else rest


def _polite_rule(sentence: Sentence) -> re.Match[str] | None:
    """The "can you" of an order that a marker of time shows to be no question."""
    marker = cues.TIME_MARKER.search(sentence.bare)
    if not marker:
        return None
    rest = _past_markers(sentence)
    opens = sentence.start + marker.start() < rest.start
    if opens or (marker[0] == "from now on" and not _ENQUIRES.search(rest.bare)):
        return _POLITE.match(rest.bare)
    return None


def _past_markers(sentence: Sentence) -> Sentence:
    while True:
        sentence = sentence.part(cues.past_filler(sentence.bare))
        marker = cues.TIME_MARKER.match(sentence.bare) or REMEMBER.match(sentence.bare)
        if not marker:
            return sentence
        sentence = sentence.part(marker.end()).part(0)
        if sentence.text.startswith(("，", "、", "：")):
            sentence = sentence.part(1)


def qualifiers(later: list[Sentence]) -> list[Sentence]:
    """The next sentence, if it gives the reason for a statement or an exception to it."""
    return [one for one in later[:1] if _EXCEPTION.match(one.bare) or _REASON.match(one.bare)]


def statement_of(
    parts: list[Sentence],
    turn: str,
    exchange: Exchange,
    *,
    sure: bool,
    score: float,
    opener: Sentence | None = None,
) -> Statement:
    """The statement that consecutive sentences of `turn` make. It is sure only if it is alone.

    `opener` is the line that introduces their list, where they make no sense without it.
    """
    quote = turn[parts[0].start : parts[-1].start + len(parts[-1].text)]
    lines = [line for part in parts if (line := _line(part))]
    text = " ".join(lines)
    alone = bool(lines) and cues.stands_alone(bare(lines[0]))
    if opener and (lead := _line(opener)):
        text = f"{lead[:-1]}: {text}"
    expires = expiry_of(text, exchange.time)
    kind = kind_of(text)
    return Statement(
        text=with_date(text, expires) if expires else text,
        quote=quote,
        kind="correction" if exchange.rejected and kind == "convention" else kind,
        sure=sure and alone,
        score=score,
        is_global=bool(cues.EVERYWHERE.search(bare(quote))),
        expires=expires,
        alone=alone,
    )


def in_its_setting(
    parts: list[Sentence],
    earlier: list[Sentence],
    later: list[Sentence],
    turn: str,
    exchange: Exchange,
) -> Statement:
    """The statement of a rule, which is sure unless the sentences around it change its meaning."""
    rule = without_emphasis(parts[0])
    words = without_lead(rule).bare
    scope = scope_of(rule, earlier)
    reminded = cues.opens(REMEMBER, rule.bare)
    feature = not reminded and specifies(rule.bare, earlier, later)
    narrowed = scope or feature or tasks.wants_one_thing(words)
    meant = bool(cues.TIME_MARKER.search(rule.bare)) or not narrowed
    sure = meant and not is_quoted(earlier, later)
    return statement_of(parts, turn, exchange, sure=sure, score=1.0, opener=scope)


def quoted_statement(quote: str, turn_text: str, exchange: Exchange) -> Statement | None:
    """The statement, if `quote` is one or more whole statements that the user typed to last."""
    wanted = _key(quote)
    typed = sentences(turn_text) if wanted else []
    if any(cues.ONLY_THIS_TASK.search(one.bare) for one in typed):
        return None
    for index, sentence in enumerate(typed):
        for clause in clauses(sentence):
            parts = _quoted_run([clause, *typed[index + 1 :]], wanted)
            if not parts or _CONFINES.search(_left_behind(clause, sentence, typed[:index])):
                continue
            if any(map(_is_unmarked_task, parts)):
                continue
            parts += qualifiers(typed[index + len(parts) :])
            if any(map(is_passing, parts)):
                continue
            found = in_its_setting(parts, typed[:index], typed[index + 1 :], turn_text, exchange)
            allowed = not exchange.scripted or cues.TIME_MARKER.search(bare(found.quote))
            if allowed and found.text and "[REDACTED" not in found.quote:
                return found
    return None


def is_passing(clause: Sentence) -> bool:
    """Whether it asks something, or is limited to the task at hand."""
    asks = cues.is_question(clause.bare) and not (
        _polite_rule(clause) or cues.opens(_RECORDS, clause.bare)
    )
    return asks or bool(cues.ONE_OFF.search(clause.bare))


def asks_for_work(sentence: Sentence) -> bool:
    """In doubt it does. "Thanks" does not."""
    words = without_lead(sentence).bare
    return not tasks.assents(words) and (tasks.is_task(words) or tasks.may_be_task(words))


def _is_unmarked_task(clause: Sentence) -> bool:
    words = without_lead(without_emphasis(clause)).bare
    if cues.SAYING.match(words) or tasks.reports_trouble(words):
        return True
    reminded = cues.opens(REMEMBER, clause.bare)
    return not (reminded or cues.TIME_MARKER.search(clause.bare)) and tasks.is_task(words)


def _left_behind(clause: Sentence, sentence: Sentence, earlier: list[Sentence]) -> str:
    """The earlier clauses of a sentence, and the line that opens its list."""
    opener = next((one for one in reversed(earlier) if not one.item), None)
    opening = without_lead(opener).bare if opener and opener.text.endswith(":") else ""
    return f"{opening} {without_lead(sentence.part(0, clause.start - sentence.start)).bare}"


def _quoted_run(typed: list[Sentence], wanted: str) -> list[Sentence]:
    """The sentences from the first on that `wanted` quotes, short of filler and markers at most."""
    lead = len(_key(typed[0].text)) - len(_key(without_lead(typed[0]).text))
    before = ""
    for count, last in enumerate(typed):
        kept = without_next_task(last)
        for ending in (last.text, kept.text, _TRAILING.sub("", _unmarked(kept))):
            said = before + _key(ending)
            if said.endswith(wanted) and len(said) - len(wanted) <= lead < len(said):
                return [*typed[:count], kept]
        before += _key(last.text)
        if before[lead:] not in wanted:
            break
    return []


def _key(text: str) -> str:
    return "".join(re.findall(r"[^\s'\"‘“”`.,;:!。！*•-]", fold(text)))


def _unmarked(sentence: Sentence) -> str:
    """The text without a marker of time in its middle or at its end."""
    marker = cues.TIME_MARKER.search(sentence.bare)
    if not marker or not marker.start():
        return sentence.text
    before, after = sentence.text[: marker.start()], sentence.text[marker.end() :]
    return before.rstrip(" ,") + (" " + after.lstrip(" ,") if after.strip(" ,.!") else "")


def _line(sentence: Sentence) -> str:
    text = " ".join(_unmarked(without_lead(without_emphasis(sentence))).split())
    text = _TRAILING.sub("", text, count=1)
    if not text:
        return ""
    if text.startswith("not ") and _polite_rule(sentence):
        text = f"do {text}"
    # Capitals would change the name of a command or a file.
    if _PLAIN_WORD.match(fold(text)) and not text.startswith(("git ", "cd ", "ssh ", "sudo ")):
        text = text[0].upper() + text[1:]
    return text + ("。" if "\u3040" <= text[-1] <= "\u9fff" else ".")
