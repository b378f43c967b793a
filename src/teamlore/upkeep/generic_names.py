"""Tells a name that stands for any file or folder so called, such as "each package's `lib/`"."""

import re

from teamlore.markdown import prose

_ANY_SUCH = re.compile(
    r"(?i)(?:\b(?:an?|any|each|every|no|your|their|own|called|named)"
    r"|\b(?:a|an|any|each|every) [\w-]+['’]s)\s+[`*\"]*$"
)
# `./x`, `@x` and a link's target start at a known folder.
_ANCHORS = ("./", "@", "](", "](/")
_LONGEST_LEAD_IN = 60


def is_generic(text: str, name: str, namesakes: int) -> bool:
    """Say whether the text means no one place by the name, which `namesakes` paths have today."""
    if not namesakes:
        return False
    bare_name = rf"(?:(?<![\w./-])|(?<=\./)|(?<=\]\(/)){re.escape(name)}(?!/?[\w-]|\.\w)"
    starts = [match.start() for match in re.finditer(bare_name, text)]
    without_code = prose.outside_code(text)
    if not starts or any(_is_one_place(text, without_code, start) for start in starts):
        return False
    if namesakes > 1:
        return True
    first = starts[0]
    return bool(_ANY_SUCH.search(text[max(0, first - _LONGEST_LEAD_IN) : first]))


def _is_one_place(text: str, without_code: str, start: int) -> bool:
    """A command needs the path to be right, as an import and a link do."""
    before = text[text.rfind("\n", 0, start) + 1 : start]
    if before.endswith(_ANCHORS):
        return True
    if without_code[start] == text[start]:
        return False
    code_before = before.rpartition("`")[2].strip()
    is_in_a_comment = "#" in code_before
    return bool(re.search(r"\w", code_before)) and not is_in_a_comment
