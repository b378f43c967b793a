"""Characters that hide text or drive a terminal."""

import re

# Joiners and direction marks are ordinary in emoji, Persian and Indic text, so they count only beside ASCII.
_HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u115f\u1160\u180e\u200b\u2028-\u202e\u2060-\u206f\u3164\ud800-\udfff"
    "\u17b4\u17b5\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e01ef]"
    "|(?<![^\x00-\x7f])[\u061c\u200c-\u200f]+|[\u061c\u200c-\u200f]{3,}"
    # One variation selector styles an emoji or a keycap. A run of them, or one after a letter, hides bytes.
    "|[\ufe00-\ufe0f]{2,}|(?<=[A-Za-z .,])[\ufe00-\ufe0f]"
)


def hidden_in(text: str) -> list[str]:
    """The code points, as `U+200B`, that a reader of the text would not see."""
    return sorted({f"U+{ord(c):04X}" for run in _HIDDEN.findall(text) for c in run})


def escaped(text: str) -> str:
    """The text with such characters spelled out. Newlines and tabs stay."""
    return _HIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return escaped(text).replace("\n", "\\n").replace("\t", " ")


def without_hidden(text: str) -> str:
    return _HIDDEN.sub("", text)
