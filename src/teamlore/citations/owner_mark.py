"""The `owner` of a range citation: a hash of what its lines belonged to. See docs/citations.md.

It starts with a checksum of the fingerprint. An earlier release renews a fingerprint and leaves
this key as it is, and the checksum shows that the key no longer counts.
"""

import re

from teamlore.citations.fingerprint import hash_texts
from teamlore.citations.owners import Owner
from teamlore.model.citation import Citation

_CHECKSUM_DIGITS = 4
_OWNER_DIGITS = 6


def attach(cited: Citation, owner: Owner) -> Citation:
    """Return a citation that already has its fingerprint, with the mark of this owner."""
    return cited._replace(owner=_opening(cited) + hash_of(owner))


def read(cited: Citation) -> str | None:
    """Return the owner's hash, or None if the citation has none that goes with its fingerprint."""
    mark = re.fullmatch(rf"{_opening(cited)}([0-9a-f]{{{_OWNER_DIGITS}}})", cited.owner)
    if mark is None:
        return None
    return mark[1]


def hash_of(owner: Owner) -> str:
    return _hexadecimal(list(owner), _OWNER_DIGITS)


def _opening(cited: Citation) -> str:
    return f"1:{_hexadecimal([cited.fingerprint], _CHECKSUM_DIGITS)}"


def _hexadecimal(texts: list[str], digits: int) -> str:
    return f"{hash_texts(texts, digits):0{digits}x}"
