"""Line-wise work on whole files: keeping their line ends, merging, and showing a difference."""

import difflib
import itertools
import re
from collections import Counter
from collections.abc import Container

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
    return mark + (joined if with_lf(joined) == text else text.replace("\n", usual)).encode(
        encoding
    )


def merged(base: str, ours: str, theirs: str, *, both_add: bool = False) -> str | None:
    """Both sets of changes, or None where they touch the same lines.

    Unlike git's merge it accepts changes on neighbouring lines, which in front matter are unrelated keys.
    With `both_add`, lines that both put in at one place are all kept, as suits the rows of a table.
    """
    lines = split(base)
    hunks = sorted({*_hunks(lines, split(ours)), *_hunks(lines, split(theirs))})
    for (first, last, _), (next_first, next_last, _) in itertools.pairwise(hunks):
        if next_first < last or (
            (first, last) == (next_first, next_last) and not (both_add and first == last)
        ):
            return None
    for first, last, new in reversed(hunks):
        lines[first:last] = new
    return "".join(lines)


def without(text: str, known: Container[str]) -> str:
    """The text with every known line left empty, so that line numbers still hold."""
    return "\n".join("" if line in known else line for line in text.split("\n"))


def unified(old: str, new: str, context: int = 3) -> str:
    before, after = ([line.removesuffix("\n") for line in split(text)] for text in (old, new))
    shown = []
    for group in _Matcher(before, after).get_grouped_opcodes(context):
        (_, first, _, new_first, _), (_, _, last, _, new_last) = group[0], group[-1]
        shown.append(f"@@ -{first + 1},{last - first} +{new_first + 1},{new_last - new_first} @@")
        for action, a, b, c, d in group:
            shown += [(" " if action == "equal" else "-") + line for line in before[a:b]]
            shown += [f"+{line}" for line in after[c:d] if action != "equal"]
    return "\n".join(shown)


def _hunks(old: list[str], new: list[str]) -> list[_Hunk]:
    return [
        (a, b, tuple(new[c:d]))
        for action, a, b, c, d in _Matcher(old, new).get_opcodes()
        if action != "equal"
    ]


class _Matcher(difflib.SequenceMatcher[str]):
    """difflib takes minutes on a long file with many edits. This first cuts the work at lines that occur once."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self.old, self.new = old, new

    def get_matching_blocks(self) -> list[difflib.Match]:
        old, new = self.old, self.new
        blocks: list[difflib.Match] = []
        a = b = 0
        for next_a, next_b in (*_anchors(old, new), (len(old), len(new))):
            between = difflib.SequenceMatcher(
                None, old[a:next_a], new[b:next_b]
            ).get_matching_blocks()[:-1]
            for x, y, size in (
                *((a + x, b + y, size) for x, y, size in between),
                (next_a, next_b, next_a < len(old)),
            ):
                if (
                    size
                    and blocks
                    and (blocks[-1].a + blocks[-1].size, blocks[-1].b + blocks[-1].size) == (x, y)
                ):
                    blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + size)
                else:
                    blocks.append(difflib.Match(x, y, int(size)))
            a, b = next_a + 1, next_b + 1
        return blocks


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Such lines, where they also keep their order against all the others."""
    counts = Counter(old), Counter(new)
    places = {line: number for number, line in enumerate(new)}
    pairs = [
        (a, places[line]) for a, line in enumerate(old) if counts[0][line] == counts[1][line] == 1
    ]
    highest = itertools.accumulate((b for _, b in pairs), max)
    lowest = reversed(list(itertools.accumulate((b for _, b in reversed(pairs)), min)))
    return [pair for pair, high, low in zip(pairs, highest, lowest, strict=True) if high == low]
