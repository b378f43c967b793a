"""Passwords as people note them down and as logs announce them."""

import re
from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.model.secrets import values
from teamlore.model.secrets.secret import Secret

_KIND = Message("a password in a note or a log")

# Both patterns read the text in lower case.
_LOGIN = re.compile(
    r"""(?x)
    (?: creds | credentials? | logins? | account | /[ ]?pass(?:word)? | log[ ]in | sign[ ]in )
    (?: (?:[ ][\w()-]{1,30}+){0,4} \**:\** (?:[ ]{0,8}+\r?\n[ >*+-]{0,8}+)?
      | (?:[ ][\w-]{1,30}+){0,3}? [ ](?:are|is|with|as|=)[ ]
    )
    [ ]{0,8}+ `? (?P<user> [\w.@+-]{1,80}+ ) `? (?P<separator> [ ]/[ ] | [/:] )
    `? (?P<value> [^\s`"]{6,200}+ )
    """
)
_USUAL_USER = re.compile(r"admin(?:istrator)?|root|user|test|guest|demo|.+@.+")
_ANNOUNCEMENT = re.compile(
    r"""(?x)
    (?: password [ ] (?: is | was | has[ ]been ) [ ] (?: generated | created | set | reset )
        (?: [ ]for (?:[ ][^\s:]{1,80}+){1,3}? )? (?: : | [ ]to:? ) [ ]{1,8}+
      | following [ ] password [^\n:]{0,60}+ : \s{1,80}+
    )
    (?P<value> \S{6,200}+ )
    """
)
_CLOSED_BRACKET = re.compile(r"<.*>$|\(.*\)$|\[.*\]$|\$?\{.*\}$|\$\(")


def find(text: str) -> Iterator[Secret]:
    """Yield each password that follows a user's name or the news that it was made."""
    lowered = values.lowered(text)
    for found in _LOGIN.finditer(lowered):
        start, end = found.span("value")
        value = text[start:end].rstrip(".,;:)*'|")
        if not values.is_like_a_password(value) or values.is_about_a_secret(value):
            continue
        # Without the spaces, `team/vault2026` is more often a path than a login.
        is_spaced = " " in found["separator"]
        is_a_path = values.is_name(value) or "/" in value
        if is_spaced or _USUAL_USER.fullmatch(found["user"]) or not is_a_path:
            yield Secret(_KIND, start, start + len(value))
    if "password" not in lowered:
        return
    for found in _ANNOUNCEMENT.finditer(lowered):
        start, end = found.span("value")
        if _is_announced_password(text[start:end]):
            yield Secret(_KIND, start, end)


def _is_announced_password(value: str) -> bool:
    value = value.strip("`\"'.,")
    # A generated password may hold any mark, so a bracket makes a placeholder only if it closes.
    if not _CLOSED_BRACKET.match(value):
        value = re.sub(r"[<(\[{]", "!", value)
    return values.is_like_a_password(value) and not values.is_about_a_secret(value)
