"""Line-wise work on whole files: keeping their line ends, merging, and showing a difference."""

import difflib
import itertools
import re

from teamlore.system.text import encoding_of, with_lf

_Hunk = tuple[int, int, tuple[str, ...]]


def split(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only CR and LF end a line."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def saved_like(old: bytes | None, text: str) -> bytes:
    """The text in the old file's encoding. Each untouched line keeps its own line end."""
    if old is None:
        return text.encode()
    mark, encoding = encoding_of(old)
    original = old[len(mark) :].decode(encoding, "replace")
    if "\r" not in original:
        return mark + text.encode(encoding)
    pairs = original.count("\r\n")
    counts = {"\r\n": pairs, "\n": original.count("\n") - pairs, "\r": original.count("\r") - pairs}
    usual = max(counts, key=counts.__getitem__)
    saved = split(original)
    for first, last, new in reversed(_hunks(split(with_lf(original)), split(text))):
        saved[first:last] = [line.replace("\n", usual) for line in new]
    joined = "".join(saved)
    # A lone CR that comes to stand before an LF would swallow a line.
    return mark + (joined if with_lf(joined) == text else text.replace("\n", usual)).encode(encoding)


def merged(base: str, ours: str, theirs: str) -> str | None:
    """Both sets of changes, or None where they touch the same lines.

    Unlike git's merge it accepts changes on neighbouring lines, which in front matter are unrelated keys.
    """
    lines = split(base)
    hunks = sorted({*_hunks(lines, split(ours)), *_hunks(lines, split(theirs))})
    for (first, last, _), (next_first, next_last, _) in itertools.pairwise(hunks):
        if next_first < last or (first, last) == (next_first, next_last):
            return None
    for first, last, new in reversed(hunks):
        lines[first:last] = new
    return "".join(lines)


def added(old: str, new: str) -> str:
    """The new text with every line that the old one has left empty, so that line numbers still hold."""
    known = set(old.split("\n"))
    return "\n".join("" if line in known else line for line in new.split("\n"))


def unified(old: str, new: str, context: int = 3) -> str:
    before, after = ([line.removesuffix("\n") for line in split(text)] for text in (old, new))
    return "\n".join(list(difflib.unified_diff(before, after, n=context, lineterm=""))[2:])


def _hunks(old: list[str], new: list[str]) -> list[_Hunk]:
    opcodes = difflib.SequenceMatcher(None, old, new).get_opcodes()
    return [(a, b, tuple(new[c:d])) for action, a, b, c, d in opcodes if action != "equal"]
