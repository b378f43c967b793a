"""Which of the files that a shelf does not read are named, since they may hold knowledge."""

import os

from teamlore.model.shelf import Shelf

# The role of such a file in the index and in `shelf list`.
ROLE = "unread"
_MOST_NAMED = 10

# Nobody expects these to be records: pictures, media, archives, code, and what editors leave.
_NO_TEXT_TO_READ = """
    png jpg jpeg gif svg webp avif bmp ico tif tiff heic eps psd
    drawio dio excalidraw canvas base puml plantuml mmd dot d2 vsdx graffle
    mp3 mp4 m4a mov wav webm ogg ttf otf woff woff2 zip gz tgz tar 7z
    py pyc js mjs ts css scss sh bat ps1 rb go rs java c h sql db sqlite pkl
    lock tmp bak orig rej swp log
"""
_DOCUMENTS = "txt text rst adoc asciidoc mdx mdc mdown mkd org textile wiki doc docx odt rtf pdf"
_QUIET_ENDINGS = frozenset(_NO_TEXT_TO_READ.split())
_DOCUMENT_ENDINGS = frozenset(_DOCUMENTS.split())


def is_worth_naming(shelf: Shelf, name: str) -> bool:
    """Say whether a person might take a file of this name for a record."""
    ending = os.path.splitext(name)[1].removeprefix(".").lower()
    # A shelf at the root shares its folder with the code.
    if not shelf.folder:
        return ending in _DOCUMENT_ENDINGS
    return ending not in _QUIET_ENDINGS and not name.endswith("~")


def named(paths: list[str]) -> str:
    """Return the first few paths as one text."""
    if len(paths) > _MOST_NAMED:
        return ", ".join([*paths[:_MOST_NAMED], "…"])
    return ", ".join(paths)
