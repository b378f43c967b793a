"""Turns a source's bytes into a document.

Each kind of source has a module here, which imports its parsing library only when it is used.
"""

import os
from collections.abc import Callable

from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.sources.document import Document, normalize
from teamlore.sources.formats import (
    mail,
    markdown,
    plain_text,
    refusals,
    slack,
    subtitles,
    unread,
    web_page,
    word,
)
from teamlore.sources.formats.decoding import decode

ENDINGS = (
    ".txt",
    ".rst",
    *markdown.ENDINGS,
    *mail.ENDINGS,
    *subtitles.ENDINGS,
    *web_page.ENDINGS,
    *word.ENDINGS,
    *slack.ENDINGS,
)
# This much of a text's start is searched for the signs of its format.
_START_CHARACTERS = 2000


def parsed(name: str, data: bytes, is_piped: bool = False) -> Document:
    """Return the document in these bytes. Their start and the name's ending tell the format."""
    if len(data) > limits.SOURCE_BYTES:
        raise refusals.too_large(name, "20 MiB")
    # Piped text may have been converted from the file whose name it has.
    format_name = unread.by_ending(_ending_of(name))
    if format_name and not is_piped:
        raise refusals.unread_format(name, format_name)
    try:
        return _parse(name, data)
    except TeamloreError:
        raise
    except Exception as error:  # noqa: BLE001 (each parser has errors of its own)
        raise refusals.damaged(name, error) from None


def _parse(name: str, data: bytes) -> Document:
    ending = _ending_of(name)
    if format_name := unread.by_bytes(data):
        raise refusals.unread_format(name, format_name)
    if word.is_an_archive(data):
        return word.parse(name, data)
    decoded = decode(data)
    start = decoded.text.lstrip()[:_START_CHARACTERS]
    if format_name := unread.by_text(start):
        raise refusals.unread_format(name, format_name)
    if ending in word.ENDINGS:
        raise refusals.unsupported(name)
    if "\0" in decoded.text:
        raise refusals.has_nul_bytes(name)
    if ending in mail.ENDINGS or mail.looks_like(decoded.text, has_an_ending=bool(ending)):
        # A mail's parts name their own code pages, so its parser needs those bytes as they are.
        if decoded.is_unicode:
            data = decoded.text.encode()
        return mail.parse(data)
    parse = _parser_for(ending, start)
    return parse(normalize(decoded.text))


def _ending_of(name: str) -> str:
    """Return a file's ending. A URL has none, since an agent may have converted what it fetched."""
    if "://" in name:
        return ""
    return os.path.splitext(name)[1].lower()


def _parser_for(ending: str, start: str) -> Callable[[str], Document]:
    if ending in subtitles.ENDINGS or subtitles.looks_like(start):
        return subtitles.parse
    if ending in web_page.ENDINGS or web_page.looks_like(start):
        return web_page.parse
    if ending in slack.ENDINGS or slack.looks_like(start):
        return slack.parse
    if ending in markdown.ENDINGS or (ending != ".txt" and markdown.looks_like(start)):
        return markdown.parse
    return plain_text.parse
