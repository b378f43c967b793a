"""Turns a source's bytes into a document.

Each kind of source has a module here, which imports its parsing library only when it is used.
"""

import os
from collections.abc import Callable

from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.sources.document import Document, normalize
from teamlore.sources.formats import mail, markdown, plain_text, slack, subtitles, web_page, word
from teamlore.sources.formats.decoding import decode
from teamlore.sources.formats.refusals import damaged, has_nul_bytes, too_large, unsupported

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
# PDF and RTF may decode as text, but that text is not their words.
_UNSUPPORTED_STARTS = ("%PDF-", "{\\rtf")
# This much of a text's start is searched for the signs of its format.
_START_CHARACTERS = 2000


def parsed(name: str, data: bytes) -> Document:
    """Return the document in these bytes. Their start and the name's ending tell the format."""
    if len(data) > limits.SOURCE_BYTES:
        raise too_large(name, "20 MiB")
    try:
        return _parse(name, data)
    except TeamloreError:
        raise
    except Exception as error:  # noqa: BLE001 (each parser has errors of its own)
        raise damaged(name, error) from None


def _parse(name: str, data: bytes) -> Document:
    if word.is_an_archive(data):
        return word.parse(name, data)
    ending = _ending_of(name)
    decoded = decode(data)
    if decoded.text.startswith(_UNSUPPORTED_STARTS) or ending in word.ENDINGS:
        raise unsupported(name)
    if "\0" in decoded.text:
        raise has_nul_bytes(name)
    if ending in mail.ENDINGS or (not ending and mail.looks_like(decoded.text)):
        # A mail's parts name their own code pages, so its parser needs those bytes as they are.
        if decoded.is_unicode:
            data = decoded.text.encode()
        return mail.parse(data)
    parse = _parser_for(ending, decoded.text.lstrip()[:_START_CHARACTERS])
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
