"""Joins two edits of one record."""

from teamlore.markdown import frontmatter, lines, prose, splice
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import LIST_KEYS, as_list, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model.errors import TeamloreError


def merged(base: str, ours: str, theirs: str) -> str | None:
    """By lines; or else by keys, where both sides only added or removed list items and observations."""
    by_lines = lines.merged(base, ours, theirs)
    try:
        return by_lines if by_lines is not None else _by_keys(base, ours, theirs)
    except TeamloreError:
        return None


def _by_keys(*texts: str) -> str | None:
    fronts = [frontmatter.parse(text) for text in texts]
    changed = keys(*(front.values() for front in fronts))
    bodies = [
        text[front.body_start :].strip("\n") for text, front in zip(texts, fronts, strict=True)
    ]
    if changed is None or (whole := body(*bodies)) is None:
        return None
    text = splice.with_values(texts[2], changed)
    return text if whole == bodies[2] else splice.with_body(text, whole)


def keys(
    base: dict[str, Value], ours: dict[str, Value], theirs: dict[str, Value]
) -> Changes | None:
    """What to set in theirs."""
    changed: Changes = {}
    for key in (*ours, *base):
        old, mine, other = (values.get(key, "") for values in (base, ours, theirs))
        if mine in (old, other):
            continue
        if other == old:
            changed[key] = mine
        elif key in (*LIST_KEYS, "cites", "sources"):
            was, wanted, now = (
                list(as_texts(key, v)) if key in LIST_KEYS else as_list(v)
                for v in (old, mine, other)
            )
            added = [item for item in wanted if item not in was and item not in now]
            changed[key] = [*(item for item in now if item in wanted or item not in was), *added]
        else:
            return None
    return changed


def body(base: str, ours: str, theirs: str) -> str | None:
    observations: list[str] = []
    while prose.OBSERVATION.match(last := ours.rpartition("\n")[2]) and last not in base:
        ours = ours.removesuffix(last).rstrip("\n")
        observations.insert(0, last)
    text = lines.merged(*(one and one + "\n" for one in (base, ours, theirs)))
    for observation in observations:
        text = (
            text
            if text is None or observation in text
            else prose.with_observation(text, observation)
        )
    return None if text is None else text.strip("\n")
