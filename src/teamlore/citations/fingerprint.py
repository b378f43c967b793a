"""The committed fingerprint: `1:` and fixed-width hexadecimal fields. docs/citations.md explains each.

Records in other people's repositories hold these. A change to the fields, or to what becomes a token,
needs a new algorithm number.
"""

import hashlib
from typing import NamedTuple

from teamlore.model.citation import Citation
from teamlore.system.text import decode_loosely

ALGORITHM = "1"
_COMMON = {"code": 10, "seal": 8, "sketch": 12}
_WIDTHS = {
    "file": _COMMON | {"needle": 6},
    "symbol": _COMMON | {"copies": 1},
    "lines": _COMMON
    | {
        "needle": 6,
        "copies": 1,
        "as_words": 1,
        "above": 1,
        "below": 1,
        "length": 6,
        "head": 3,
        "before": 5,
        "after": 5,
    },
}


class Fingerprint(NamedTuple):
    code: int
    seal: int = 0
    sketch: int = 0
    needle: int = 0
    copies: int = 1
    as_words: int = 0
    above: int = 0
    below: int = 0
    length: int = 0
    head: int = 0
    before: int = 0
    after: int = 0


def is_known(citation: Citation) -> bool:
    return citation.fingerprint.partition(":")[0] == ALGORITHM


def read(citation: Citation) -> Fingerprint | None:
    """None for a fingerprint that is absent, damaged, or of another algorithm."""
    digits, widths = citation.fingerprint.partition(":")[2], _widths(citation)
    if (
        not is_known(citation)
        or len(digits) != sum(widths.values())
        or digits.strip("0123456789abcdef")
    ):
        return None
    fields, number = {}, int(digits, 16)
    for name, width in reversed(widths.items()):
        number, fields[name] = divmod(number, 16**width)
    return Fingerprint(**fields)


def written(citation: Citation, fields: Fingerprint, content: str) -> Citation:
    fields = fields._replace(seal=seal(citation, fields.code, content))
    digits = "".join(
        f"{min(getattr(fields, name), 16**width - 1):0{width}x}"
        for name, width in _widths(citation).items()
    )
    return citation._replace(fingerprint=f"{ALGORITHM}:{digits}")


def seal(citation: Citation, code: int, content: str) -> int:
    """Stays the same while the whole file does, so that the usual check needs no parser."""
    return hashed([citation.symbol, citation.lines, str(code), content], _COMMON["seal"])


def content_hash(data: bytes) -> str:
    if b"\r" in data or not data[:2].isascii() or b"\0" in data[:2]:
        text = decode_loosely(data)
        data = data if "\0" in text else text.encode()
    return hashlib.sha256(data).hexdigest()[:32]


def hashed(texts: list[str], digits: int = _COMMON["code"]) -> int:
    return int(hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:digits], 16)


def _widths(citation: Citation) -> dict[str, int]:
    return _WIDTHS["symbol" if citation.symbol else "lines" if citation.lines else "file"]
