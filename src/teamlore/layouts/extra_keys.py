"""One HTML comment in a record, holding as JSON the keys that its layout has no place for.

It looks like this, and the layout's own system ignores it: <!-- teamlore: {"paths":["src/**"]} -->
"""

import json
import re

from teamlore.markdown import prose
from teamlore.markdown.frontmatter import Value
from teamlore.model import limits

OPENING = "<!-- teamlore:"
# The comment ends its line, and has no second opening inside it.
_COMMENT = re.compile(rf"{OPENING}(?P<json>(?:(?!{OPENING}).)*?)-->[ \t]*$", re.M)
_NEEDS_ESCAPING = re.compile(
    r"""
      [<>`\x7f-\x9f\u2028\u2029]  # It could end the comment, start code, or break the line.
    | (?<=\])\(                   # It could pass for a [link](path).
    | (?<=\[)\[(?!["\[{\]])       # It could pass for a [[link]], and is not a list in a list.
    """,
    re.VERBOSE,
)


def read(text: str) -> dict[str, Value] | None:
    """Return the keys in the comment: none if there is no comment, and None if it is damaged."""
    comment = _last_comment(text)
    if comment is None:
        return {}
    try:
        values = as_value(json.loads(comment["json"]))
    except (ValueError, RecursionError):
        return None
    if not isinstance(values, dict):
        return None
    return values


def as_value(data: object, depth: int = 0) -> Value:
    """Return JSON data as front matter would give it: only text, lists and mappings."""
    if data is None or depth > limits.NESTING:
        return ""
    if isinstance(data, dict):
        return {str(as_value(key)): as_value(item, depth + 1) for key, item in data.items()}
    if isinstance(data, list):
        return [as_value(item, depth + 1) for item in data]
    # JSON can hold a lone surrogate, which no file can.
    return str(data).encode(errors="replace").decode()


def without(text: str) -> str:
    """Return the text without its comment."""
    comment = _last_comment(text)
    if comment is None:
        return text
    before = text[: comment.start()].rstrip()
    after = text[comment.end() :]
    if after.strip():
        return before + after
    return before + _final_line_break(text)


def written(text: str, values: dict[str, Value], gap: str) -> str:
    """Return a text that has no comment yet, followed by `gap` and a comment with these keys."""
    if not values:
        return text
    data = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
    data = _NEEDS_ESCAPING.sub(_as_json_escape, data)
    content = prose.with_fences_closed(text.rstrip())
    return f"{content}{gap}{OPENING} {data} -->{_final_line_break(text)}"


def defused(text: str) -> str:
    """Return somebody's text, changed so that no part of it can pass for the comment."""
    return text.replace(OPENING, "&lt;!-- teamlore:")


def _last_comment(text: str) -> re.Match[str] | None:
    if OPENING not in text:
        return None
    comments = list(_COMMENT.finditer(prose.outside_fences(text)))
    if not comments:
        return None
    return comments[-1]


def _as_json_escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _final_line_break(text: str) -> str:
    return "\n" if text.endswith("\n") else ""
