"""Checks a tool call's arguments against the tool's schema."""

import json
import re
from typing import Any

from mcp.types import Tool

from teamlore.model.errors import UsageError

_TYPES = {"string": str, "integer": int, "boolean": bool}
# Such as `['a', 'b']`, which is not JSON, and would otherwise be stored as one odd item.
_MISWRITTEN_LIST = re.compile(r"""\[\s*["'].*["'],?\s*\]""", re.DOTALL)
# JSON can spell one as an escape, but no file or database takes it.
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")


def checked(tools: list[Tool], name: str, given: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments to call the tool with, or raise an error that the model can act on."""
    schema = _tool_named(tools, name).input_schema
    properties = schema["properties"]
    required = schema.get("required", ())
    arguments = {}
    for given_key, given_value in given.items():
        key = given_key
        if key not in properties:
            key += "s"  # Models often give one value for a list, under the singular name.
        if key not in properties:
            message = f"`{name}` does not take `{given_key}`."
            raise UsageError(message, f"It takes: {', '.join(properties)}.")
        kind = properties[key]["type"]
        value = _decoded(given_value, kind, key in required)
        if value is not None:
            arguments[key] = _checked_value(key, kind, value)
    for key in required:
        if key not in arguments:
            raise UsageError(f"`{name}` needs `{key}`.")
    return arguments


def _tool_named(tools: list[Tool], name: str) -> Tool:
    for tool in tools:
        if tool.name == name:
            return tool
    names = ", ".join(tool.name for tool in tools)
    raise UsageError(f"There is no tool `{name}`.", f"Use one of: {names}.")


def _decoded(value: object, kind: str, is_required: bool) -> object:
    """Return what the value stands for. Some clients and models send every value as JSON text."""
    if not isinstance(value, str):
        return value
    if kind == "string":
        # A text that the tool cannot do without may well be this word, as a query may.
        if value == "null" and not is_required:
            return None
        return value
    try:
        decoded = json.loads(value)
    except (ValueError, RecursionError):
        return value
    if kind == "array" and not isinstance(decoded, list | None):
        return value  # One item, such as the tag `2026`.
    return decoded


def _checked_value(key: str, kind: str, value: object) -> object:
    if kind == "array":
        return _checked_list(key, value)
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    # To `isinstance`, a boolean is an integer too.
    if type(value) is not _TYPES[kind]:
        raise UsageError(f"`{key}` must be of type {kind}.")
    return value


def _checked_list(key: str, value: object) -> list[str]:
    if isinstance(value, str) and not _MISWRITTEN_LIST.fullmatch(value.strip()):
        return [value]
    if not isinstance(value, list) or not all(_is_text(item) for item in value):
        raise UsageError(f"`{key}` must be a list of strings.")
    return value


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not _HALF_A_CHARACTER.search(value)
