"""Reads a settings file, without loading tomllib where every line is as plain as teamlore writes it."""

import re

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

_MOST_DOTS = 500


def parsed(text: str, shown: str) -> dict[str, object]:
    # Loading tomllib would take a third of a hook's time, and nearly every file is this plain.
    lines = [line for line in map(str.strip, text.split("\n")) if line[:1] not in ("", "#")]
    plain = [
        re.fullmatch(r'([a-z_]+) *= *(?:"([a-z0-9-]*)"|(true|false|[1-9][0-9]*)) *(?:#.*)?', line)
        for line in lines
    ]
    table: dict[str, object] = {found[1]: found[3] or found[2] for found in plain if found}
    shelf_line = r'shelves\.([a-z0-9-]+) = (?:false|\{ layout = "([a-z-]+)", path = "([^"\\]*)" \})'
    named = [re.fullmatch(shelf_line, line) for line in lines if line.startswith("shelves.")]
    shelves = {
        found[1]: {"layout": found[2], "path": found[3]} if found[2] else False
        for found in named
        if found
    }
    mute = {
        found[1]: True
        for line in lines
        if line[:5] == "mute."
        and (found := re.fullmatch(r"mute\.([a-z0-9-]+) = true(?: +#.*)?", line))
    }
    mount_line = r'mounts\.([a-z0-9-]+) = \{ ((?:[a-z]+ = "[^"\\]*"(?:, (?!\})|(?= \})))+) \}'
    mounts = {
        found[1]: dict(re.findall(r'([a-z]+) = "([^"]*)"', found[2]))
        for line in lines
        if line[:7] == "mounts." and (found := re.fullmatch(mount_line, line))
    }
    tables = {"shelves": shelves, "mounts": mounts, "mute": mute}
    if (
        len(table) + len(shelves) + len(mounts) + len(mute) == len(lines)
        and not table.keys() & tables.keys()
    ):
        return table | tables
    import tomllib

    try:
        # tomllib's time grows with the square of a key's parts.
        if any(line.count(".") > _MOST_DOTS for line in lines):
            raise ValueError(Message("a line is far too long"))
        whole = tomllib.loads(text)
        repr(
            whole
        )  # Python refuses to print a huge integer, which a message about it would have to.
        return whole
    except (ValueError, RecursionError) as error:
        hint = Message('Mend the file. A setting looks like: review = "local"')
        raise TeamloreError(
            "bad-settings",
            Message("{shown} cannot be read as TOML: {error}.", shown=shown, error=error),
            hint,
        ) from None
