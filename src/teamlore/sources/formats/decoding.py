"""Turns a source's bytes into text.

Unlike a record, a source is never written back, so a legacy code page may be guessed.
"""

from typing import NamedTuple

from teamlore.system.text import with_lf

# Among several code pages for one script, the detector often picks wrongly for a short text.
# So each script has only the one in which Windows saves it.
_ENCODINGS = [
    "ascii",
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "cp1252",  # Western European
    "cp1251",  # Cyrillic
    "cp1253",  # Greek
    "cp1255",  # Hebrew
    "cp1256",  # Arabic
    "cp932",  # Japanese
    "cp949",  # Korean
    "gb18030",  # Simplified Chinese
    "cp950",  # Traditional Chinese
]


class Decoded(NamedTuple):
    """This is a source's text, with LF line ends. `is_unicode` is false for a legacy code page."""

    text: str
    is_unicode: bool


def decode(data: bytes) -> Decoded | None:
    """Return the text in these bytes, or None if they are binary data."""
    import charset_normalizer

    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None or "\0" in str(match):
        return None
    return Decoded(with_lf(str(match)), is_unicode=match.encoding.startswith("utf"))
