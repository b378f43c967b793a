"""Text that is made in English and can be shown in another language.

An error, a reason or a finding is also JSON and stored text, so it is an English `str`. It
remembers its template and values, and a surface translates those. A plain `str`, such as a
person's own words, is never translated. `make messages` extracts the templates.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class Message(str):
    """The template with its `{name}` fields filled in. A value may itself be a message.

    `forms` is the singular and plural template, if the wording depends on the value `n`.
    """

    template: str
    values: dict[str, str | float]
    forms: tuple[str, str] | None = None

    def __new__(cls, template: str, /, **values: object) -> "Message":
        kept = {name: _text_or_number(value) for name, value in values.items()}
        message = super().__new__(cls, template.format(**kept))
        message.template = template
        message.values = kept
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, str | float]]:
        return (self.template,), self.values

    def __add__(self, other: str) -> "Message":
        return joined([self, other], "")

    def __radd__(self, other: str) -> "Message":
        return joined([other, self], "")


def plural(one: str, many: str, n: int, /, **values: object) -> Message:
    """Make a message whose wording depends on a number, which the templates have as `{n}`."""
    if n == 1:
        message = Message(one, n=n, **values)
    else:
        message = Message(many, n=n, **values)
    message.forms = (one, many)
    return message


def joined(parts: "Iterable[str]", separator: str = " ") -> Message:
    """Join the parts that are not empty, so that each message among them can be translated."""
    values = {f"part{number}": part for number, part in enumerate(parts) if part}
    template = "{separator}".join("{" + name + "}" for name in values)
    return Message(template, separator=separator, **values)


def to_data(text: str | float) -> "Any":
    """Return JSON data from which `from_data` makes the same message, or the same plain text."""
    if not isinstance(text, Message):
        return text
    values = {name: to_data(value) for name, value in text.values.items()}
    return {"template": text.template, "forms": text.forms, "values": values}


def from_data(data: "Any") -> "Any":
    if not isinstance(data, dict):
        return data
    values = {name: from_data(value) for name, value in data["values"].items()}
    message = Message(data["template"], **values)
    if data["forms"]:
        one, many = data["forms"]
        message.forms = (one, many)
    return message


def _text_or_number(value: object) -> str | float:
    if isinstance(value, str | int | float):
        return value
    return str(value)
