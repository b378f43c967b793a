"""Turns the bytes that editors save into text."""

import codecs

from teamlore.model.errors import Unreadable
from teamlore.model.messages import Message

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# A file with no mark is judged by its start. It is UTF-16 if its zero bytes lean to one side
# by more than this share of the sample.
_SAMPLE_BYTES = 400
_UTF16_ZERO_SHARE = 1 / 16


def encoding_of(data: bytes) -> tuple[bytes, str]:
    """Return the byte order mark, which may be empty, and the encoding."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return mark, encoding
    # Without a mark, UTF-16 shows as a zero byte on one side of each ASCII character.
    sample = data[:_SAMPLE_BYTES]
    zeros_before = sample[::2].count(0)
    zeros_after = sample[1::2].count(0)
    margin = max(1, len(sample) * _UTF16_ZERO_SHARE)
    if zeros_before - zeros_after > margin:
        return b"", "utf-16-be"
    if zeros_after - zeros_before > margin:
        return b"", "utf-16-le"
    return b"", "utf-8"


def decode(data: bytes) -> str:
    """Return the text, with LF line ends.

    A legacy code page is refused, since it could only be guessed.
    """
    mark, encoding = encoding_of(data)
    data = data.removeprefix(mark)
    try:
        text = with_lf(data.decode(encoding))
    except UnicodeDecodeError as error:
        before = with_lf(data[: error.start].decode(encoding, "replace"))
        line = before.count("\n") + 1
        message = Message("The file is not valid {encoding}.", encoding=encoding.upper())
        raise Unreadable(line, message, Message("Save it as UTF-8."), "bad-encoding") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        message = Message("The file holds binary data.")
        raise Unreadable(line, message, Message("Save it as UTF-8 text."), "bad-encoding")
    return text.lstrip("\ufeff")


def decode_loosely(data: bytes | None) -> str:
    """Return text for showing and comparing. It never fails, and different bytes stay different."""
    if not data:
        return ""
    mark, encoding = encoding_of(data)
    return with_lf(data.removeprefix(mark).decode(encoding, "backslashreplace"))


def with_lf(text: str) -> str:
    """Return the text with each CRLF or CR turned into LF."""
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n").replace("\r", "\n")


def same(one: bytes | None, other: bytes | None) -> bool:
    """Say whether two files are equal but for line ends and encoding, which git may convert."""
    if one == other:
        return True
    if one is None or other is None:
        return False
    return decode_loosely(one) == decode_loosely(other)
