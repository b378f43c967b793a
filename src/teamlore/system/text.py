"""Bytes as editors save them, to text and back."""

import codecs

from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def encoding_of(data: bytes) -> tuple[bytes, str]:
    """The byte order mark, which may be empty, and the encoding."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return mark, encoding
    # Without a mark, UTF-16 shows as zero bytes on one side of each ASCII character.
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if abs(even - odd) > max(1, len(data[:400]) // 16):
        return b"", "utf-16-be" if even > odd else "utf-16-le"
    return b"", "utf-8"


def decode(data: bytes) -> str:
    """The text, with LF line ends. A legacy code page is refused, since it could only be guessed."""
    mark, encoding = encoding_of(data)
    data = data[len(mark) :]
    try:
        text = with_lf(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = with_lf(data[: error.start].decode(encoding, "replace")).count("\n") + 1
        message = Message("The file is not valid {encoding}.", encoding=encoding.upper())
        raise Unreadable(line, message, Message("Save it as UTF-8."), "bad-encoding") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable(
            line,
            Message("The file holds binary data."),
            Message("Save it as UTF-8 text."),
            "bad-encoding",
        )
    return text.lstrip("\ufeff")


def decode_loosely(data: bytes | None) -> str:
    """Like `decode`, for showing and comparing: it never fails, and different bytes stay different."""
    mark, encoding = encoding_of(data or b"")
    return with_lf((data or b"")[len(mark) :].decode(encoding, "backslashreplace"))


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def same(one: bytes | None, other: bytes | None) -> bool:
    """Equal but for line ends and encoding, which git may convert on checkout."""
    if one is None or other is None or one == other:
        return one == other
    return decode_loosely(one) == decode_loosely(other)
