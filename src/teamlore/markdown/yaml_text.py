"""Writes a value as YAML on one line, so that every YAML reader gives back the same text."""

import json
import re

from teamlore.markdown.frontmatter import Value

# Text that needs no quotes starts with a letter. Inside brackets, far fewer signs are safe.
_PLAIN = re.compile(r"[^\W\d][^:#]*(?<! )")
_PLAIN_IN_BRACKETS = re.compile(r"[^\W\d][\w./@+-]*")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")


def scalar(text: str) -> str:
    """Return the text as it is written after a key's colon."""
    return _quoted_if_needed(text, _PLAIN)


def flow(value: Value) -> str:
    """Return the value in YAML's flow style, as in `[a, b]` or `{by: me}`."""
    if isinstance(value, list):
        items = [flow(item) for item in value]
        return "[" + ", ".join(items) + "]"
    if isinstance(value, dict):
        pairs = [_flow_pair(key, item) for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    return _quoted_if_needed(value, _PLAIN_IN_BRACKETS)


def _flow_pair(key: str, value: Value) -> str:
    # Other readers are meant to take this one for a time, so it has no quotes.
    if key == "at" and isinstance(value, str) and _TIMESTAMP.fullmatch(value):
        return f"at: {value}"
    return f"{flow(key)}: {flow(value)}"


def _quoted_if_needed(text: str, plain_form: re.Pattern[str]) -> str:
    if text.isprintable() and plain_form.fullmatch(text) and not _reads_as_another_type(text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(_printable(character) for character in quoted)


def _reads_as_another_type(text: str) -> bool:
    """Return whether some reader takes the text for a boolean, a number, a date or null."""
    if text.lower() in ("y", "n", "null"):
        return True
    import yaml  # It is slow to import, and most commands write nothing.

    resolvers = yaml.SafeLoader.yaml_implicit_resolvers.get(text[:1], ())
    return any(pattern.match(text) for _, pattern in resolvers)


def _printable(character: str) -> str:
    if character.isprintable():
        return character
    return character.encode("unicode_escape").decode()
