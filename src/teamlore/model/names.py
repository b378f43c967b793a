"""Types, slugs, and file names that every teammate's system can check out."""

import hashlib
import re
import unicodedata

from teamlore.model import limits

TYPES = ("decision", "bug", "pattern", "todo", "convention", "security", "person", "fact")
_FILLERS = (
    "a about an and any are as at be by for from has have how in is it its not of on or our that the this to use was we"
    " what when who why with you your"
)
FILLERS = frozenset(_FILLERS.split())
_PLURALS = {f"{name}s": name for name in TYPES} | {"people": "person", "securities": "security"}
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³]) *(\..*)?")
_HASH_CHARACTERS = 6


def singular(type_name: str) -> str:
    name = " ".join(type_name.lower().split())
    return _PLURALS.get(name, name)


def slug(title: str, spare: int = 0) -> str:
    """A slug that loses any of the title ends in its hash, so different titles never share a file.

    `spare` leaves room for a prefix.
    """
    title = unicodedata.normalize("NFC", " ".join(title.split()))
    kept = "".join(
        c if c.isalnum() or unicodedata.category(c) in ("Mn", "Mc") else " " for c in title
    )
    words = "-".join(kept.lower().split())
    longest = limits.SLUG_CHARACTERS - min(spare, limits.SLUG_CHARACTERS // 2)
    if kept == title and len(words) <= longest:
        return words
    room = longest - _HASH_CHARACTERS - 1
    if len(words) > room:
        whole_words = words[: room + 1].rpartition("-")[0]
        words = whole_words if len(whole_words) > room // 2 else words[:room].rstrip("-")
    return f"{words}-{short_hash(title)[:_HASH_CHARACTERS]}".lstrip("-")


def folder_for(type_name: str) -> str:
    name = slug(re.sub(r"[-_]", " ", type_name))
    return f"{name}-records" if _DEVICE.fullmatch(name) else name


def unportable(path: str) -> str | None:
    """Why a relative path would break a checkout on some system, or None."""
    for part in path.split("/"):
        if part in ("", ".", ".."):
            return "it is absolute or has an empty, `.` or `..` part"
        if _DEVICE.fullmatch(part):
            return f"`{part}` is a device name on Windows"
        if found := re.search(r'[<>:"\\|?*\x00-\x1f]', part):
            return f"Windows does not allow {found[0]!r} in a name"
        if part.endswith((" ", ".")):
            return "Windows drops a final dot or space"
        if len(part.encode(errors="replace")) > 240:
            return "a part of it is over 240 bytes"
    return None


def folded(text: str) -> str:
    """The form in which two names are the same file on macOS or Windows."""
    return unicodedata.normalize("NFC", text).casefold()


def short_hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:16]


def text_key(title: str, body: str) -> str:
    """Equal for texts that differ only in case, spacing, the title repeated as a heading, or dated observations."""
    body = (
        re.sub(r"(?m)^(?:[-*] )?\[\d{4}-\d\d-\d\d\] \[[^\]\n]+\]: .*", "", body)
        if "] [" in body
        else body
    )
    title, body = (" ".join(folded(text).split()) for text in (title, body))
    return short_hash(title.rstrip("."), body.removeprefix(f"# {title}").strip())
