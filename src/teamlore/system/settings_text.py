"""Sets one key in a settings file, leaving its other lines and comments as they are."""

import json
import re
import tomllib

from teamlore.model.errors import TeamloreError


def with_key(text: str, key: str, value: str | int | dict[str, str] | None, shown: str) -> str:
    """None removes it. A dotted key goes under its table's heading, if the file has one."""
    table, _, name = key.rpartition(".")
    heading = re.search(rf"(?m)^\[{table}\].*\n?", text) if table else None
    start = heading.end() if heading else 0
    end = found.start() if (found := re.compile(r"(?m)^\[").search(text, start)) else len(text)
    written = name if heading else key
    line = "" if value is None else f"{written} = {_toml(value)}\n"
    part, count = re.subn(rf"(?m)^ *{re.escape(written)} *=.*\n?", lambda _: line, text[start:end])
    if not count and line:
        content = part.rstrip("\n")
        gap = "\n" if content or (start and text[start - 1] != "\n") else ""
        part = content + gap + line + part[len(content) + bool(content) :]
    new = text[:start] + part + text[end:]
    try:
        result = tomllib.loads(new)
        is_set = (result.get(table, {}) if table else result).get(name) == value
    except (ValueError, RecursionError):
        is_set = False
    if not is_set:
        raise TeamloreError(
            "bad-settings",
            f"`{key}` is written in {shown} in a form that only you can change.",
            "Edit the file.",
        )
    return new


def _toml(value: str | int | dict[str, str]) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
