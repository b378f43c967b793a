"""Checks a tool call's arguments against the tool's schema."""

from typing import Any

from mcp.types import Tool

from teamlore.model.errors import UsageError

_TYPES = {"string": str, "integer": int, "boolean": bool}


def checked(tools: list[Tool], name: str, given: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments to call the tool with, or raise an error that the model can act on."""
    schema = _tool_named(tools, name).input_schema
    properties = schema["properties"]
    arguments = {}
    for given_key, value in given.items():
        key = given_key
        if key not in properties:
            key += "s"  # Models often give one value for a list, under the singular name.
        if key not in properties:
            message = f"`{name}` does not take `{given_key}`."
            raise UsageError(message, f"It takes: {', '.join(properties)}.")
        if value is not None:
            arguments[key] = _checked_value(key, properties[key]["type"], value)
    for key in schema.get("required", ()):
        if key not in arguments:
            raise UsageError(f"`{name}` needs `{key}`.")
    return arguments


def _tool_named(tools: list[Tool], name: str) -> Tool:
    for tool in tools:
        if tool.name == name:
            return tool
    names = ", ".join(tool.name for tool in tools)
    raise UsageError(f"There is no tool `{name}`.", f"Use one of: {names}.")


def _checked_value(key: str, kind: str, value: object) -> object:
    if kind != "array":
        if not isinstance(value, _TYPES[kind]):
            raise UsageError(f"`{key}` must be of type {kind}.")
        return value
    if isinstance(value, str):
        return [value]
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise UsageError(f"`{key}` must be a list of strings.")
    return value
