"""Values that their name marks as secret, in settings, code, options, tables and pairs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.model.messages import Message
from teamlore.model.secrets import names, values
from teamlore.model.secrets.names import Holds
from teamlore.model.secrets.secret import Secret
from teamlore.model.secrets.written_values import WrittenValue, end_of, value_at

_KIND = Message("an assigned password or key")
# This much of what stands before a name is read.
_LOOK_BACK = 80

_STEM = re.compile(rf"(?:{names.STEMS})[\w.-]{{0,60}}+")
_NAME_BACKWARDS = re.compile(r"(?P<name>[\w.-]*)(?:[ ](?P<word>[A-Za-z]+))?")

_CLOSE = r"""["'`*\]]{0,3}+"""
_SPACE = r"[ \t]{0,80}+"
# A new line may start with the marks of a diff, a quotation or a comment.
_NEW_LINE = rf"{_SPACE}\r?\n[-+>\#]?{_SPACE}"
_TYPE = r"(?::[ ]?&?(?i:str|string|secretstr|final(?:\[str\])?)|[ ]string)[ ]?"
_VALUE_KEY = r"""["']?(?:Parameter)?(?i:value|default)["']?[ \t]{0,40}+[:=]"""
_OTHER_FIELD = r"""["']?(?:type|description|sensitive)\b[^\n]{0,200}+"""

# A table's cell of one word, unless that is the next name, as in `|key|token|`.
_VALUE_CELL = (
    rf"(?!(?i:(?:[a-z]{{1,20}}+_)?(?:{names.STEMS})[a-z]{{0,4}}+)\|)"
    rf"(?=[^\s|]{{1,2000}}+{_SPACE}\|)"
)

# Between a name and its value. After one of these, even a plain word may be the value.
_ASSIGNS = re.compile(
    rf"""(?x)
      {_CLOSE} (?:{_TYPE})? {_SPACE} (?: :?:= | \?= | => | =(?![=~]) ) {_SPACE}
    | :-(?=[^\s}}]{{1,200}}+\}})                                    # ${{NAME:-value}}
    | {_CLOSE} {_SPACE} [:：](?!:) (?:\*\*(?!\*))? {_SPACE}
    | >(?=[^\s<]{{1,2000}}+</(?!\w{{0,9}}(?i:name|key)>))            # <name>value</name>
    """
)
# `name: NAME`, and then this, before the value.
_PAIRS = re.compile(
    rf"""(?x)
      ["']? [ ]?[,{{]? (?: {_NEW_LINE} (?:(?:{_OTHER_FIELD})?{_NEW_LINE}){{0,3}} | {_SPACE} )
      {_VALUE_KEY} {_SPACE}
    | ["']? (?:[ ]--type[ ]\w+)? [ ]--(?:value|secret-string)[ =]
    | (?:</\w{{1,20}}>|["']>) \s{{0,80}}+ <(?:value|string)>
    """
)
_NAME_KEY = re.compile(r"""(?i)(?:name|key|variable)["']?(?:[ \t]*[:=>][ \t]*|[ ])["']?[\w/]*$""")
_VALUE_FIRST = re.compile(
    rf"""(?x)
    (?: -[ ] | \{{\s{{0,80}}+ ) {_VALUE_KEY} {_SPACE}
    (?P<value> "[^"\n]{{1,2000}}+" | '[^'\n]{{1,2000}}+' | [^\s,"']{{1,2000}}+ ) ,?
    (?: {_SPACE} \r?\n [+>]? [ \t]{{1,80}}+ | (?<=,)[ ]? )
    ["']?(?i:name|key)["']? : [ ]? ["']? (?P<name> [\w.-]{{1,80}} )
    """
)
# After one of these, the value must look like a secret.
_SUGGESTS = re.compile(
    rf"""(?x)
      ["'] \)? (?: , | [ ]\|\| | [ ]\?\? | [ ]or ) [ ]? (?:default=)? (?=["'])  # get("NAME", "x")
    | [ ] (?:\|\||\?\?) [ ] (?=["']) | \((?=["'])                    # NAME || "x", setName("x")
    | {_CLOSE} [ ]?[!=]==?[ ]? (?=["'])                              # NAME == "x"
    | {_CLOSE} {_SPACE} \| {_SPACE} {_VALUE_CELL}                    # | NAME | x |
    | [ ] (?: \([\w -]{{1,30}}\) | for (?:[ ][\w.@-]{{1,30}}+){{1,3}}? ) {_CLOSE} (?::|[ ]is) \**[ ]
    | [ ] \#?\d\d? {_CLOSE} : \**[ ]                                 # Unseal Key 1: x
    | {_CLOSE} [ ] (?: is | was | to ) (?:[ ]now)? :? [ ]
    | {_CLOSE} (?:[ \t]|\\\r?\n){{1,80}}+
    """
)
# The rest of a label, and then a code fence around one word.
_FENCED = re.compile(
    rf"""(?x)
    (?: [ ]\([\w -]{{1,30}}\) | [ ](?:for|of|on) (?:[ ][\w.@-]{{1,30}}+){{1,4}} )?
    {_CLOSE} (?:[ ]is)? :? \**
    (?:{_NEW_LINE}){{1,2}} (?:```|~~~) \w{{0,12}}+ {_NEW_LINE}
    (?= [^\s=]{{1,2000}}+ ={{0,2}} {_NEW_LINE} (?:```|~~~) )
    """
)
_DIRECTIVES = ("ENV ", "setx ", "setenv ", "define('", 'define("')
_NEXT_LINE = re.compile(
    rf"""(?x)
    (?:[|>][-+]?)? {_NEW_LINE} (?<=[ \t][ \t])
    (?= [^\s=:-] [^\s=:]{{1,2000}}+ ={{0,2}} {_SPACE} \r? (?:\n|$) )
    """
)

_CHOSEN_KEY = re.compile(
    r"""(?x)
      [A-Za-z]+ \d\d+ [A-Za-z]*                                     # supersecret123
    | (?:[a-z]+[-_])* [A-Za-z]* \d{5} \w*                           # live_abcdef123456
    | (?:[A-Z][a-z]+[-_])+ \d\d+ (?:[-_][A-Z][a-z]+)*               # Blue-Falcon-77
    """
)
_MORE_WORDS = re.compile(r" +[^\W\d_]+\b(?![=:])")


class _Setting(NamedTuple):
    """A name and the value after it.

    `is_assigned` is false where the value only stands near the name, as in a sentence or a table.
    `is_literal` says that even a plain word is the value itself, as in quotes and in `.env`.
    """

    name: str
    holds: Holds
    value: WrittenValue
    is_assigned: bool
    is_literal: bool


def find(text: str) -> Iterator[Secret]:
    """Yield each value that follows the name of a secret."""
    lowered = values.lowered(text)
    position = 0
    while stem := _STEM.search(lowered, position):
        position = stem.end()
        setting = _setting_at(text, *stem.span())
        if setting and (secret := _judged(text, setting)):
            yield secret
            position = secret.end
    for found in _VALUE_FIRST.finditer(text):
        value = value_at(text, found.start("value"))
        if not value:
            continue
        name = found["name"]
        setting = _Setting(name, names.holds(name), value, is_assigned=True, is_literal=True)
        if secret := _judged(text, setting):
            yield secret


def _setting_at(text: str, stem: int, end: int) -> _Setting | None:
    """Return the name around this stem with its value, if it has one."""
    before = text[max(0, stem - _LOOK_BACK) : stem]
    backwards = _NAME_BACKWARDS.match(before[::-1])
    assert backwards
    start = stem - backwards.end("name")
    name = text[start:end]
    holds = names.holds(name, (backwards["word"] or "")[::-1])
    if holds is Holds.NOTHING or name.endswith("."):
        return None
    before = text[max(0, start - _LOOK_BACK) : start]

    pair = _PAIRS.match(text, end)
    if pair and _NAME_KEY.search(before):
        value = _value_after(text, pair.end())
        return value and _Setting(name, holds, value, is_assigned=True, is_literal=True)
    if gap := _FENCED.match(text, end):
        return _suggested(name, holds, before, gap)
    if sign := _ASSIGNS.match(text, end):
        return _assigned(name, holds, before, sign)
    if gap := _SUGGESTS.match(text, end):
        return _suggested(name, holds, before, gap)
    return None


def _assigned(name: str, holds: Holds, before: str, sign: re.Match[str]) -> _Setting | None:
    text = sign.string
    value = _value_after(text, sign.end())
    if not value or _is_a_label(name, sign[0], before):
        return None
    # By itself `pass` or `pwd` is a password only in a connection string or with a quoted value.
    if name.lower() in ("pass", "pwd") and (before.endswith(";") or value.quote):
        holds = Holds.PASSWORD
    # A word on the next line may be anything, unless `|` or `>` announces it.
    is_assigned = not text.startswith(("\r", "\n"), sign.end())
    return _Setting(name, holds, value, is_assigned, _is_literal(name, sign[0], text, value))


def _suggested(name: str, holds: Holds, before: str, gap: re.Match[str]) -> _Setting | None:
    text = gap.string
    value = value_at(text, gap.end())
    if not value:
        return None
    if value.text.startswith("-") and not values.is_noise(value.text.partition("=")[0]):
        return None  # The next option.
    is_option = name.startswith("-") and not gap[0].strip(" \t\r\n\\\"',")
    is_assigned = is_option or before.endswith(_DIRECTIVES)
    is_literal = is_assigned and not _MORE_WORDS.match(text, value.end)
    if is_option and not value.quote:
        # "Pass --password explicitly." is a sentence, and `--password swordfish -h db` is not.
        is_literal = is_literal and not text.startswith((".", ",", ")"), value.end)
    return _Setting(name, holds, value, is_assigned, is_literal)


def _is_a_label(name: str, sign: str, before: str) -> bool:
    """Return whether the name is a test's verdict, a file, an event, or part of an address."""
    if name.lower() == "pass" and name != "pass":
        return ":" in sign
    if name == "passwd" and before.endswith("/"):
        return True
    if sign == ":" and names.holds(name) is Holds.MAYBE_PASSWORD and len(values.words(name)) > 1:
        return True
    return sign == ":" and bool(re.search(r"(?:arn:\S*|://)$", before))


def _is_literal(name: str, sign: str, text: str, value: WrittenValue) -> bool:
    if value.quote in ('"', "'"):
        return True
    if name.isupper():
        return sign == "=" or not _MORE_WORDS.match(text, value.end)
    is_argument = text.startswith((",", ")"), value.end) or "_" in value.text
    return sign in ("=", ">") and not is_argument and not _MORE_WORDS.match(text, value.end)


def _value_after(text: str, position: int) -> WrittenValue | None:
    """Return the value here, or alone on the next line as YAML allows."""
    if next_line := _NEXT_LINE.match(text, position):
        position = next_line.end()
    return value_at(text, position)


def _judged(text: str, setting: _Setting) -> Secret | None:
    """Return the secret that the setting holds or may hold, or None."""
    value = setting.value
    if setting.holds is Holds.NOTHING or len(value.text) < values.SHORTEST_PASSWORD:
        return None
    if _stands_in(value):
        return None
    if setting.holds in (Holds.PASSWORD, Holds.MAYBE_PASSWORD):
        is_certain = _is_password(setting)
        is_prose = _MORE_WORDS.match(text, value.end) and not setting.name.startswith("-")
        is_suspect = setting.is_assigned and not is_prose
    elif values.is_type_name(value.text) and not setting.name.isupper():
        return None
    else:
        is_certain = _is_key(setting)
        is_setting = setting.name.isupper() or setting.name.startswith("-")
        is_named = setting.holds in (Holds.KEY, Holds.TOKEN)
        is_suspect = is_setting and is_named and setting.is_assigned
        if setting.holds is Holds.KEY and values.is_like_a_password(value.text):
            is_suspect = True
    if not is_certain and not is_suspect:
        return None
    return Secret(_KIND, value.start, end_of(text, value), is_certain)


def _stands_in(value: WrittenValue) -> bool:
    if values.is_placeholder(value.text) or values.is_location(value.text):
        return True
    if values.is_public(value.text):
        return True
    if value.quote not in ('"', "'") and values.is_code(value.text):
        return True
    is_foreign_prose = not value.text.isascii() and not re.search(r"[A-Za-z]\d", value.text)
    return is_foreign_prose or values.is_technical_term(value.text)


def _is_password(setting: _Setting) -> bool:
    value = setting.value.text
    if " " in value:
        is_phrase = bool(re.search(r"(?i)phrase|psk", setting.name)) or setting.name.isupper()
        is_sentence = not value.islower() and not any(map(values.is_like_a_password, value.split()))
        is_whole = setting.holds is Holds.PASSWORD and setting.is_assigned and setting.is_literal
        return is_phrase and is_whole and not is_sentence
    if values.names_a_secret(value):
        return False
    if values.is_like_a_password(value):
        return True
    if setting.holds is Holds.MAYBE_PASSWORD or not setting.is_assigned:
        return False
    if setting.is_literal:
        return True
    has_number = bool(re.search(r"\d\d|[-_]\d$", value))
    return has_number or not values.is_name(value)


def _is_key(setting: _Setting) -> bool:
    value = setting.value.text
    holds = setting.holds
    is_variable = setting.name.isupper() and setting.is_assigned
    if " " in value:
        return False
    if values.is_uuid(value):
        return holds is Holds.KEY or (is_variable and holds is Holds.TOKEN)
    if values.is_hexadecimal(value) and not _is_hexadecimal_key(setting):
        return False
    if holds in (Holds.MAYBE_KEY, Holds.ANY_KEY):
        is_composite = values.is_composite(value) and not is_variable
        return values.is_random(value, values.SHORTEST_UNNAMED_KEY) and not is_composite
    if not setting.is_assigned:
        return values.is_random(value, values.SHORTEST_UNNAMED_KEY)
    if values.is_random(value):
        return True
    if len(value) < values.SHORTEST_KEY:
        return False
    if not values.is_name(value):
        return values.is_like_a_password(value)
    # Somebody chose it, as `supersecret123`. After a mere `token:` that is more often a name.
    is_chosen = bool(_CHOSEN_KEY.fullmatch(value))
    return is_chosen and (holds is Holds.KEY or is_variable)


def _is_hexadecimal_key(setting: _Setting) -> bool:
    """Return whether hexadecimal digits are a key here, rather than a hash or a fingerprint."""
    value = setting.value.text
    is_gpg_id = value.isupper() and len(value) in (16, 40)
    if is_gpg_id and re.search(r"(?i)sign|^key$", setting.name):
        return False
    if setting.holds is Holds.ANY_KEY:
        return setting.name.isupper() and setting.is_assigned
    is_commit = len(value) == 40 and setting.name == "token" and setting.holds is Holds.TOKEN
    return setting.is_literal or not is_commit
