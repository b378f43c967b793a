"""The errors for a source that cannot be parsed."""

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

_SAVE_AS = Message(
    "Save it as text, Markdown, .eml, .mbox, .vtt, .srt, .sbv, HTML, .docx "
    "or a Slack export's JSON, or pipe its text in."
)
# A parser's error may quote the whole source.
_CAUSE_CHARACTERS = 100


def too_large(name: str, limit: str) -> TeamloreError:
    message = Message("{name} is over the limit of {limit}.", name=name, limit=limit)
    return TeamloreError("too-large", message, Message("Split it, or read a part."))


def unsupported(name: str) -> TeamloreError:
    message = Message("{name} is not in a format that can be read.", name=name)
    return TeamloreError("unsupported", message, _SAVE_AS)


def unread_format(name: str, format_name: str) -> TeamloreError:
    message = Message(
        "{name} is not in a format that can be read ({format}).", name=name, format=format_name
    )
    return TeamloreError("unsupported", message, _SAVE_AS)


def has_nul_bytes(name: str) -> TeamloreError:
    message = Message(
        "{name} is not in a format that can be read. It has NUL bytes, so it is binary, "
        "or UTF-16 without a byte order mark.",
        name=name,
    )
    hint = Message("If it is UTF-16, convert it to UTF-8. If not: {advice}", advice=_SAVE_AS)
    return TeamloreError("unsupported", message, hint)


def damaged(name: str, cause: Exception) -> TeamloreError:
    message = Message(
        "{name} is damaged, or in a format that cannot be read ({cause}).",
        name=name,
        cause=str(cause)[:_CAUSE_CHARACTERS],
    )
    return TeamloreError("unsupported", message, _SAVE_AS)
