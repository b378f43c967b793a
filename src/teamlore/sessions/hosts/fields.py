"""Takes values out of a transcript's JSON, and raises `Unknown` for one of the wrong shape."""

from datetime import UTC, datetime
from typing import Any, TypeVar

from teamlore.hosts.contract import flattened
from teamlore.sessions.contract import Line, Unknown

Value = TypeVar("Value")

# A count or a cost of this size is taken for a mistake.
_ABSURD = 10**12
# Windows has no time after the year 3000.
_LATEST_MILLISECONDS = 32e12


def required(holder: object, key: str, kind: type[Value]) -> Value:
    if not isinstance(holder, dict):
        raise Unknown
    value = holder.get(key)
    if not isinstance(value, kind):
        raise Unknown
    return value


def optional(holder: object, key: str, kind: type[Value]) -> Value:
    """Return the value, or an empty one of that kind if it is absent or null."""
    if not isinstance(holder, dict):
        raise Unknown
    value = holder.get(key) or kind()
    if not isinstance(value, kind):
        raise Unknown
    return value


def label(holder: Line, key: str, default: str | None = None) -> str:
    """Return an id, a name or a time. A number will do, so that the line's tokens still count."""
    value = holder.get(key)
    if not value and default is not None:
        return default
    if key not in holder or isinstance(value, (dict, list)):
        raise Unknown
    return str(value)


def amount(value: Any) -> float:
    """Return the value as a number, or 0 if it is absent, negative or absurd."""
    number: float
    if type(value) is int:
        number = value  # It may be too large for a float.
    else:
        try:
            number = float(value or 0)
        except (TypeError, ValueError):
            raise Unknown from None
    if 0 < number < _ABSURD:
        return number
    return 0


def tokens(holder: Line, key: str) -> int:
    """Return a count of tokens, or 0 if it is absent, negative or absurd."""
    value = holder.get(key)
    if type(value) is int and 0 <= value < _ABSURD:
        return value
    return int(amount(value))


def timestamp(milliseconds: object) -> str:
    """Return a time since 1970 in the form that the hosts write, as `2026-03-02T09:00:00.000Z`."""
    if not isinstance(milliseconds, int | float) or not 0 <= milliseconds < _LATEST_MILLISECONDS:
        raise Unknown
    moment = datetime.fromtimestamp(milliseconds / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def text_of(content: Any) -> str:
    """Return the text of a message, whose content is a string or a list of parts."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return ""
    texts = []
    for part in content:
        if isinstance(part, dict):
            texts.append(part.get("text"))
        else:
            texts.append(part)
    return flattened(texts)
