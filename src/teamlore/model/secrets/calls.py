"""Passwords and keys that a function takes by position."""

import re
from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.model.secrets import values
from teamlore.model.secrets.secret import Secret

_KIND = Message("a password or key in a call")
# The longest name that a rule needs fits in this much of what stands before the bracket.
_LOOK_BACK = 40

# The end of a function's name, and how many arguments come before the secret.
# Even a plain word is the secret in these.
_CERTAIN_CALLS = (
    (r"(?:basic|digest|ntlm|proxy)_?auth(?:entication)?|auth[\"']? ?[=:] ?", 1),
    (r"(?:network|plain|password|basic|basicaws)_?credentials?|credentials\.basic", 1),
    (r"\.login|passwordauthentication(?:token)?|userpassword|simple_bind(?:_s)?", 1),
    (r"jwt\.(?:sign|verify|encode|decode)|createhmac", 1),
    (r"getconnection|plainauth|mysqli?(?:_connect)?|new pdo|clientsecretcredential", 2),
    (r"hmac(?:256|384|512)|hmac\.new|fernet|signedstring|setsigningkey", 0),
)
# These names have other uses too, so the value must look like a password.
_LIKELY_CALLS = ((r"log_?in|sign_?in|auth|authenticate|credentials?|emailandpassword", 1),)
_CALLS = [
    *((re.compile(rf"(?i:{name})$"), place, True) for name, place in _CERTAIN_CALLS),
    *((re.compile(rf"(?i:{name})$"), place, False) for name, place in _LIKELY_CALLS),
]
# Every such name has one of these in it, which is far quicker to seek than each name.
_STEM = re.compile(
    r"(?:auth|cred|log_?in|sign|password|_bind|jwt\.|hmac|getconn|mysql|pdo|fernet)"
    r"""[\w.]{0,30}+(?:["']? ?[=:] ?)?\("""
)

_STRING = r"""(?:"(?:\\.|[^"\\\n]){0,200}+"|'(?:\\.|[^'\\\n]){0,200}+')"""
_PLAIN = r"""[^"'()\[\]{}]"""
_INNER = rf"[(\[{{](?:{_STRING}|{_PLAIN}){{0,100}}+[)\]}}]"
_BRACKETS = rf"[(\[{{](?:{_STRING}|{_PLAIN}|{_INNER}){{0,200}}+[)\]}}]"
_ARGUMENT = re.compile(rf"(?:{_STRING}|{_BRACKETS}|(?!,){_PLAIN}){{1,100}}+,")
# The arguments before a secret fit in this much, which bounds the work at one call.
_LONGEST_ARGUMENTS = 500
_LITERAL = re.compile(
    r"""(?x) [\s+>]{0,80}+ (?: \[\]byte\( | [bru@] )?
    (?P<quote>["'`]) (?P<value> (?:\\.|(?!(?P=quote))[^\n\\]){1,2000}+ ) (?P=quote)
    """
)


def find(text: str) -> Iterator[Secret]:
    """Yield each string that stands where a known function takes its secret."""
    for stem in _STEM.finditer(values.lowered(text)):
        bracket = stem.end() - 1
        for name, place, takes_any_word in _CALLS:
            if not name.search(text, max(0, bracket - _LOOK_BACK), bracket):
                continue
            literal = _literal_at(text, stem.end(), place)
            if literal and (secret := _judged(literal, takes_any_word)):
                yield secret
            break


def _literal_at(text: str, position: int, place: int) -> re.Match[str] | None:
    """Return the argument that has `place` others before it, if it is a string."""
    end = position + _LONGEST_ARGUMENTS
    for _ in range(place):
        argument = _ARGUMENT.match(text, position, end)
        if not argument:
            return None
        position = argument.end()
    return _LITERAL.match(text, position)


def _judged(literal: re.Match[str], takes_any_word: bool) -> Secret | None:
    value = literal["value"][: values.JUDGED_CHARACTERS]
    if values.is_placeholder(value):
        return None
    if values.is_about_a_secret(value):
        is_certain = False
    elif takes_any_word and " " not in value:
        is_certain = len(value) >= values.SHORTEST_PASSWORD or bool(re.search(r"\w\d", value))
    else:
        is_certain = values.is_like_a_password(value)
    if not is_certain and not takes_any_word:
        return None
    return Secret(_KIND, *literal.span("value"), is_certain)
