"""Reads a settings file, without tomllib if every line is as plain as teamlore writes it.

Loading tomllib would take a third of a hook's time, and nearly every file is this plain.
"""

import re

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

# tomllib's time grows with the square of a key's parts, so a line may have only this many dots.
_MOST_DOTS = 500

# Each of these is compiled only when a file has such a line.
# gate = "all"  # a comment
_SETTING_LINE = r'([a-z_]+) *= *(?:"([a-z0-9-]*)"|(true|false|[1-9][0-9]*)) *(?:#.*)?'
# shelves.notes = { layout = "markdown", path = "docs/notes" }
_SHELF_LINE = r'shelves\.([a-z0-9-]+) = (?:false|\{ layout = "([a-z-]+)", path = "([^"\\]*)" \})'
# mounts.company = { url = "../conventions", branch = "main" }
_MOUNT_LINE = r'mounts\.([a-z0-9-]+) = \{ ((?:[a-z]+ = "[^"\\]*"(?:, (?!\})|(?= \})))+) \}'
_MOUNT_PAIR = r'([a-z]+) = "([^"]*)"'
# mute.orphan = true  # a comment
_MUTE_LINE = r"mute\.([a-z0-9-]+) = true(?: +#.*)?"


def parse(text: str, path: str) -> dict[str, object]:
    """Return the file's keys. A number or a boolean at the top level may come as text."""
    lines = [line.strip() for line in text.split("\n")]
    lines = [line for line in lines if line and not line.startswith("#")]
    table = _parse_plain(lines)
    if table is None:
        return _parse_with_tomllib(text, lines, path)
    return table


def _parse_plain(lines: list[str]) -> dict[str, object] | None:
    """Return the keys, or None if a line is not plain or a key comes twice."""
    values: dict[str, object] = {}
    tables: dict[str, dict[str, object]] = {"shelves": {}, "mounts": {}, "mute": {}}
    for line in lines:
        table_name, dot, _ = line.partition(".")
        if dot and table_name in tables:
            target = tables[table_name]
            entry = _table_entry(table_name, line)
        else:
            target = values
            entry = _setting(line)
        if entry is None:
            return None
        key, value = entry
        if key in target:
            return None
        target[key] = value
    if values.keys() & tables.keys():
        return None
    return values | tables


def _setting(line: str) -> tuple[str, object] | None:
    match = re.fullmatch(_SETTING_LINE, line)
    if match is None:
        return None
    key, quoted, bare = match.groups()
    return key, bare or quoted


def _table_entry(table_name: str, line: str) -> tuple[str, object] | None:
    if table_name == "shelves" and (match := re.fullmatch(_SHELF_LINE, line)):
        name, layout, path = match.groups()
        if not layout:
            return name, False
        return name, {"layout": layout, "path": path}
    if table_name == "mounts" and (match := re.fullmatch(_MOUNT_LINE, line)):
        name, pairs = match.groups()
        return name, dict(re.findall(_MOUNT_PAIR, pairs))
    if table_name == "mute" and (match := re.fullmatch(_MUTE_LINE, line)):
        return match[1], True
    return None


def _parse_with_tomllib(text: str, lines: list[str], path: str) -> dict[str, object]:
    import tomllib

    if any(line.count(".") > _MOST_DOTS for line in lines):
        raise _not_toml(path, Message("a line is far too long"))
    try:
        table = tomllib.loads(text)
        # Python refuses to print a huge integer, which a message about it would have to.
        repr(table)
    except (ValueError, RecursionError) as error:
        raise _not_toml(path, str(error)) from None
    return table


def _not_toml(path: str, reason: str) -> TeamloreError:
    message = Message("{path} cannot be read as TOML: {reason}.", path=path, reason=reason)
    hint = Message('Mend the file. A setting looks like: review = "local"')
    return TeamloreError("bad-settings", message, hint)
