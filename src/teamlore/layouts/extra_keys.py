"""One HTML comment in a record, holding as JSON the keys that its layout has no place for."""

import json
import re

from teamlore.markdown import prose
from teamlore.markdown.frontmatter import Value
from teamlore.model import limits

_COMMENT = re.compile(r"<!-- teamlore:((?:(?!<!-- teamlore:).)*?)-->[ \t]*$", re.M)


def _find(text: str) -> re.Match[str] | None:
    return (
        ([None, *_COMMENT.finditer(prose.outside_fences(text))])[-1]
        if "<!-- teamlore:" in text
        else None
    )


def read(text: str) -> dict[str, Value] | None:
    """None if the comment is damaged."""
    found = _find(text)
    try:
        values = as_value(json.loads(found[1]) if found else {})
    except (ValueError, RecursionError):
        return None
    return values if isinstance(values, dict) else None


def as_value(data: object, depth: int = 0) -> Value:
    """JSON as front matter would give it: text, lists and mappings."""
    if depth > limits.NESTING:
        return ""
    if isinstance(data, dict):
        return {str(as_value(key)): as_value(item, depth + 1) for key, item in data.items()}
    if isinstance(data, list):
        return [as_value(item, depth + 1) for item in data]
    return "" if data is None else str(data).encode(errors="replace").decode()


def without(text: str) -> str:
    if not (found := _find(text)):
        return text
    before, after = text[: found.start()].rstrip(), text[found.end() :]
    return before + (after if after.strip() else "\n" * text.endswith("\n"))


def written(text: str, values: dict[str, Value], gap: str) -> str:
    """At the end of the text, after `gap`. The text has no such comment yet."""
    if not values:
        return text
    data = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
    # Nothing in it may end the comment, break the line, or pass for a link.
    data = re.sub(
        r"[<>`\x7f-\x9f\u2028\u2029]|(?<=\])\(|(?<=\[)\[(?![\"\[{\]])",
        lambda c: f"\\u{ord(c[0]):04x}",
        data,
    )
    content = prose.with_fences_closed(text.rstrip())
    return f"{content}{gap}<!-- teamlore: {data} -->" + "\n" * text.endswith("\n")


def defused(text: str) -> str:
    """Somebody's text, made unable to pass for the comment."""
    return text.replace("<!-- teamlore:", "&lt;!-- teamlore:")
