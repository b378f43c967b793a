"""Sets one key in a settings file, leaving its other lines and comments as they are.

A key is written in the plain form that `quick_toml` reads, unless the file has another for it.
"""

import tomllib

import tomlkit
from tomlkit import TOMLDocument
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable, Item, Table

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message


def with_key(text: str, key: str, value: str | int | dict[str, str] | None, path: str) -> str:
    """Return the text with a key such as `gate` or `mute.orphan` set, or removed for None."""
    table_name, _, name = key.rpartition(".")
    try:
        document = tomlkit.parse(text)
        table = document
        if table_name:
            table = document.get(table_name, {})
        if not _can_change(table, name):
            raise _refusal(key, path)
        if value is None:
            table.pop(name, None)
        elif name in table or _is_written_as_a_table(document, table_name):
            table[name] = _item(value)
        else:
            _add_top_level_line(document, key, _item(value))
        new_text = document.as_string()
        # tomlkit lets some changes through that leave the file invalid.
        tomllib.loads(new_text)
    except (TOMLKitError, ValueError, RecursionError):
        raise _refusal(key, path) from None
    return new_text


def _can_change(table: object, name: str) -> bool:
    if not isinstance(table, dict):
        return False
    # A section such as `[shelves.notes]` would take the comments in and below it along.
    old = table.get(name)
    return isinstance(old, InlineTable) or not isinstance(old, dict)


def _add_top_level_line(document: TOMLDocument, key: str, item: Item) -> None:
    # tomlkit would put a blank line before the first heading, and keep it when the key goes.
    tables = [table for _, table in document.body if isinstance(table, Table)]
    indents = [table.trivia.indent for table in tables]
    document.append(tomlkit.key(key.split(".")), item)
    for table, indent in zip(tables, indents, strict=True):
        table.trivia.indent = indent


def _refusal(key: str, path: str) -> TeamloreError:
    message = Message(
        "`{key}` is written in {path} in a form that only you can change.", key=key, path=path
    )
    return TeamloreError("bad-settings", message, Message("Edit the file."))


def _is_written_as_a_table(document: TOMLDocument, table_name: str) -> bool:
    """Say whether the file has `[mute]` or `mute = {...}`, which no `mute.x` line may add to."""
    for key, item in document.body:
        if key is None or key.key != table_name:
            continue
        # tomlkit's "super table" is one that only `mute.x` or `[mute.x]` implies.
        is_implied = isinstance(item, Table) and item.is_super_table()
        if not is_implied:
            return True
    return False


def _item(value: str | int | dict[str, str]) -> Item:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update(value)
    # tomlkit puts no spaces inside the braces, and the plain form has them.
    pairs = table.as_string().removeprefix("{").removesuffix("}")
    return tomlkit.value(f"{{ {pairs} }}")
