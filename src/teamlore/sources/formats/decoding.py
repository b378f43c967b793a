"""Turns a source's bytes into text.

Unlike a record, a source is never written back, so a legacy code page may be guessed.
"""

import logging
from typing import NamedTuple

from teamlore.system.text import with_lf

# It would print a warning about binary data, which is refused with a message of its own.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class Decoded(NamedTuple):
    """This is a source's text, with LF line ends. `is_unicode` is false for a legacy code page."""

    text: str
    is_unicode: bool


def decode(data: bytes, expected: str = "utf-8") -> Decoded:
    """Return the text in these bytes.

    The library goes by a byte order mark, then the expected encoding, then what an HTML page
    declares. Only if none of those fits does it guess.
    """
    from bs4 import UnicodeDammit

    result = UnicodeDammit(data, user_encodings=[expected], is_html=True)
    encoding = result.original_encoding or expected
    return Decoded(with_lf(result.unicode_markup or ""), is_unicode=encoding.startswith("utf"))
