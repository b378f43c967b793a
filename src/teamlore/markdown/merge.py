"""Joins two edits of one record."""

from teamlore.markdown import frontmatter, lines, prose, splice
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import LIST_KEYS, as_list, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model.errors import TeamloreError
from teamlore.model.record import CONSTRAINTS

_KEYS_MERGED_BY_ITEM = (*LIST_KEYS, *CONSTRAINTS, "cites", "sources")


def merged(base: str, ours: str, theirs: str) -> str | None:
    """Return the record with both edits, or None if they conflict.

    Edits of the same lines can still be joined if both only add or remove list items and
    observations.
    """
    by_lines = lines.merged(base, ours, theirs)
    if by_lines is not None:
        return by_lines
    try:
        return _merged_by_keys(base, ours, theirs)
    except TeamloreError:
        return None


def _merged_by_keys(base: str, ours: str, theirs: str) -> str | None:
    base_values, base_body = _values_and_body(base)
    our_values, our_body = _values_and_body(ours)
    their_values, their_body = _values_and_body(theirs)
    changes = keys(base_values, our_values, their_values)
    if changes is None:
        return None
    merged_body = body(base_body, our_body, their_body)
    if merged_body is None:
        return None
    text = splice.with_values(theirs, changes)
    if merged_body != their_body:
        text = splice.with_body(text, merged_body)
    return text


def _values_and_body(text: str) -> tuple[dict[str, Value], str]:
    front = frontmatter.parse(text)
    return front.values(), text[front.body_start :].strip("\n")


def keys(
    base: dict[str, Value], ours: dict[str, Value], theirs: dict[str, Value]
) -> Changes | None:
    """Return the keys to set in theirs so that it has our edit too, or None if they conflict."""
    changes: Changes = {}
    for key in ours | base:
        base_value = base.get(key, "")
        our_value = ours.get(key, "")
        their_value = theirs.get(key, "")
        if our_value in (base_value, their_value):
            continue
        if their_value == base_value:
            changes[key] = our_value
        elif key in _KEYS_MERGED_BY_ITEM:
            changes[key] = _merged_items(
                _items(key, base_value), _items(key, our_value), _items(key, their_value)
            )
        else:
            return None
    return changes


def _items(key: str, value: Value) -> list[Value]:
    if key in LIST_KEYS or key in CONSTRAINTS:
        return list(as_texts(key, value))
    return as_list(value)


def _merged_items(base: list[Value], ours: list[Value], theirs: list[Value]) -> list[Value]:
    """Return their items, less those that we removed, and then those that we added."""
    removed = [item for item in base if item not in ours]
    kept = [item for item in theirs if item not in removed]
    added = [item for item in ours if item not in base and item not in theirs]
    return kept + added


def body(base: str, ours: str, theirs: str) -> str | None:
    """Return the body with both edits, or None if they conflict. Our new observations go last."""
    ours, observations = _split_off_new_observations(ours, base)
    text = lines.merged(_with_line_end(base), _with_line_end(ours), _with_line_end(theirs))
    if text is None:
        return None
    for observation in observations:
        if observation not in text:
            text = prose.with_observation(text, observation)
    return text.strip("\n")


def _split_off_new_observations(text: str, base: str) -> tuple[str, list[str]]:
    """Return the text without the observations at its end that the base lacks, and those."""
    observations: list[str] = []
    while True:
        last_line = text.rpartition("\n")[2]
        if not prose.OBSERVATION.match(last_line) or last_line in base:
            return text, observations
        text = text.removesuffix(last_line).rstrip("\n")
        observations.insert(0, last_line)


def _with_line_end(text: str) -> str:
    if not text:
        return ""
    return text + "\n"
