"""Recognises credentials, which are refused, and personal data, which is pointed out.

The rules are ours because each scanner library misses one of these kinds or is too slow for
every write. Each rule does a bounded amount of work at one place, so the time is linear.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.secrets.personal import personal_data
from teamlore.model.secrets.secret import Secret

__all__ = [
    "REDACTED",
    "SHORTEST_DISTINCTIVE",
    "found_in",
    "is_distinctive",
    "personal_data",
    "redacted",
    "refusal",
    "refuse",
    "scrubbed",
    "values_in",
    "without_noise",
    "without_values",
]

REDACTED = "[redacted]"
SHORTEST_DISTINCTIVE = 7
# Removing a secret changes how its neighbours read, which now and then uncovers another.
_MOST_ROUNDS = 3


def found_in(text: str) -> list[tuple[str, int]]:
    """Return the kind and the offset of the first secret on each line."""
    found = []
    line_end = -1
    for secret in _certain(text):
        if secret.start > line_end:
            found.append((secret.kind, secret.start))
            line_end = text.find("\n", secret.start)
        if line_end < 0:
            break
    return found


def refuse(text: str, where: str) -> None:
    """Raise if the text holds a secret. The error names its kind and place, never its value."""
    found = _certain(text)
    if not found:
        return
    place = where[0].upper() + where[1:]
    if "\n" in text.strip():
        line = text.count("\n", 0, found[0].start) + 1
        place = Message("Line {line} of {where}", line=line, where=where)
    raise refusal(place, found[0].kind)


def refusal(place: str, kind: str) -> TeamloreError:
    """Return the error for a secret of this kind at this place."""
    return TeamloreError(
        "secret",
        Message(
            "{place} holds what looks like {kind}. Nothing was stored.", place=place, kind=kind
        ),
        Message(
            "Say where the secret is kept, or write a placeholder such as <token>."
            " Rotate it if it is real."
        ),
    )


def redacted(text: str) -> str:
    """Return the text without anything that `refuse` would refuse. Line numbers still hold.

    A value that is known as a secret in one place also goes where it stands alone.
    """
    without_secrets = _without_all(text, _certain)
    if without_secrets == text:
        return text
    repeatable = [value for value in values_in(text) if is_distinctive(value) and "\n" not in value]
    return without_values(without_secrets, repeatable)


def scrubbed(text: str) -> str:
    """Redact text that nobody has chosen to keep, where a mere suspicion is enough."""
    return _without_all(text, _suspected)


def without_noise(text: str) -> str:
    """Redact every long generated word, for a transcript's keys of no known form or name.

    Hashes and ids in hexadecimal stay, since errors and commits are known by them.
    """
    from teamlore.model.secrets import values

    def replacement(word: re.Match[str]) -> str:
        if values.is_noise(word[0]):
            return REDACTED
        return word[0]

    return re.sub(rf"[A-Za-z0-9+_=-]{{{values.SHORTEST_UNNAMED_KEY},}}", replacement, text)


def values_in(text: str) -> list[str]:
    """Return the secrets themselves, for a caller that looks for them in other texts."""
    return [text[secret.start : secret.end] for secret in _certain(text)]


def is_distinctive(value: str) -> bool:
    """Say whether a secret is so unlike ordinary text that it can be redacted wherever it is."""
    is_a_word = value.isalpha() and (value.islower() or value.istitle())
    return len(value) >= SHORTEST_DISTINCTIVE and not is_a_word and not value.isdigit()


def without_values(text: str, values: Iterable[str]) -> str:
    """Redact these very values, the longest first, since one may hold another."""
    for value in sorted(values, key=len, reverse=True):
        text = text.replace(value, REDACTED)
    return text


def _certain(text: str) -> list[Secret]:
    return [secret for secret in _suspected(text) if secret.is_certain]


def _suspected(text: str) -> list[Secret]:
    """Return the secrets in each reading of the text, in their order."""
    # Compiling the patterns takes time, and most commands that import this module scan nothing.
    from teamlore.model.secrets.escapes import readings

    found = []
    for reading in readings(text):
        for secret in _by_every_rule(reading.text):
            start = reading.original_offset(secret.start)
            end = reading.original_offset(secret.end)
            found.append(secret._replace(start=start, end=end))
    return sorted(found, key=lambda secret: secret.start)


def _by_every_rule(text: str) -> Iterator[Secret]:
    """Apply the rules that name a kind most exactly first, since the first at a place is told."""
    from teamlore.model.secrets import (
        assignments,
        calls,
        commands,
        connections,
        files,
        notes,
        providers,
        tables,
        web,
    )

    for rules in (providers, files, web, connections, commands, calls, assignments, tables, notes):
        yield from rules.find(text)


def _without_all(text: str, find: Callable[[str], list[Secret]]) -> str:
    for _ in range(_MOST_ROUNDS):
        found = find(text)
        if not found:
            break
        text = _without(text, found)
    return text


def _without(text: str, found: Iterable[Secret]) -> str:
    spans: list[list[int]] = []
    for secret in found:
        if spans and secret.start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], secret.end)
        else:
            spans.append([secret.start, secret.end])
    parts = []
    position = 0
    for start, end in spans:
        parts.append(text[position:start])
        parts.append(re.sub(r"[^\r\n]+", REDACTED, text[start:end]))
        position = end
    parts.append(text[position:])
    return "".join(parts)
