"""Passwords in a database's address that has no scheme, and so is no URL."""

import re
from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.model.secrets import values
from teamlore.model.secrets.secret import Secret

_KIND = Message("a password in a connection string")
# A user and a password fit in this much of what stands before the `@`.
_LOOK_BACK = 200

_USER = r"(?<![\w.-])[\w.-]++"
_COLON_LOGIN = re.compile(rf"""{_USER}:(?!//)(?P<value>[^\s"'`]++)$""")
_COLON_LOGIN_WITH_DIGIT = re.compile(rf"""{_USER}:(?!//)(?=\S*\d)(?P<value>[^\s"'`]++)$""")
_SLASH_LOGIN = re.compile(rf"""(?<!/){_USER}/"?(?P<value>[^\s"'`/]++)"?$""")
# What follows the `@`, and the login that stands before it.
_ADDRESSES = (
    # Go's MySQL driver.
    (re.compile(r"@(?:tcp[46]?|unix|cloudsql)\("), _COLON_LOGIN),
    # The same with the default address. A word before `@/` may be code, so it needs a digit.
    (re.compile(r"@/\w"), _COLON_LOGIN_WITH_DIGIT),
    # A URL that has lost its scheme.
    (re.compile(r"@[\w.-]{1,200}+:\d{4,5}/\w"), _COLON_LOGIN),
    # Oracle's short form, and its descriptor.
    (re.compile(r"@(?://\w|[\w.-]{1,200}+:\d{4,5}[/:]\w|\((?i:description))"), _SLASH_LOGIN),
)
_ORACLE_JDBC = re.compile(r"""jdbc:oracle:\w{3,4}:[\w$#]{1,80}+/"?(?P<value>[^\s"]{1,200})"?@""")


def find(text: str) -> Iterator[Secret]:
    """Yield each password before the address of a database."""
    for jdbc in _ORACLE_JDBC.finditer(text):
        if _is_password(jdbc["value"]):
            yield Secret(_KIND, *jdbc.span("value"))
    for address, login in _ADDRESSES:
        previous_end = 0
        for at in address.finditer(text):
            start = max(previous_end, at.start() - _LOOK_BACK)
            previous_end = at.end()
            found = login.search(text, start, at.start())
            # A login in a URL is left to `web`, which knows it from a path.
            if found and "://" not in found["value"] and _is_password(found["value"]):
                yield Secret(_KIND, *found.span("value"))


def _is_password(value: str) -> bool:
    last_part = value.rpartition(":")[2]
    if values.is_placeholder(value) or values.is_placeholder(last_part):
        return False
    return not values.is_location(value) and not values.names_a_secret(value)
