"""Finds and defuses characters that hide text or drive a terminal."""

import re

# It is compiled when it is first used, which the hook seldom does.
_HIDDEN = (
    "["
    "\x00-\x08\x0b-\x1f\x7f-\x9f"  # Control characters, but for tab and newline.
    "\xad\u034f\u180e\u200b\u2060-\u206f\ufeff"  # Characters of no width.
    "\u115f\u1160\u17b4\u17b5\u3164\uffa0"  # Blank letters of Hangul and Khmer.
    "\u2028-\u202e"  # Line separators, and overrides of the direction.
    "\ud800-\udfff"  # Lone surrogates.
    "\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e01ef"  # Annotations, formats and tags.
    "]"
    # Joiners and direction marks are ordinary in emoji, Persian and Indic text, so they count only
    # after ASCII or in a run.
    "|(?<![^\x00-\x7f])[\u061c\u200c-\u200f]+|[\u061c\u200c-\u200f]{3,}"
    # One variation selector styles an emoji or a keycap. A run of them hides bytes, and so does
    # one after a letter.
    "|[\ufe00-\ufe0f]{2,}|(?<=[A-Za-z .,])[\ufe00-\ufe0f]"
)


def hidden_in(text: str) -> list[str]:
    """Return the code points, as `U+200B`, that a reader of the text would not see."""
    characters = "".join(re.findall(_HIDDEN, text))
    return sorted({f"U+{ord(character):04X}" for character in characters})


def escaped(text: str) -> str:
    """Return the text with hidden characters spelled out. Newlines and tabs stay."""
    plain = text.replace("…", "")
    if plain.isascii() and plain.isprintable():
        return text
    return re.sub(_HIDDEN, lambda hidden: hidden[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """Return the text with hidden characters and newlines spelled out, and tabs as spaces."""
    return escaped(text).replace("\n", "\\n").replace("\t", " ")


def without_hidden(text: str) -> str:
    return re.sub(_HIDDEN, "", text)
