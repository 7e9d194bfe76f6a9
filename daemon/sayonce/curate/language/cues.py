"""Words that tell a lasting statement from a passing one. All match folded text."""

import re


def any_of(words: str) -> str:
    """A pattern for any of the space-separated words, in which "_" stands for a space."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


# A closed list, because "never worked" and "always fails" are reports rather than orders.
VERB = any_of("""
    abbreviate accept access add address aim alias allow alter amend annotate answer apologi[sz]e
    append apply approve ask assert assign assume attach attempt avoid await back base be begin
    branch break bring build bump bundle bypass cache call capitali[sz]e cast catch cd change check
    checkout cherry-pick choose cite clean clear clone close code comment commit communicate compare
    compile configure confirm connect consider consult convert copy cover create debug declare
    default define delegate delete depend deploy deprecate describe disable discard do document
    double[-_]check downgrade drop duplicate echo edit email embed emit enable encode end enforce
    ensure escape execute exclude explain export expose extend extract fabricate fail fake fall
    favou?r fetch file finish fix flag follow force force-push forget format generate get git give
    go grep group guess handle hard-?code hard_code hash have hide ignore implement import include
    indent inform initiali[sz]e inject inline insert inspect install introduce invent invoke keep
    kill label launch leave let limit link lint list load lock log look maintain make mark match
    mention merge migrate mix mock modify move mutate name nest note notify omit open output
    override overwrite panic parse pass paste patch perform pick pin ping place plan post prefer
    prefix prepend present preserve print prioriti[sz]e proceed produce propose provide publish pull
    push put query quote raise re-?run reach read rebase rebuild record redact refactor refer
    reference reformat regenerate register reinstall release rely remember remind remove rename
    replace reply report request require reset resolve respect respond restart retry return reuse
    revert review rewrite round run saniti[sz]e save say scope search seek send separate set share
    ship show sign silence skip sleep sort source speak specify spell split squash ssh stage start
    stash state stay stick stop store strip stub submit sudo suffix suggest summari[sz]e suppress
    swallow switch sync tag take talk target tell test think throw touch track translate treat
    trigger trust try turn type typecheck type-check unwrap update upgrade upload use validate
    verify wait warn work wrap write activate
""")
BAN = (
    r"(?:never|don'?t|do not|avoid|stop|no more|no longer|must not|mustn'?t|should not|shouldn'?t)"
)

FILLER = re.compile(
    r"(?:[\s,:!.#*–—-]++|"
    + any_of(r"""
        ok(?:ay)? alright oh ah hey hi hmm+ ugh well yes yeah yep nope no(?=_?[,.!–—-]) great good
        nice cool perfect thanks thank_you also and but so then now(?!_on) btw by_the_way fyi
        please pls plz just actually again(?=,) seriously anyway wait(?=,) one_more_thing
        important(?=:) note(?=:) (?:please_)?note_that for_the_record ps
        i_(?:want|need|would_like)_you_to i'd_like_you_to you_(?:should|must|need_to|have_to)(?=_(?:always|never))
        (?:make|be)_sure_(?:to|you|that_you)(?=_(?:always|never))
        por_favor bitte s'il_te_plaît пожалуйста
    """)
    + r"(?![\w'/-]|\.\w))*+"
)
TIME_MARKER = re.compile(
    r"\b"
    + any_of(r"""
        from_now_on(?:wards?)? from_(?:here|this_point|today)_(?:on(?:wards?|_out)?|forward)
        (?:going|moving)_forwards? henceforth (?:in|for)_(?:all_)?future_(?:sessions|chats|conversations)
        for_future_reference as_a_(?:general_|standing_)?rule(?=,)
        a_partir_de_(?:ahora|agora) de_ahora_en_adelante de_agora_em_diante daqui_(?:pra|para)_frente
        désormais dorénavant [àa]_partir_de_maintenant ab_(?:jetzt|sofort) von_(?:nun|jetzt)_an
        d'ora_in_(?:poi|avanti) vanaf_nu voortaan od_teraz bundan_sonra từ_(?:giờ|nay)_trở_đi
        отныне впредь с_этого_момента відтепер
    """)
    + r"\b|今後は|これからは|以降は|从现在(?:开始|起)|從現在(?:開始|起)|(?<![^\s，,])(?:以后|以後|今后)|앞으로는?(?= )"
)
ONE_OFF = re.compile(
    r"\b"
    + any_of(r"""
        for_(?:right_)?now right_now for_the_(?:moment|time_being) this_(?:one_)?time this_once
        (?:for|in|during|of|on)_this_(?:one|task|session|chat|conversation|thread|pr|mr|pull_request|ticket|issue|change|commit|run|fix|step|case|refactor|review|plan|branch|experiment|demo)
        (?:just|only)_(?:for_)?(?:this|today|here|once) today(?!_on|_forward|') tonight temporar(?:il)?y(?!_\w+s\b)
        never_?mind yet(?!_another) at_the_moment while_(?:we|i)(?:'re|'m|_are|_am)?_(?:debug|test|investigat)\w*
        por_ahora esta_vez por_enquanto desta_vez pour_l'instant cette_fois vorerst diesmal erstmal
        per_ora пока в_этот_раз na_razie
    """)
    + r"\b|今回|とりあえず|一旦|这次|這次|暂时|暫時|이번"
)
# Limits a whole turn, wherever in the turn it stands.
ONLY_THIS_TASK = re.compile(
    r"\b(?:(?:just|only) (?:for|in) this (?:one|task|session|chat|conversation|pr)|just this once"
    r"|(?:for|in|of) this (?:task|session|chat|conversation|pr)(?: only|:|\W*$)|just kidding)"
)
EVERYWHERE = re.compile(
    r"\b(?:(?:in|for|across|on) (?:all|every|any)(?: one)?(?: of)?(?: my| our)? "
    r"(?:projects?|repos?|repositor(?:y|ies)|codebases?)(?! (?:in|of|that|under|files?)\b)"
    r"|across (?:projects|repos)|(?:whatever|regardless of|no matter) (?:the |which |what )?project"
    r"|as a global rule|en todos mis proyectos|dans tous mes projets|in allen (?:meinen )?projekten"
    r"|em todos os meus projetos|во всех (?:моих )?проектах)\b|所有项目|すべてのプロジェクト"
)
_QUESTION = re.compile(
    r"(?:why|how(?! we)|what(?! i)|which|who|(?:where|when) (?:is|are|do|does|did|should|can)"
    r"|(?:is|are|was|were|does|did|should|shall|can|could|would|will|do|don'?t|isn'?t|shouldn'?t)"
    r" (?:i|we|you|they|there)|(?:is|does|did|should|will|would|can) (?:it|this|that|the))\b"
)
_POINTS_BACK = re.compile(
    r"\b(?:do|doing|did) (?:that|this|it|so)\b|\blike (?:that|this)\b|\b(?:that|this|same) way\b"
    r"|\b(?:the above|as above|the same(?: thing)?\W*$|(?:that|this|those|these) (?:ones?|files?"
    r"|approach|pattern|style|format|command|mistake|method|function|folder|script|kind|type)\b)"
)
_PRONOUN_FIRST = re.compile(
    rf"(?:(?:{BAN}|always|ever|we|you|i|should|must) )*+(?:\w+ (?:to \w+ |sure |on |with )?)?"
    r"(?:it|them|they|those|these|(?:that|this)(?= (?:is|was|again|in|for|to|when|before|after"
    r"|without|from|with|as|instead|first|please|\w+s\b(?<!ss))|\W*$|[,']))\b"
)


def past_filler(bare: str) -> int:
    """Where the words that matter begin."""
    found = FILLER.match(bare)
    return found.end() if found else 0


def is_question(bare: str) -> bool:
    return bare.rstrip(" !)").endswith(("?", "？")) or bool(
        _QUESTION.match(bare, past_filler(bare))
    )


def stands_alone(bare: str) -> bool:
    """False if the words lean on something said before, as "don't do that again" does."""
    words = bare[past_filler(bare) :]
    if words.isascii() and len(words.split()) < 2:
        return False
    return not (_POINTS_BACK.search(words) or _PRONOUN_FIRST.match(words))
