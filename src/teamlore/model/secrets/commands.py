"""Passwords that a command takes after a short option or by position.

A long option such as `--password` names its value, so `assignments` finds that.
"""

import re
from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.model.secrets import values
from teamlore.model.secrets.secret import Secret

_KIND = Message("a password in a command")
# A command may go on after a backslash, or be a list of strings as in a Dockerfile.
_GAP = r"""(?:["'],\s{0,40}+["']|(?:[ \t]|\\\r?\n[+>]?){1,80}+)"""
_ARGUMENT = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+'|[^\s|;&`"']){1,200}?"""
_OTHER_ARGUMENTS = rf"(?:(?>{_GAP}{_ARGUMENT}(?={_GAP}))){{0,16}}?{_GAP}"
_VALUE = r"""(?:"(?P<double>[^"\n]+)"|'(?P<single>[^'\n]+)'|["']?(?P<bare>[^\s`"']+))"""
_USER = r"""["']?[^\s:"']{0,80}+"""
_WORD = r"""(?!-)["']?[^\s"'`|;&]{1,200}+(?:["'](?!,))?"""
_ADDRESS = rf"""(?=["']?(?:https?://|\$\{{?\w{{0,40}}(?:URL|HOST|ENDPOINT))){_WORD}"""
_REGISTRY_CLIENTS = "docker podman buildah nerdctl skopeo oras crane helm az oc cf"


def _option(letter: str) -> str:
    return rf"{_OTHER_ARGUMENTS}-{letter}(?:{_GAP}|=)?"


def _attached(letter: str) -> str:
    return rf"{_OTHER_ARGUMENTS}-{letter}"


# The programs, and what stands between one of them and the password.
_RULES = (
    (_REGISTRY_CLIENTS.split(), rf"(?:{_GAP}(?:registry|acr|auth))?{_GAP}login{_option('p')}"),
    (["login"], rf"(?= -[a-z-])(?=[^\n|;&]{{0,200}}? -(?:u|-user)){_option('p')}"),
    (["mysql", "mariadb"], rf"[\w-]{{0,12}}+{_attached('p')}"),
    (["7z", "7za", "rar", "unrar"], _attached("p")),
    (["redis-cli", "redis-benchmark", "valkey-cli", "keydb-cli"], _option("a")),
    (["sshpass"], rf"{_GAP}(?:-v{_GAP})?-p{_GAP}?"),
    (["mongo"], rf"[a-z]{{0,8}}+{_option('p')}"),
    (["cqlsh", "twine", "cypher-shell", "rabbitmqadmin", "beeline"], _option("p")),
    (["sqlcmd", "bcp", "osql", "ipmitool", "mosquitto_pub", "mosquitto_sub"], _option("P")),
    (["zip", "unzip"], _option("P")),
    (["ldap"], rf"[a-z]{{3,6}}+{_option('w')}"),
    (["add-generic-password", "add-internet-password"], _option("w")),
    (["ssh-keygen"], _option("[NP]")),
    (["openssl"], rf"{_OTHER_ARGUMENTS}(?:[\"']?pass:|-k{_GAP})"),
    (["nuget"], _option("k")),
    (["curl"], rf"{_option('(?:[a-zA-Z]{0,4}[uU]|-user|-proxy-user)')}{_USER}:"),
    (["http", "xh"], rf"s?{_option('(?:a|-auth)')}{_USER}:"),
    (["etcdctl"], rf"{_option('-user')}{_USER}:"),
    (["lftp"], rf"{_option('u')}[\w.@-]{{1,80}}+,"),
    (["smbclient", "rpcclient"], rf"{_option('U')}[\"']?[^\s%]{{1,80}}+%"),
    (["sqlplus", "expdp", "impdp"], r"(?: -\w+)? \w{1,80}+/(?=[^\s@]{1,80}+@)"),
    (["htpasswd"], r" -(?=[a-zA-Z]{0,4}b)(?:[a-zA-Z]{0,4}n[a-zA-Z]{0,4}+|\w{1,5}+ \S+) \S{1,80}+ "),
    (["rabbitmqctl"], r" (?:add_user|change_password) \S{1,80}+ "),
    (["vault"], r" (?:login|operator unseal) (?=[^\s=]{20})"),
    (["gh"], rf" secret set{_option('(?:b|-body)')}"),
    (["ConvertTo-SecureString"], r" (?:-String )?(?=[\"'])"),
    (["echo", "printf"], r" (?:-n |['\"]%s['\"] )?(?=\S{1,200}+ ?\|[^\n|]{0,200}?-stdin\b)"),
    (["echo"], rf" {_USER}:(?=\S{{1,200}}+ ?\| ?(?:sudo )?chpasswd)"),
    (["echo"], r" (?=\S{1,200}+ ?\| ?sudo -S)"),
    (["PASSWORD"], r"(?: FOR \S{1,80}+ =)? (?=')"),
    (["with password", "encrypted password", "login password"], r" (?=')"),
    (["IDENTIFIED", "identified"], r"(?i: with \w{1,40}+)? (?:BY |by (?=['\"]\S{1,200}?['\"];))"),
    (["stats auth"], rf"{_GAP}{_USER}:"),
    (["alias set", "config host add"], rf"{_OTHER_ARGUMENTS}{_ADDRESS}{_GAP}{_WORD}{_GAP}"),
    (["admin user add"], rf"(?:{_GAP}{_WORD}){{2}}{_GAP}"),
    (["-setcookie"], _GAP),
    (["SETUSER", "setuser"], rf"{_OTHER_ARGUMENTS}[\"']?>"),
)
# curl takes a key as the user, with no password.
_KEY_AS_USER = rf"""(?x)
    curl (?-x:{_option("(?:u|-user)")}) ["']?
    (?P<value> [\w.=+/-]{{16,2000}}+ ) :[xX]? (?![^\s"'`])
"""
# Redis takes a password, or a user and a password. At its prompt the case does not matter.
_REDIS_AUTH = re.compile(
    r"""(?x)
    (?: AUTH(?<![\w-]AUTH) | auth(?<=\d>[ ]auth) ) "? [ ]
    (?: "? (?P<user> [A-Za-z_][A-Za-z_.-]{0,40}+\d? ) "? [ ]
        (?= [^\s`]{6,200}+ \r? (?:[`\n]|$) )
    )?
    ["']? (?P<value> [^\s`"']{6,200}+ )
    """
)
_SENTENCE = re.compile(
    r"(?i)\b(?:the|an?|to|is|are|was|in|on|of|for|and|or|but|not|with|when|that|it|as|because) "
    r"|^(?:option|flag|argument|switch|parameter|instead|prompts?|without)\b"
)


def find(text: str) -> Iterator[Secret]:
    """Yield each password in a command or an SQL statement."""
    for programs, lead in _RULES:
        for program in programs:
            if program in text:
                yield from _passwords(text, program, lead)
    if "AUTH" in text or "> auth" in text:
        yield from _redis_logins(text)
    if "curl" not in text:
        return
    for found in re.finditer(_KEY_AS_USER, text):
        if values.is_random(found["value"]) and not values.is_made_up(found["value"]):
            yield Secret(_KIND, *found.span("value"))


def _redis_logins(text: str) -> Iterator[Secret]:
    for found in _REDIS_AUTH.finditer(text):
        value = found["value"].rstrip(".,;:)")
        # Mail servers have this command too, and name a mechanism such as `XOAUTH2` after it.
        is_mechanism = value.isupper() and values.is_name(value)
        is_prose = _SENTENCE.match(f"{found['user']} ")
        if is_mechanism or is_prose or values.is_about_a_secret(value):
            continue
        is_at_prompt = re.search(r":\d{4,5}> $", text[max(0, found.start() - 8) : found.start()])
        if is_at_prompt or values.is_like_a_password(value):
            yield Secret(_KIND, *found.span("value"))


def _passwords(text: str, program: str, lead: str) -> Iterator[Secret]:
    # With the look-behind after the name, the search can skip ahead to the name.
    name = re.escape(program)
    position = 0
    for mention in re.finditer(rf"{name}(?<![A-Za-z0-9]{name})(?![/:.])", text):
        if mention.start() < position:
            continue
        found = re.compile(lead + _VALUE).match(text, mention.end())
        if found and (secret := _judged(text, found)):
            position = secret.end
            yield secret


def _judged(text: str, found: re.Match[str]) -> Secret | None:
    group = found.lastgroup or "bare"
    start, end = found.span(group)
    value = found[group][: values.JUDGED_CHARACTERS]
    if group == "bare":
        value = value.rstrip(".,;:)")
    if not value or value.startswith("-") or values.is_placeholder(value):
        return None
    is_mention = group == "bare" and text.count(" -", found.start(), start) < 2
    is_prose = is_mention and _starts_a_sentence(text, start, value)
    is_short = len(value) < values.SHORTEST_PASSWORD and not re.search(r"\w\d|\d\w", value)
    is_port = re.fullmatch(r"\d{1,5}(?::\d{1,5})?", value)
    is_name = values.is_location(value) or values.names_a_secret(value)
    return Secret(_KIND, start, end, not (is_prose or is_short or is_port or is_name))


def _starts_a_sentence(text: str, start: int, word: str) -> bool:
    """Return whether a word goes on as prose, as in "redis-cli -a prints a warning"."""
    if not word.isalpha() or not word[1:].islower():
        return False
    rest = re.split(r"[\n`\"'|;&<-]", text[start : start + 40])[0]
    is_a_verb = word.endswith("s") and rest.startswith(f"{word} ")
    return is_a_verb or bool(_SENTENCE.search(f"{rest} "))
