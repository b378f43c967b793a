"""Works on whole files line by line: keeps their line ends, merges them, and shows a difference."""

import itertools
import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from teamlore.markdown.line_matcher import LineMatcher
from teamlore.system.text import encoding_of, with_lf


class _Hunk(NamedTuple):
    """The old lines from `start` up to `end` are replaced by `new_lines`."""

    start: int
    end: int
    new_lines: tuple[str, ...]


def split(text: str) -> list[str]:
    """Return the lines with their ends. Unlike in `str.splitlines`, only CR and LF end a line."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def saved_like(old: bytes | None, text: str) -> bytes:
    """Return the text in the old file's encoding. Each untouched line keeps its own line end."""
    if old is None:
        return text.encode()
    byte_order_mark, encoding = encoding_of(old)
    original = old[len(byte_order_mark) :].decode(encoding, "replace")
    if "\r" in original:
        text = _with_line_ends_of(original, text)
    return byte_order_mark + text.encode(encoding)


def _with_line_ends_of(original: str, text: str) -> str:
    usual_end = _usual_line_end(original)
    lines = split(original)
    hunks = _hunks(split(with_lf(original)), split(text))
    result = _applied(lines, hunks, usual_end)
    if with_lf(result) != text:
        # A lone CR has come to stand before an LF, which would swallow a line.
        return text.replace("\n", usual_end)
    return result


def _usual_line_end(text: str) -> str:
    pairs = text.count("\r\n")
    counts = {"\r\n": pairs, "\n": text.count("\n") - pairs, "\r": text.count("\r") - pairs}
    return max(counts, key=lambda line_end: counts[line_end])


def merged(base: str, ours: str, theirs: str, *, both_add: bool = False) -> str | None:
    """Return the base with both sides' changes, or None if they touch the same lines.

    Unlike git's merge, this accepts changes on neighbouring lines, which in front matter are
    unrelated keys. With `both_add`, the lines that both sides insert at one place are all kept,
    as suits the rows of a table.
    """
    lines = split(base)
    our_hunks = _hunks(lines, split(ours))
    their_hunks = _hunks(lines, split(theirs))
    hunks = sorted(set(our_hunks + their_hunks))
    for earlier, later in itertools.pairwise(hunks):
        if _collide(earlier, later, both_add):
            return None
    return _applied(lines, hunks)


def _applied(lines: list[str], hunks: list[_Hunk], new_line_end: str = "\n") -> str:
    """Return the text after these hunks, which are in order."""
    parts = []
    position = 0
    for hunk in hunks:
        parts += lines[position : hunk.start]
        parts += [line.replace("\n", new_line_end) for line in hunk.new_lines]
        position = hunk.end
    return "".join(parts + lines[position:])


def _collide(earlier: _Hunk, later: _Hunk, both_add: bool) -> bool:
    if later.start < earlier.end:
        return True
    if (earlier.start, earlier.end) != (later.start, later.end):
        return False
    # Both replace nothing, so they are insertions at the same place.
    return not both_add


def without(text: str, known: Container[str]) -> str:
    """Return the text with every known line left empty, so that line numbers still hold."""
    return "\n".join("" if line in known else line for line in text.split("\n"))


def unified(old: str, new: str, context: int = 3) -> str:
    """Return the difference in the unified format, without the two lines that name the files."""
    old_lines = [line.removesuffix("\n") for line in split(old)]
    new_lines = [line.removesuffix("\n") for line in split(new)]
    output = []
    for group in LineMatcher(old_lines, new_lines).get_grouped_opcodes(context):
        output.append(_hunk_header(group))
        for action, old_start, old_end, new_start, new_end in group:
            if action == "equal":
                output += [f" {line}" for line in old_lines[old_start:old_end]]
            else:
                output += [f"-{line}" for line in old_lines[old_start:old_end]]
                output += [f"+{line}" for line in new_lines[new_start:new_end]]
    return "\n".join(output)


def _hunk_header(opcodes: Sequence[tuple[str, int, int, int, int]]) -> str:
    _, old_start, _, new_start, _ = opcodes[0]
    _, _, old_end, _, new_end = opcodes[-1]
    return f"@@ -{old_start + 1},{old_end - old_start} +{new_start + 1},{new_end - new_start} @@"


def _hunks(old: list[str], new: list[str]) -> list[_Hunk]:
    hunks = []
    for action, old_start, old_end, new_start, new_end in LineMatcher(old, new).get_opcodes():
        if action != "equal":
            hunks.append(_Hunk(old_start, old_end, tuple(new[new_start:new_end])))
    return hunks
