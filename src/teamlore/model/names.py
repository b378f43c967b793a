"""Types, slugs, and file names that every teammate's system can check out."""

import hashlib
import re
import unicodedata

from teamlore.model import limits
from teamlore.model.messages import Message

TYPES = ("decision", "bug", "pattern", "todo", "convention", "security", "person", "fact")
_FILLERS = (
    "a about an and any are as at be by for from has have how in is it its not of on or our that"
    " the this to use was we what when who why with you your"
)
# English words that say nothing about a subject.
FILLERS = frozenset(_FILLERS.split())
_PLURALS = {f"{name}s": name for name in TYPES} | {"people": "person", "securities": "security"}

_WINDOWS_DEVICE = re.compile(
    r"(?i)(con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³]) *(\..*)?"
)
_NOT_ON_WINDOWS = r'[<>:"\\|?*\x00-\x1f]'
# File systems allow a name of 255 bytes, and this stays under that.
_LONGEST_NAME_BYTES = 240
_SLUG_HASH_CHARACTERS = 6
_HASH_CHARACTERS = 16
# Unicode's categories for accents and for the vowel signs of Indic scripts.
_COMBINING_MARKS = ("Mn", "Mc")
_OBSERVATION_LINE = r"(?m)^(?:[-*] )?\[\d{4}-\d\d-\d\d\] \[[^\]\n]+\]: .*"


def singular(type_name: str) -> str:
    """Return the type's name in lower case, and in the singular if it is a built-in type."""
    name = _single_spaced(type_name.lower())
    return _PLURALS.get(name, name)


def slug(title: str, spare: int = 0) -> str:
    """Return the title as a file's name. `spare` characters are left free for a prefix.

    A slug that loses any of the title ends in its hash, so different titles never share a file.
    """
    title = unicodedata.normalize("NFC", _single_spaced(title))
    without_signs = "".join(_letter_or_space(character) for character in title)
    words = "-".join(without_signs.lower().split())
    longest = limits.SLUG_CHARACTERS - min(spare, limits.SLUG_CHARACTERS // 2)
    if without_signs == title and len(words) <= longest:
        return words
    ending = "-" + short_hash(title)[:_SLUG_HASH_CHARACTERS]
    start = _shortened(words, longest - len(ending))
    return (start + ending).lstrip("-")


def _letter_or_space(character: str) -> str:
    if character.isalnum() or unicodedata.category(character) in _COMBINING_MARKS:
        return character
    return " "


def _shortened(words: str, longest: int) -> str:
    """Cut hyphenated words after a whole word, unless that would waste half of the room."""
    if len(words) <= longest:
        return words
    whole_words = words[: longest + 1].rpartition("-")[0]
    if len(whole_words) > longest // 2:
        return whole_words
    return words[:longest].rstrip("-")


def folder_for(type_name: str) -> str:
    """Return the name of the folder for the records of a type."""
    name = slug(re.sub(r"[-_]", " ", type_name))
    if _WINDOWS_DEVICE.fullmatch(name):
        return f"{name}-records"
    return name


def unportable(path: str) -> str | None:
    """Return why a relative path would break a checkout on some system, or None."""
    for part in path.split("/"):
        if part in ("", ".", ".."):
            return Message("it is absolute or has an empty, `.` or `..` part")
        if _WINDOWS_DEVICE.fullmatch(part):
            return Message("`{name}` is a device name on Windows", name=part)
        if sign := re.search(_NOT_ON_WINDOWS, part):
            return Message("Windows does not allow {sign} in a name", sign=repr(sign[0]))
        if part.endswith((" ", ".")):
            return Message("Windows drops a final dot or space")
        if len(part.encode(errors="replace")) > _LONGEST_NAME_BYTES:
            return Message("a part of it is over {limit} bytes", limit=_LONGEST_NAME_BYTES)
    return None


def folded(text: str) -> str:
    """Return the form in which two names are the same file on macOS or Windows."""
    return unicodedata.normalize("NFC", text).casefold()


def short_hash(*parts: str) -> str:
    data = "\0".join(parts).encode(errors="surrogatepass")
    return hashlib.sha256(data).hexdigest()[:_HASH_CHARACTERS]


def text_key(title: str, body: str) -> str:
    """Return a hash that ignores case, spacing, observations, and the title as a heading."""
    if "] [" in body:  # This is far quicker than the pattern, and most bodies fail it.
        body = re.sub(_OBSERVATION_LINE, "", body)
    title = _single_spaced(folded(title))
    body = _single_spaced(folded(body))
    return short_hash(title.rstrip("."), body.removeprefix(f"# {title}").strip())


def _single_spaced(text: str) -> str:
    return " ".join(text.split())
