"""The committed fingerprint: `1:` and fixed-width hexadecimal fields. See docs/citations.md.

Records in other people's repositories hold these. A change to the fields, or to what becomes a
token, needs a new algorithm number.
"""

import hashlib
import re
from typing import NamedTuple

from teamlore.model.citation import Citation
from teamlore.system.text import decode_loosely

ALGORITHM = "1"
CODE_DIGITS = 10
SEAL_DIGITS = 8
HEAD_DIGITS = 3
NEIGHBOUR_DIGITS = 5

# The fields that each form of citation stores, in order, with their numbers of digits.
_COMMON_WIDTHS = {"code": CODE_DIGITS, "seal": SEAL_DIGITS, "sketch": 12}
_FILE_WIDTHS = {**_COMMON_WIDTHS, "needle": 6}
_SYMBOL_WIDTHS = {**_COMMON_WIDTHS, "copies": 1}
_RANGE_WIDTHS = {
    **_COMMON_WIDTHS,
    "needle": 6,
    "copies": 1,
    "as_words": 1,
    "above": 1,
    "below": 1,
    "length": 6,
    "head": HEAD_DIGITS,
    "before": NEIGHBOUR_DIGITS,
    "after": NEIGHBOUR_DIGITS,
}
_HEXADECIMAL = re.compile(r"[0-9a-f]+")


class Fingerprint(NamedTuple):
    """What a record remembers of the cited code. Only ranges use the fields from `as_words` on."""

    code: int  # A hash of the tokens.
    seal: int = 0  # A hash of the whole file.
    sketch: int = 0  # Recognises the code after an edit. See `sketches`.
    needle: int = 0  # Stands for its longest word. See `sketches`.
    copies: int = 1  # How many times the file had exactly this code.
    as_words: int = 0  # 1 if the lines hold nothing but comments.
    above: int = 0  # The blank or comment lines at the start.
    below: int = 0  # The blank or comment lines at the end.
    length: int = 0  # The number of tokens.
    head: int = 0  # A hash of the first tokens.
    before: int = 0  # A hash of the tokens just before the range.
    after: int = 0  # A hash of the tokens just after it.


class Baseline(NamedTuple):
    """A citation with the fingerprint to compare the code with, or else why there is none.

    A citation that is newer than any commit has neither a fingerprint nor a reason.
    """

    citation: Citation
    why_no_fingerprint: str = ""


def has_our_algorithm(citation: Citation) -> bool:
    return citation.fingerprint.partition(":")[0] == ALGORITHM


def read(citation: Citation) -> Fingerprint | None:
    """Return the fields, or None if the fingerprint is absent, damaged or of another algorithm."""
    if not has_our_algorithm(citation):
        return None
    digits = citation.fingerprint.partition(":")[2]
    widths = _widths(citation)
    if len(digits) != sum(widths.values()) or not _HEXADECIMAL.fullmatch(digits):
        return None
    fields = {}
    start = 0
    for name, width in widths.items():
        fields[name] = int(digits[start : start + width], 16)
        start += width
    return Fingerprint(**fields)


def attach(citation: Citation, fields: Fingerprint, file_hash: str) -> Citation:
    """Return the citation with these fields as its fingerprint, sealed to the file's content."""
    fields = fields._replace(seal=_seal(citation, fields.code, file_hash))
    digits = ""
    for name, width in _widths(citation).items():
        largest = 16**width - 1
        value = min(getattr(fields, name), largest)
        digits += f"{value:0{width}x}"
    return citation._replace(fingerprint=f"{ALGORITHM}:{digits}")


def is_same_file(citation: Citation, fields: Fingerprint, file_hash: str) -> bool:
    """Say whether the whole file is as it was cited. This usual check needs no parser."""
    return _seal(citation, fields.code, file_hash) == fields.seal


def content_hash(data: bytes) -> str:
    """Hash a file's content. The line ends and the byte order mark of a text do not count."""
    opening = data[:2]
    may_need_decoding = b"\r" in data or not opening.isascii() or b"\0" in opening
    if may_need_decoding:
        text = decode_loosely(data)
        is_binary = "\0" in text
        if not is_binary:
            data = text.encode()
    return hashlib.sha256(data).hexdigest()[:32]


def hash_texts(texts: list[str], digits: int = CODE_DIGITS) -> int:
    """Hash a list of texts to a number of this many hexadecimal digits."""
    data = "\0".join(texts).encode(errors="replace")
    return int(hashlib.sha256(data).hexdigest()[:digits], 16)


def _seal(citation: Citation, code_hash: int, file_hash: str) -> int:
    return hash_texts([citation.symbol, citation.lines, str(code_hash), file_hash], SEAL_DIGITS)


def _widths(citation: Citation) -> dict[str, int]:
    if citation.symbol:
        return _SYMBOL_WIDTHS
    if citation.lines:
        return _RANGE_WIDTHS
    return _FILE_WIDTHS
