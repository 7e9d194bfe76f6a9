"""Statements that say in so many words that they are meant to last. These are published unasked.

Each pattern names a whole grammatical form rather than a word: "never" alone is far more often
a bug report than an order. What fits no form is left to the head, and so to the inbox.
"""

import re

from msgspec.structs import replace

from sayonce.curate.language import cues, norms, tasks
from sayonce.curate.language.cues import BAN, VERB, any_of
from sayonce.curate.language.expiry import expiry_of
from sayonce.curate.language.prose import Sentence, fold, sentences, without_emphasis
from sayonce.curate.language.statement import Exchange, Statement
from sayonce.curate.language.wording import (
    CLAUSE_BREAK,
    REMEMBER,
    asks_for_work,
    clauses,
    in_its_setting,
    is_passing,
    qualifiers,
    statement_of,
    without_lead,
    without_next_task,
)

LONGEST_LIST = 12

# Every marker holds one of these. Looking for them first is what keeps most turns cheap.
_HINT_WORDS = """
    always ever possible convention policy remeber now_on from_ forward hencef
    future remember remind in_mind memory next_time allowed each_ any_time
    forget rule time_you til thr
    the_next the_coming the_rest this_week this_month this_quarter circumstances
    partir adelante diante frente siempre sempre nunca recuerda lembre sormais navant toujours
    jamais souviens retiens ab_jetzt ab_sofort von_ immer nie merk d'ora ricorda vanaf voortaan
    teraz zawsze nigdy zapami bundan
"""
_HINTS = tuple(word.replace("_", " ") for word in (_HINT_WORDS + norms.HINTS).split())

_ABSOLUTE = (
    r"(?:(?:never|don'?t|do not),? (?:ever,? )?under any circumstances?,?"
    r"|always|never(?:,? ever,?)?|(?:don'?t|do not) ever"
    r"|under no circumstances(?:,| (?:should|must|may) you)?)"
)
# What a programmer does, and makes. The program itself seldom is the subject of these.
_WORK = r"(?:use|commit|push|merge|rebase|squash|mock|write|deploy|edit|hard-?code|prefer|run)\b"
_CRAFT = (
    r"(?:tests|commits|commit messages|prs|pull requests|comments|docstrings|imports|secrets"
    r"|migrations|branch names|dependencies|code)"
)
# A word outside the list of verbs is one if it takes an object and is not of these kinds.
_NO_ORDER = any_of(r"""
    \w+(?:ed|ing|ly|[^\Ws]s) mind been had got gotten saw seen was were did done made knew known
    thought heard found met took taken gave given went gone came ran felt left lost kept sent said
    told wrote written built broke broken understood hit forgot in on at to for from with by of
    about after before over under into within like near not just quite almost even once and or but
    all half such love hate appreciate enjoy wonder notice see receive want need hear know
""")
# Before a bare noun the word may be an adjective, and the whole a remark: "always green tests".
_ADJECTIVE = any_of(r"""
    \w+(?:ful|less|[ai]ble|ous|ive|ic|al|[ae]nt|est|ish|[^\Wf]y) green red good bad great nice fast
    slow quick big small large little long new old fresh stale more fewer many enough few some two
    same other different wrong right better worse faster slower smaller bigger longer shorter short
    simple complex weird strange odd dead perfect proper full stable solid brittle fragile huge
    empty
""")
# Or the verb may be a noun: "always merge conflicts".
_REMARK = re.compile(
    r"always (?:build|test|type|merge|lint|import|compile|parse|format|version|package|cache|sync)"
    r" (?:errors?|failures?|conflicts?|issues?|problems?|warnings?|mismatch\w*)\b"
    r"|always (?:test|build|check|run|deploy|import|commit|push)s? (?:fails|breaks|hangs|crashes)\b"
    # Or the whole order is the subject: "never use var is what it prints".
    r"|(?:always|never) [^,]{1,80} (?:is|was) what (?:\w+ ){1,3}(?:says|said|prints|wrote|told)\b"
)
_OTHER_VERB = (
    rf"(?!{_NO_ORDER} )(?:[a-z][a-z-]+ (?:your|(?:the|all|any|every) (?!same|first|time|second))"
    rf"|(?!{_ADJECTIVE} )[a-z][a-z-]+ (?:new |{_CRAFT}\b|before (?:you |commit|push)))"
)
_ORDER = re.compile(
    rf"{_ABSOLUTE}(?: always| just| first| \w+ly)? {VERB}\b(?! (?:is|was|are|seems?)\b)"
    rf"|{_ABSOLUTE} {_OTHER_VERB}"
    r"|i (?:\w+ly )?(?:always|never|don'?t ever) want (?:you|us) \w"
    r"|we (?:should|must) (?:never be|always be using)\b"
    rf"|(?:i|we) (?:always|never) want to {_WORK}|i always prefer \w"
    rf"|(?:let'?s|try to|it'?s important to) (?:always|never) {_WORK}"
    rf"|you(?:'re| are) (?:never|not ever) (?:allowed|supposed) to {VERB}\b"
    rf"|you (?:should|must) not ever {VERB}\b"
    rf"|(?:\w+ ){{0,2}}{_CRAFT} (?:should|must) (?:always|never) \w"
    rf"|(?:i (?:want to|prefer to|would like to)|i'd like to) avoid {norms.NOT_A_CHANGE}.{{1,80}}"
    r" (?:as much as|whenever|wherever) possible"
    r"|(?:remem?ber to |always )keep .{1,60} (?:updated|up[ -]to[ -]date|in sync)"
    r"|(?:our|the (?:team|project|house)) (?:convention|policy|rule) is (?:to|that)\b"
    r"|we (?:should |must )?(?:always|never) (?:use|commit|push|merge|rebase|squash|mock|write"
    r"|name|deploy|edit|force[- ]push|hard-?code|prefer|run(?! into| out))\b"
    r"|the convention (?:here|in this (?:repo|project|codebase)) is (?:to|that we)\b"
    r"|(?:use|prefer) [^,]{1,60}(?:, (?:and )?never (?!mind)\w|,? always\W*$)"
)
_FOREIGN_ORDER = re.compile(
    any_of(r"""
        (?:siempre|sempre)_(?:usa|use|utiliza|utilize|escribe|escreva|ejecuta|execute|rode)\b
        (?:usa|use|utiliza|utilize|escribe|escreva|ejecuta|responde|responda)_(?:siempre|sempre)\b
        (?:siempre|sempre)_(?:responde|responda|haz|faça)_(?:en|em|un|um|commit)\b
        nunca_(?:uses|use|utilices|utilize|hagas|faça|edites|edite|modifiques|subas|borres)\b
        (?:utilise|écris|réponds|lance|fais|ajoute|\w+ez)_toujours\b
        (?:n'utilise|ne_modifie|ne_fais|ne_pousse|n'ajoute|n(?:e_|')\w+ez)_jamais\b ne_jamais_\w+
        toujours_(?:utiliser|écrire|lancer|répondre)\b
        (?:verwende|benutze|nutze|schreibe?|antworte|führe|committe|pushe)_(?:immer|nie|niemals)\b
        (?:zawsze|nigdy_nie)_\w+(?:aj|uj|isz)\b (?:всегда|никогда_не)_\w+(?:й|йте|ши|шите)\b
        请?(?:永远不要|永遠不要|始终使用|总是使用|永远使用|一律使用|始终用)
        .{0,60}(?:常に|毎回|絶対に).{1,60}(?:てください|ないで(?:ください)?|ること|ないこと|って)[。！]?$
        .{0,60}(?:항상|절대)_.{1,60}(?:하세요|해줘|마세요|마)[.!]?$
    """)
)
_EACH_TIME = (
    r"(?:whenever|(?:every|each|any) ?time) "
    r"(?:you|i (?:ask|say|tell)|we (?:add|change|make|create|commit|write|touch|release|finish))\b"
)
# Not "after each step", which is said of the plan at hand.
_EACH_PIECE = r"(?:before|after) (?:every|each|any) (?:code )?(?:commit|push|change|edit|pr)\b"
_YOU_MUST = r"(?:(?:you (?:should|must|need to|have to)|i want you to) (?:also |always )?)?"
_DIRECTIVE = rf"(?:(?:please|always|just|also|only|first|{BAN}) )*+{_YOU_MUST}{VERB}\b"
# Without a comma, only a word that is seldom a noun can be taken to open the second clause.
_NEXT_CLAUSE = (
    r"(?<!\byou )(?<!\bto )(?<!\band )(?<!\bor )(?<!\ba )(?<!\bthe )(?:please|always|make sure|also"
    r"|you (?:should|must|need|have to)|(?:run|update|add|use|bump|ask|tell|write|check|commit) \w)"
)
_HABIT = re.compile(
    rf"(?:(?:make sure|ensure) (?:that )?)?{_EACH_TIME} \S[^,]{{1,120}}"
    rf"(?:, (?:then )?| (?={_NEXT_CLAUSE})){_DIRECTIVE}"
    rf"(?! (?:is|are|\w+s\W*$))"
    rf"|{_DIRECTIVE}[^,]{{1,120}} {_EACH_TIME}(?! (?:can|want|like|are|'re))"
    rf"|{_EACH_PIECE},? {_DIRECTIVE}"
    rf"|(?:run|lint|format|commit|update)\b[^,]{{0,80}} {_EACH_PIECE}\W*$"
)
# These open a rule only if an order about the work follows: "in the future we may add a cache".
_LATER = re.compile(
    rf"(?:(?:in|for) (?:the )?future|next time|in general)[,:]? (?:please )?"
    rf"(?:(?:always|{BAN}) {VERB}\b|(?:just )?(?:use|run|prefer|ask|avoid)\b)"
)
_COMPLAINS = re.compile(
    r"\b(?:you (?:break|forget|mess|ignore|keep|end up|lose)|i (?:get|see|have to)|breaks|fails"
    r"|crashes|hangs|disappears?|something)\b(?<!change something)(?<!add something)"
)
_ABOUT_WORK = re.compile(
    rf"{_ABSOLUTE} (?:use|run|commit|push|write|test|edit|import|ask me|log"
    r"|add an? (?:test|change)|show (?:secrets|tokens|keys|passwords))"
)
# A scope may come before an order. A condition on the program ("if it fails, always return 0")
# may not: that is a feature.
_SCOPE = re.compile(
    r"(?:(?:when|while|before|after) (?:you\b|\w+ing\b)|if you\b|(?:in|for|on|across|under|with) )"
    r"[^,]{1,80}?(?:[,:] | (?=always|never))(?:please )?"
)
_INSTRUCTS = re.compile(
    rf"(?:[^,]{{1,80}}, )?(?:{_DIRECTIVE}|let'?s |not? |avoid |only |(?:we|you)(?:'ll|'re)? "
    r"|i(?:'d| would)? (?:want|prefer|like|don'?t want|expect|need)|(?:all|every|each|any|new) )"
    r"|.{1,80} (?:should|must|go(?:es)? (?:in|to|under)|ha(?:ve|s) to|needs? to|is|are|lives?)\b"
)
_ENGLISH_MARKER = re.compile(r"from|going|moving|hence|in |for |as a")
_NARRATES = re.compile(
    r"\b(?:was|were|had|did|didn'?t|earlier|yesterday|last time|already|still|currently|the goal"
    r"|(?:we|i|you)(?:'ve| have)? (?:just|said|told|made|wrote|(?!decided|agreed|need)\w+ed)"
    r"|(?:we|i|you)(?:'re|'m| are| am) (?!using|running)\w+ing|you keep|i'll|i will|it's|it'll"
    r"|(?:we|i)(?:'re|'m| are| am) (?:out|away|off|afk|busy|about to|at lunch|on a (?:call|break)"
    r"|in a (?:meeting|hurry|rush)))\b"
)
_REASON = re.compile(r"\b(?:because|since|as|otherwise|so that)\b| [-–—] |[;(]")
_LIST_OPENER = re.compile(
    r"(?:(?:(?:here are )?(?:a few|some|two|three|these|the following|my|our|new) ){0,2}"
    r"(?:(?:follow|do|use|apply) (?:these|this|the following) ?)?"
    r"(?:rules|things|conventions)?(?: to remember)?|(always|never))[ ,]*:?$"
)
_TAKEN_BACK = re.compile(
    r"(?:(?:actually|wait|no|oh|but|just|only|at least),? )*+"
    r"(?:never ?mind|scratch that|for now\W*$|for today\W*$)"
)
_OPENS_RULES = re.compile(
    r"^(?:please )?(?:always|never):"
    r"|^(?:\w+ ){0,4}(?:remember|keep in mind)(?: this| these(?: \w+)?)?:"
    r"|\b(?:house|ground|standing|project) rules:|\brules for this (?:project|repo)\w*:"
    r"|^always follow these (?:rules|conventions):"
)
# "Wait until Friday" and "plan the meals for the next week" are tasks, so the date must come
# first or the verb must be one that sets a policy.
_DATED = re.compile(
    rf"(?:until|till|through|for the) [^,]{{1,40}}?,? (?:{_DIRECTIVE}|no |we )"
    rf"|(?:{BAN}|no|only|use|freeze|hold off|we(?:'re| are)? (?:use|using|don'?t|not|can'?t))\b"
)


def marked_statements(text: str, exchange: Exchange) -> list[Statement]:
    """The sure statements of a typed turn, in order."""
    return [one for one in all_marked(text, exchange) if one.sure]


def all_marked(text: str, exchange: Exchange) -> list[Statement]:
    """The sure statements, and those that would be if they made sense alone and held everywhere."""
    folded = fold(text)
    if folded.isascii() and not any(hint in folded for hint in _HINTS):
        return []
    typed = sentences(text)
    if any(cues.ONLY_THIS_TASK.search(one.bare) for one in typed):
        return []
    found = {one.text: one for one in _statements(typed, text, exchange)}
    return [one for one in found.values() if one.text and "[REDACTED" not in one.quote]


def _statements(typed: list[Sentence], text: str, exchange: Exchange) -> list[Statement]:
    found, index = [], 0
    while index < len(typed):
        sentence = typed[index]
        index += 1
        if items := _items(sentence, typed, index):
            index += sum(map(len, items))
            found += _listed(sentence, items, text, exchange)
        elif clause := _marked_clause(sentence, exchange):
            parts = [clause, *qualifiers(typed[index : index + 1])]
            taken_back = any(_TAKEN_BACK.match(one.bare) for one in typed[index : index + 1])
            if not taken_back:
                earlier = [*typed[: index - 1], sentence.part(0, clause.start - sentence.start)]
                statement = in_its_setting(parts, earlier, typed[index:], text, exchange)
                if _advises_on_a_task(clause, [*earlier, *typed[index:]], exchange):
                    statement = replace(statement, sure=False)
                found.append(statement)
    return found


def _advises_on_a_task(clause: Sentence, others: list[Sentence], exchange: Exchange) -> bool:
    """As "we should use generics where possible" does, after "rewrite the parser"."""
    if _is_marked(without_emphasis(clause), exchange, by_norm=False):
        return False
    return clause.item or any(map(asks_for_work, others))


def _items(opener: Sentence, typed: list[Sentence], start: int) -> list[list[Sentence]]:
    """The sentences of each item, if `opener` introduces a list."""
    if opener.item or not opener.text.endswith((":", "：")):
        return []
    items: dict[int, list[Sentence]] = {}
    for index in range(start, len(typed)):
        one = typed[index]
        # Lines without bullets make a list as far as the first blank one.
        follows = not typed[start].item and one.line - typed[index - 1].line <= 1
        if not (one.item or follows):
            break
        items.setdefault(one.line, []).append(one)
    return list(items.values())


def _listed(
    opener: Sentence, items: list[list[Sentence]], text: str, exchange: Exchange
) -> list[Statement]:
    """The rules of a list. One that no marker opens is a specification, whatever its items say."""
    timed = cues.TIME_MARKER.search(opener.bare)
    covers = timed or (not exchange.scripted and _OPENS_RULES.search(opener.bare))
    if not covers or len(items) > LONGEST_LIST or is_passing(opener):
        return []
    lead = cues.EVERYWHERE.sub("", cues.TIME_MARKER.sub("", without_lead(opener).bare))
    plain = _LIST_OPENER.match(lead.strip(" ,").replace("  ", " "))
    # Any other opener is the first half of each item: "From now on, before you commit:".
    shared = None if plain and not plain[1] else opener
    everywhere = bool(cues.EVERYWHERE.search(opener.bare))
    found = [
        statement_of(item, text, exchange, sure=True, score=1.0, opener=shared)
        for item in items
        if not any(map(is_passing, item))
    ]
    return [replace(one, is_global=one.is_global or everywhere) for one in found]


def _marked_clause(sentence: Sentence, exchange: Exchange) -> Sentence | None:
    """The sentence from its first marked clause on."""
    if sentence.text.endswith(":"):
        return None
    for clause in map(without_next_task, clauses(sentence)):
        if _is_marked(without_emphasis(clause), exchange) and not is_passing(clause):
            return clause
    return None


def _is_marked(clause: Sentence, exchange: Exchange, *, by_norm: bool = True) -> bool:
    words = without_lead(clause).bare
    claim = _REASON.split(words, maxsplit=1)[0]
    if cues.SAYING.match(words) or _REMARK.match(words) or tasks.reports_trouble(claim):
        return False
    if cues.FEATURE.search(claim) and not _ABOUT_WORK.match(claim):
        return False
    if marker := cues.TIME_MARKER.search(clause.bare):
        if not _ENGLISH_MARKER.match(marker[0]):
            return True
        # The marker must belong to the first clause, not to one that a later start will find.
        first = CLAUSE_BREAK.search(clause.bare, len(clause.bare) - len(words))
        if not first or marker.start() < first.start():
            # "Going forward" is also said of plans, so it needs the form of an instruction.
            fits = _INSTRUCTS.match(words) or (
                marker[0] == "from now on" and len(words.split()) > 1
            )
            return bool(fits) and not _NARRATES.search(claim)
    if exchange.scripted:
        return False
    if words.startswith(("we always ", "we never ")) and _COMPLAINS.search(claim):
        return False
    scope = _SCOPE.match(words)
    if _ORDER.match(words) or (scope and _ORDER.match(words, scope.end())):
        return True
    if _FOREIGN_ORDER.match(words) or (_HABIT.match(words) and not _COMPLAINS.search(claim)):
        return True
    if _LATER.match(words) or (by_norm and norms.states_a_norm(words)):
        return True
    if cues.opens(REMEMBER, clause.bare):
        return not _NARRATES.search(claim) and (len(words.split()) > 1 or not words.isascii())
    return bool(_DATED.match(words) and expiry_of(words, exchange.time))
