"""Finds a secret in a JSON value, as it reads once it is decoded."""

import bisect
import itertools
import json
from collections.abc import Iterator

from teamlore.model import secrets

# These keys say nothing of their own, so the key above them names what they hold.
_NEUTRAL_KEYS = ("value", "default", "current", "new", "old")
# A key is repeated for each value under it, and only its end says what they are.
_LONGEST_KEY = 60
_NAME_KEYS = ("name", "key", "parameterkey")
_VALUE_KEYS = ("value", "parametervalue")


def secret_in(value: object) -> tuple[str, str] | None:
    """Return the kind of a secret in the value and the key nearest to it, or None."""
    passages = list(dict.fromkeys(_passages(value)))
    # One scan of everything is far quicker than a scan of each string.
    texts = [f"{text}\n\n---\n" for _, text in passages]
    found = secrets.found_in("".join(texts))
    if not found:
        return None
    kind, offset = found[0]
    ends = list(itertools.accumulate(map(len, texts)))
    key, _ = passages[bisect.bisect_right(ends, offset)]
    return kind, key


def _passages(value: object) -> Iterator[tuple[str, str]]:
    """Yield each text that the value holds or implies, with the key that it stands under."""
    # No recursion, since a value may be nested as deep as JSON can be read.
    waiting: list[tuple[str, object]] = [("", value)]
    while waiting:
        key, item = waiting.pop()
        key = key[-_LONGEST_KEY:]
        if isinstance(item, dict):
            yield from ((key, inner) for inner in item)
            waiting += _named_values(item)
            for inner, held in item.items():
                if inner.lower() in _NEUTRAL_KEYS:
                    waiting.append((key, held))
                else:
                    waiting.append((inner, held))
        elif isinstance(item, list):
            waiting += [(key, held) for held in item]
            yield from ((key, text) for text in _joined(item))
        elif isinstance(item, str):
            waiting += [(key, held) for held in _nested(item)]
            yield key, item
            if key and "\n" not in item.strip():
                yield key, f"{key}: {json.dumps(item.strip(), ensure_ascii=False)}"
        elif key and isinstance(item, int):
            yield key, f"{key}: {item}"


def _named_values(item: dict[str, object]) -> list[tuple[str, object]]:
    """Return the pair in an object such as `{"name": "API_KEY", "value": "…"}`."""
    fields = {key.lower(): held for key, held in item.items()}
    names = [name for key in _NAME_KEYS if isinstance(name := fields.get(key), str)]
    held = [fields[key] for key in _VALUE_KEYS if isinstance(fields.get(key), str)]
    return list(itertools.product(names, held))


def _joined(items: list[object]) -> Iterator[str]:
    """Yield a list of strings as the lines of a file, and as the words of a command."""
    texts = [item for item in items if isinstance(item, str)]
    if len(texts) < 2:
        return
    yield "\n".join(texts)
    if not any(" " in text for text in texts[:2]):
        yield json.dumps(texts, ensure_ascii=False)


def _nested(text: str) -> list[object]:
    """Return the value of a string that is itself JSON."""
    if not text.lstrip().startswith(("{", "[", '"')):
        return []
    try:
        return [json.loads(text)]
    except (ValueError, RecursionError):
        return []
