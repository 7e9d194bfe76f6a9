"""What secrets look like. Every pattern takes time linear in the text."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Pattern(NamedTuple):
    name: str
    # In lower case. The expression runs only on text that contains one of these.
    hints: tuple[str, ...]
    # Its last group that matched is the secret.
    expression: str
    # Given the match, whether it really is one.
    confirm: Callable[[re.Match[str]], bool]


_PLACEHOLDER = re.compile(
    r"(?i)[$%<{\[(]|#\{|\.\.\.|…|(?:your|my|the|some|insert|replace|example|dummy|fake)[_ -]"
    r"|(?:process\.env|import\.meta|os\.|env[.(\[:]|secrets\.|vars?\.|op://|vault:|arn:)"
    r"|(?:~|\.{1,2})[/\\]|[a-z]:\\|/(?:[a-z._-]+/|[a-z._-]+$)|https?://|(.)\1*+$|\W++$"
)
_NOT_A_VALUE = re.compile(
    r"(?i)true|false|null|nil|none|undefined|yes|no|on|off|str|string|bytes|int|number|bool|boolean"
    r"|any|text|optional|required|secretstr|password|token|secret|pass|key|value|redacted|hidden"
    r"|include|omit|same-origin|read|write|inherit|bearer|basic|await|new|placeholder|todo|empty"
)
_VARIABLE = re.compile(r"[A-Z]++(?:_[A-Z0-9]++)++")
_SECRET_WORD = re.compile(r"(?i)passw|secret|token|key|credential")
_CODE = re.compile(
    r"[A-Za-z_][\w:]*+(?:\??\.[A-Za-z_]\w*+)*+[(\[<]|[A-Za-z_]\w*+(?:\??\.[a-zA-Z_]++)++\W*+$"
)
_HASH = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{40}|sha\d++[:-].*")
_IDENTIFIER = re.compile(r"[A-Za-z_.-]++")


def _secret(found: re.Match[str]) -> str:
    return found[found.lastindex or 0]


def _is_value(found: re.Match[str]) -> bool:
    """Anything but a placeholder: the place where it stands says that it is secret."""
    value = _secret(found)
    if re.fullmatch(r"[$%(\[{<][^\s$%(){}\[\]<>]*+", value) and re.search(r"[!@#&*]", value):
        return True  # a password that merely starts like a variable
    return not (
        _PLACEHOLDER.match(value)
        or _NOT_A_VALUE.fullmatch(value)
        or "[REDACTED" in value
        or (_VARIABLE.fullmatch(value) and _SECRET_WORD.search(value))
    )


def _is_key(found: re.Match[str]) -> bool:
    """A prefix followed by random characters, and not by words as in `hf_hub_download`."""
    value = _secret(found)
    if re.search(r"(?i)x{8}|your[_-]", value):
        return False
    parts = re.split(r"[_.-]", value)
    tail = "".join(parts[1:]) or value
    longest = max(parts, key=len)
    return len(longest) >= 16 or (
        bool(re.search(r"\d", tail)) and (len(longest) >= 10 or not tail.islower())
    )


def _is_random(found: re.Match[str]) -> bool:
    value = _secret(found)
    return _is_value(found) and bool(re.search(r"\d", value) or re.search(r"[A-Z]{2}[a-z]", value))


def _is_assigned(found: re.Match[str]) -> bool:
    value, name = _secret(found), found["name"].lower()
    before = found.string[max(found.start() - 40, 0) : found.start()]
    quoted = found.lastgroup != "bare"
    password = "pass" in name or "pw" in name
    if name in ("pass", "pwd", "key", "auth", "pat"):
        # Alone or inside a word these mean too many things: bypass, first pass, sort key.
        owner = r"(?:[A-Z0-9]_|(?i:db|smtp|mail|admin|user|root|mysql|redis|ftp)[_.-]?)$"
        if not (re.search(owner, before) or (name == "pwd" and before.endswith(";"))):
            return False
        if not password and not (len(value) >= 16 and _is_random(found)):
            return False
    if re.search(r"(?i)(?:public|pub|max|next|page|sort|cache|primary|foreign|eos|pad)_?$", before):
        return False
    if not _is_value(found) or (not quoted and _CODE.match(value)):
        return False
    if value.isdigit():
        return len(value) >= (4 if password else 10)
    setting = found["sign"] == "=" and found["name"].isupper()
    if quoted and " " in value:
        return (setting or (password and "=" in found["sign"])) and not _SECRET_WORD.search(value)
    if setting or (quoted and password):
        return len(value) >= 3
    if not value.isascii() and not re.search(r"\d", value):
        return False
    if _IDENTIFIER.fullmatch(value):
        if quoted:
            return len(value) >= 8
        # A lone word is a password in YAML, but in code it is a variable and in prose a word.
        alone = found.string[found.end() : found.end() + 1] in ("", "\n")
        plain = not _SECRET_WORD.search(value) and " " not in found["sign"].rstrip()
        return plain and ((password and (alone or found["sign"] == "=")) or len(value) >= 24)
    return len(value) >= (4 if password else 8)


def _is_stated(found: re.Match[str]) -> bool:
    """In prose, only what looks like no word: `hunter2`, or anything in quotes."""
    value = _secret(found)
    password = not re.search(r"(?i)token|key|secret", found["name"])
    if not _is_value(found) or _CODE.match(value) or len(value) < (4 if password else 8):
        return False
    if re.fullmatch(
        r"(?i)\d++-[a-z-]++|(?:sha|aes|base|utf|argon|pbkdf|md)-?\d\S*+|\S+\.[a-z]{2,4}", value
    ):
        return False
    if not found["link"].strip() and (
        _HASH.fullmatch(value) or len(value) < (6 if password else 20)
    ):
        return False
    if re.search(r"\d|\w[!@#$%^&*+]\w|[@#$%^&]$", value):
        return True
    if not found["link"].strip():
        return False
    if found.lastgroup != "bare":
        return password and not _SECRET_WORD.search(value)
    # "The db password is swordfish." Words that describe a password have telltale endings.
    ends = re.match(r"[.,;!]?(?:\n|$)|[.,;] ", found.string[found.end() : found.end() + 2])
    return password and bool(ends) and not _DESCRIBES.fullmatch(value)


_DESCRIBES = re.compile(
    r"(?i)\S*(?:ed|ing|ble|ive|ent|ant|ary|ory|ect|ly|al|ous|less|ful|id|ure|en|ic|ate|ier|er)"
    r"|wrong|right|weak|strong|short|long|blank|unset|set|fine|good|okay|same|there|here|safe|null"
    r"|shown|known|unknown|sent|kept|lost|gone|reset|stale|ready|plain|plaintext|below|above|next"
    r"|that|this|what|them|case-\S+|random|simple|complex|easy|hard|clear|default|login|work"
    r"|\S*[^\x00-\x7f]\S*|falsch|incorrecta|requis|obligatoria|obligatoire|erforderlich"
)


def _key(name: str, hints: str, expression: str) -> Pattern:
    # The lookbehind also keeps a long run of key characters from being scanned again and again.
    start = r"(?:(?<![A-Za-z0-9_-])|(?<=\\[nt]))"
    return Pattern(name, tuple(hints.split()), f"(?a){start}({expression})", _is_key)


def _always(found: re.Match[str]) -> bool:
    return True


_QUOTED = r"""\\?"(?P<double>[^"\n\\]{1,4000}+(?:\\[^"\n][^"\n\\]{0,200}+){0,9}+)\\?"|'(?P<single>[^'\n]{1,4000}+)'"""
_ARGUMENT = rf"""(?:{_QUOTED}|(?P<bare>[^\s"'`-][^\s"'`]*+))"""
_BARE = (
    r"""(?P<bare>[^\s"'`,;=:>*\\](?:[^\s"'`,;&)}\\.]|[.&)}](?=[^\s"'`,;.&)}])(?!\w{1,30}=))*+)"""
)
_NAMES = (
    r"pass(?:word|wd|phrase|code)?|pwd|secret(?:[_-]?key(?:_base)?)?|token|credentials?|auth|pat"
    r"|(?:api|access|private|account|auth|signing|encryption|master|license|app)[_-]?key|key"
)
_SPOKEN = (
    r"pass(?:word|wd|phrase|code)|pwd?|token|secret|(?:api|access|secret|license)[ _-]?key"
    r"|contraseña|senha|passwort|mot de passe|пароль|密码|密碼|パスワード|비밀번호"
)
_NEW_LINE = r"(?:\s|\\{1,2}[nr])"

PATTERNS = (
    Pattern(
        "private key",
        ("private key",),
        # Stops at the first line that is no key material, for a key that was cut off.
        r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
        rf"((?:(?:{_NEW_LINE}|[\"'+,>#]|\d{{1,6}}[→\t])*+"
        r"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80}+|[A-Za-z0-9+/=]{16,}+"
        r"|[A-Za-z0-9+/=]{1,15}+(?=[\s\\nr\"']{0,8}-{4,5} ?END|\Z|\.\.\.|…)))++)",
        _always,
    ),
    _key("JWT", "eyj", r"eyJ[\w-]{8,}+\.[\w-]{2,}+(?:\.[\w-]++){0,3}"),
    _key("Anthropic, OpenAI and alike", "sk-", r"sk-[\w-]{12,}+"),
    _key("GitHub", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"(?:gh[pousr]|github_pat)_\w{10,}+"),
    _key(
        "GitLab",
        "glpat- gldt- glrt- glptt- glcbt-",
        r"gl(?:pat|dt|rt|ptt|cbt)-[\w-]{10,}+(?:\.\w++)*+",
    ),
    _key("AWS key id", "akia asia", r"A[KS]IA[A-Z0-9]{12,}+"),
    _key("Google", "aiza ya29. gocspx- 1//0", r"(?:AIza|ya29\.(?:c\.)?|GOCSPX-|1//0)[\w-]{16,}+"),
    _key("Slack", "xox xapp-", r"(?:xox[a-z]|xapp)-[\w-]{10,}+"),
    _key("Stripe", "k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_[\w+/=]{8,}+"),
    _key("npm", "npm_", r"npm_[A-Za-z0-9]{16,}+"),
    _key("PyPI", "pypi-", r"pypi-[A-Za-z0-9]{12}[\w-]{4,}+"),
    _key("Hugging Face", "hf_", r"hf_[A-Za-z0-9]{16,}+"),
    _key(
        "model hosts",
        "gsk_ xai- pplx- r8_ nvapi- tvly- pcsk_ lsv2_ csk- sk_",
        r"(?:(?:gsk|r8|pcsk|lsv2_[a-z]{2}|sk)_|(?:xai|pplx|nvapi|tvly(?:-dev)?|csk)-)\w{16}[\w-]*+",
    ),
    _key(
        "cloud hosts",
        "_v1_ dapi sbp_ sb_secret_ nfp_ pscale_ hvs. dp.st. dp.pt. dckr_pat_ tskey- glsa_ rnd_",
        r"(?:do[opr]_v1_|dapi(?=[0-9a-f]{20})|sbp_|sb_secret_|nfp_|pscale_(?:tkn|pw)_|hvs\."
        r"|dp\.[sp]t\.(?:\w{1,20}\.)?|dckr_pat_|tskey-|glsa_|rnd_)[\w-]{16,}+",
    ),
    _key(
        "other services",
        "shpat_ shpss_ lin_api_ ntn_ secret_ figd_ pmak- atatt sntry sq0 xkeysib- rubygems_ age-s",
        r"(?:shp(?:at|ss)_|lin_api_|ntn_|secret_(?=[A-Za-z0-9]{40})|figd_|PMAK-|ATATT|sntry[su]_"
        r"|sq0(?:atp|csp)-|xkeysib-|rubygems_|AGE-SECRET-KEY-)[\w=-]{16,}+",
    ),
    _key("SendGrid", "sg.", r"SG\.[\w-]{12,}+\.[\w-]{12,}+"),
    Pattern("Telegram", (":aa",), r"(?a)(?<!\d)(\d{6,12}:AA[\w-]{25,}+)", _always),
    Pattern(
        "AWS secret",
        ("aws", "akia", "asia"),
        r"(?<![\w/+=.-])([A-Za-z0-9/+]{40})(?![\w/+=-]|\.\w)",
        lambda found: (
            len(re.findall(r"[a-z][A-Z0-9]|[A-Z][A-Z0-9]", found[1])) >= 8
            and not _HASH.fullmatch(found[1])
        ),
    ),
    Pattern(
        "webhook",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?a)(?:hooks\.slack\.com/[a-z]{1,12}|discord(?:app)?\.com/api/webhooks)/([\w/-]{16,}+)",
        _is_random,
    ),
    Pattern(
        "URL password",
        ("://",),
        r"://[^\s:/@\[]{0,200}+:(?!\d{1,5}[/?#])([^\s\"'`]{1,200}?)@(?=[\w\[$<{][^\s@/]{0,200}+(?!@))",
        _is_value,
    ),
    Pattern("URL token", ("://",), r"(?a)https?://([\w-]{20,}+)@", _is_random),
    Pattern(
        "URL parameter",
        ("token=", "key=", "secret=", "sig=", "signature=", "auth=", "code="),
        r"(?ai)[?&](?![\w-]{0,20}page)[\w-]{0,30}?(?:token|key|secret|sig|signature|auth|code)="
        r"([\w%+/=~-]{12,}+(?:\.[\w-]++)*+)",
        _is_random,
    ),
    Pattern(
        "authorization header",
        ("authorization",),
        r"(?ai)authorization[\\\"'\]]{0,3} ?[:=,] {0,9}[\\\"'`]{0,2}"
        r"(?:(?:bearer|basic|token|bot|apikey) {1,9}([\w+/=~-]{6,}+(?:[.:|][\w+/=~-]++)*+)"
        r"|([\w+/=~-]{16,}+(?:\.[\w+/=~-]++)*+))",
        lambda found: (
            _is_value(found) and not re.fullmatch(r"[a-z]{,15}|[a-z_-]*token", _secret(found))
        ),
    ),
    Pattern("bearer", ("bearer ",), r"(?ai)bearer ([\w+/=~-]{12,}+(?:\.[\w-]++)*+)", _is_random),
    Pattern(
        "cookie header",
        ("cookie",),
        r"(?ai)cookie[\"']?[: ] ?[\"']?([\w.-]{1,80}+=[^\s\"'`;$<{]++(?:; ?[\w.-]{1,80}+=[^\s\"'`;]++)*+)",
        lambda found: len(found[1].partition("=")[2]) >= 6 and "[REDACTED" not in found[1],
    ),
    Pattern(
        "command option",
        ("--pass", "-password", "token ", "-secret ", "-key "),
        r"(?:--(?:[a-z]{1,12}-){0,2}(?:password|passwd|passphrase|pass|token|secret|api-key)"
        rf"|_authToken|aws_secret_access_key) {_ARGUMENT}",
        lambda found: (
            _is_value(found)
            and not re.fullmatch(
                r"flags?|options?|arg\w*|param\w*|is|to|and|or|for|in|on|if|with|when|the|as|\S\W*",
                _secret(found).rstrip(".,"),
            )
            and ("pass" in found[0][:30] or len(_secret(found)) >= 8)
        ),
    ),
    Pattern(
        "user and password option",
        ("curl", "wget", "http"),
        r"(?<!\S)(?:-u ?|--user[ =])[\"']?[^\s:\"']{1,100}+:(?!\d{1,5}\b|//)([^\s\"'`]++)",
        _is_value,
    ),
    Pattern(
        "password option",
        ("mysql", "mariadb", "sshpass", "docker login", "redis-cli", "mongo"),
        r"(?:(?:mysql|mariadb)[^\n|;]{0,200}? -p|sshpass -p ?|redis-cli[^\n|;]{0,200}? -a "
        rf"|(?:docker login|mongo(?:sh|dump|restore) )[^\n|;]{{0,200}}?-p )(?!\d+:\d){_ARGUMENT}",
        _is_value,
    ),
    Pattern(
        "SQL password",
        ("identified by", "password '"),
        r"(?:(?i:identified by|with password)|PASSWORD) '([^'\n]{1,200}+)'",
        _is_value,
    ),
    Pattern(
        "XML element",
        ("password>", "secret>", "token>", "key>"),
        r"(?i)<\w{0,20}?(?:password|secret|token|apikey)>([^<\s]{3,}+)</",
        _is_value,
    ),
    Pattern(
        "assignment",
        ("pass", "pwd", "secret", "token", "credential", "auth", "_pat", "key"),
        rf"(?P<name>(?i:{_NAMES}))(?:_\d{{1,2}})?(?:\\?[\"']\]?|\*\*)?"
        r"(?P<sign>(?:: ?(?:str|string|String))? {0,20}(?:=>|:=|=|:)(?:\*\*)?[ \t]{0,20})"
        rf"(?:{_QUOTED}|`(?P<ticked>[^`\s]{{1,4000}}+)`|{_BARE})",
        _is_assigned,
    ),
    Pattern(
        "stated in prose",
        tuple(
            ["pass", "pw", "token", "secret", "key", "contraseña", "senha", "пароль", "密码", "密碼", "パスワード", "비밀번호"]
        ),
        rf"(?<![A-Za-z])(?P<name>(?i:{_SPOKEN}))"
        r"(?P<link>(?: (?:for|of|to|on|de|für)(?: [\w.@'-]{1,40}+){1,4}?)?"
        r"(?: (?:is|was|es|é|est|ist)(?: now| still| just| set to)?:? |: | to | — | - )"
        r"| ?[是为は는：] ?| )"
        rf"(?:{_QUOTED}|`(?P<ticked>[^`\s]{{1,4000}}+)`"
        r"|(?P<bare>[!#-&*-+\-/-9?-Z^_a-z~](?:[!#-&*+\-/-9=?-Z^_a-z~]|\.(?=\w))*+))",
        _is_stated,
    ),
)
