"""The contents of files that exist to hold credentials: keys, netrc, pgpass and Secrets."""

import binascii
import re
from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.model.secrets import values
from teamlore.model.secrets.secret import Secret

_PRIVATE_KEY_KIND = Message("a private key")
_LOGIN_KIND = Message("a password in a login file")

# What a quotation, a comment, a diff or a string literal puts between two lines.
_BETWEEN_LINES = r"""(?:[\s>\#*"',+]|-(?!--)|//(?= )|\\+[nr]?)"""
_PRIVATE_KEY = re.compile(
    rf"""(?x)
    (?: BEGIN [A-Z0-9\ ]{{1,30}} PRIVATE\ KEY (?:\ BLOCK)? \ ?-{{4,5}} | Private-Lines:\ \d+ )
    (?: {_BETWEEN_LINES} | [A-Z][\w-]{{1,20}}:\ [^\n]{{0,80}}\n ){{0,200}}+
    (?P<value>
        [A-Za-z0-9+/=]{{16,}}+
        (?: {_BETWEEN_LINES}{{1,200}}+ [A-Za-z0-9+/=]{{16,}}+ )*+
        (?: (?: {_BETWEEN_LINES}{{1,200}}+ [A-Za-z0-9+/=]{{1,15}}+ ){{1,2}}
            (?= {_BETWEEN_LINES}{{0,200}}+ -{{4,6}}\ ?END ) )?
    )
    """
)
# `-----BEGIN` in base 64, as a kubeconfig holds it.
_ENCODED_PEM = re.compile(r"LS0tLS1CRUdJTi[A-Za-z0-9+/=]{60,}")
_NETRC = re.compile(
    r"""(?x)
    (?: machine \s+ (?P<host>[\w.:-]{1,200}+) | default )
    (?P<login> (?: [\s>+-]{1,80}+ (?:login|account|port) [ \t]+ \S{1,200}+ ){0,3} )
    [\s>+-]{1,80}+ password \s{1,80}+ (?P<value> "[^"\n]{1,200}" | [^\s`"]+ )
    """
)
_JOINING_WORDS = ("and", "or", "with", "without", "by", "via", "using", "a", "the", "/")
_PGPASS = re.compile(
    r"""(?x)
    : (?:[56]\d{3}|\*) : [A-Za-z_*][\w-]{0,62}+ : [A-Za-z_*][\w.-]{0,62}+  # port, database, user
    : (?P<value> [^\s:`"']{4,}+ ) (?!:)
    """
)
_DOCUMENT_END = re.compile(r"(?m)^[ \t+>]*(?:---|```.*|~~~.*)$")
_KIND_SECRET = re.compile(r"""(?m)kind: ["']?Secret["']?[ \t\r]*$""")
_DATA = re.compile(r"(?m)^(?P<indent>[ \t+>]*+)(?:data|stringData):(?:\r?\n(?P=indent)[ \t].*)+")
_ENTRY = re.compile(r""": ["']?(?P<value>[A-Za-z0-9+/]{8,}+={0,2}+)(?![^\s"'])""")


def find(text: str) -> Iterator[Secret]:
    """Yield each credential in the form of such a file."""
    yield from _private_keys(text)
    yield from _logins(text)
    if _KIND_SECRET.search(text):
        yield from _kubernetes_secrets(text)


def _private_keys(text: str) -> Iterator[Secret]:
    for found in _PRIVATE_KEY.finditer(text):
        first_line = found["value"].split()[0]
        if not values.is_made_up(first_line):
            yield Secret(_PRIVATE_KEY_KIND, *found.span("value"))
    for found in _ENCODED_PEM.finditer(text):
        if b"PRIVATE KEY" in binascii.a2b_base64(found[0][:60].replace("=", "A")):
            yield Secret(_PRIVATE_KEY_KIND, *found.span())


def _logins(text: str) -> Iterator[Secret]:
    for found in _NETRC.finditer(text):
        password = found["value"][: values.JUDGED_CHARACTERS].strip("\"'")
        if values.is_placeholder(password):
            continue
        # These are ordinary words too, as in "the default login and password are printed".
        has_host = "." in (found["host"] or "").strip(".")
        has_lines = "\n" in found["login"]
        has_user = found["login"] and found["login"].split()[-1] not in _JOINING_WORDS
        is_unmistakable = has_user and (found["host"] or values.is_like_a_password(password))
        if has_host or has_lines or is_unmistakable:
            yield Secret(_LOGIN_KIND, *found.span("value"))
    for found in _PGPASS.finditer(text):
        password = found["value"][: values.JUDGED_CHARACTERS]
        ends_an_address = re.fullmatch(r"[0-9a-fA-F]{4}\W*|[0-9a-fA-F]{4}/\d+", password)
        if not ends_an_address and not values.is_placeholder(password):
            yield Secret(_LOGIN_KIND, *found.span("value"))


def _kubernetes_secrets(text: str) -> Iterator[Secret]:
    """Yield the encoded values of each Secret, whatever their names."""
    start = 0
    for end in (*(found.start() for found in _DOCUMENT_END.finditer(text)), len(text)):
        if _KIND_SECRET.search(text, start, end):
            for data in _DATA.finditer(text, start, end):
                yield from _entries(text, *data.span())
        start = end


def _entries(text: str, start: int, end: int) -> Iterator[Secret]:
    for found in _ENTRY.finditer(text, start, end):
        value = found["value"][: values.JUDGED_CHARACTERS]
        is_encoded = value.endswith("=") or values.is_random(value, values.SHORTEST_PASSWORD)
        if is_encoded and not values.is_placeholder(value):
            yield Secret(Message("a Kubernetes secret"), *found.span("value"))
