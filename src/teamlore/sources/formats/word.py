"""A Word document, as it reads with its tracked changes accepted.

mammoth converts it to simple, well-formed HTML, from which the passages are taken.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from teamlore.model import limits
from teamlore.model.messages import Message
from teamlore.sources.document import Document, Passage
from teamlore.sources.formats import plain_text, word_markup
from teamlore.sources.formats.refusals import too_large

ENDINGS = (".docx",)
_MOST_UNPACKED_BYTES = 10 * limits.SOURCE_BYTES
# Parsed, a tag takes far more memory than its bytes.
_MOST_TAGS = 2_000_000
# Word allows no more in a table.
_MOST_COLUMNS = 63
_CHUNK_BYTES = 1 << 20
# Every other paragraph, a list's item too, becomes a `p`.
_HEADING_STYLES = """
p[style-name^='Heading'] => h1:fresh
p[style-name^='Title'] => h1:fresh
"""
# Links with these targets are a note's number, and the arrow that leads back from the note.
_NOTE_LINKS = ("#footnote-", "#endnote-")
# In a transcript from Teams, a paragraph starts with a line such as "Ana Ruiz   0:03".
_TEAMS_TURN = re.compile(r"\s*(?P<name>[^\W\d_][^\n:]{0,60}?) {2,}(?:\d+:)?\d+:\d\d *\n")
# Teams once wrote a line of times, and the name under it.
_OLDER_TEAMS_TURN = re.compile(r"\s*[\d:.]+ --> [\d:.]+ *\n(?P<name>[^\n]{0,60})\n")
_SPECIAL_HYPHENS = str.maketrans({"\N{NON-BREAKING HYPHEN}": "-", "\N{SOFT HYPHEN}": ""})


class _Cell(NamedTuple):
    """This is a table's cell. A merged one is `width` columns wide and reaches to `last_row`."""

    text: str
    width: int
    last_row: int


def is_an_archive(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def parse(name: str, data: bytes) -> Document:
    _check_archive(name, data)
    document = Document()
    characters = 0
    for passage in _passages(_as_html(data)):
        characters += len(passage.text)
        if characters > limits.SOURCE_BYTES:
            raise too_large(Message("The text of {name}", name=name), "20 MiB")
        document.passages.append(passage)
    return document


def _check_archive(name: str, data: bytes) -> None:
    """Refuse an archive that would take too much memory to parse."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > _MOST_UNPACKED_BYTES:
            raise ValueError("it unpacks to over 200 MiB")
        if sum(_count_tags(archive, member) for member in members) > _MOST_TAGS:
            raise too_large(name, f"{_MOST_TAGS:,} XML tags")


def _count_tags(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    tags = 0
    with archive.open(member) as file:
        while chunk := file.read(_CHUNK_BYTES):
            tags += chunk.count(b"<")
    return tags


def _as_html(data: bytes) -> Element:
    import mammoth  # type: ignore[import-untyped]

    result = mammoth.convert_to_html(
        word_markup.simplified(data),
        style_map=_HEADING_STYLES,
        include_default_style_map=False,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    html = result.value.translate(_SPECIAL_HYPHENS)
    return ElementTree.fromstring(f"<body>{html}</body>")


def _passages(container: Element) -> Iterator[Passage]:
    for block in container:
        if block.tag == "h1":
            yield Passage(_paragraph_text(block), is_heading=True)
        elif block.tag == "p":
            yield from _paragraph_passages(_paragraph_text(block))
        elif block.tag == "table":
            yield from map(Passage, _row_texts(block))
        else:
            yield from _passages(block)  # The list of footnotes.


def _paragraph_passages(text: str) -> list[Passage]:
    turn = _TEAMS_TURN.match(text) or _OLDER_TEAMS_TURN.match(text)
    if not turn:
        return plain_text.passages_in(text)
    return plain_text.passages_in(text[turn.end() :], plain_text.first_name_first(turn["name"]))


def _paragraph_text(paragraph: Element) -> str:
    """Return the paragraph's words, and then in brackets each link that they do not spell out."""
    words = _words(paragraph)
    pieces = [words]
    for link in paragraph.iter("a"):
        target = link.get("href", "")
        if target not in words and not target.startswith("#"):
            pieces.append(f"({target})")
    return " ".join(pieces)


def _words(element: Element) -> str:
    if element.tag == "br":
        return "\n"
    if element.get("href", "").startswith(_NOTE_LINKS):
        return ""
    pieces = [element.text or ""]
    for child in element:
        pieces.append(_words(child))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _row_texts(table: Element) -> Iterator[str]:
    """Yield each row as its cells with commas between. A merged cell is in each of its rows."""
    rows = table.findall("thead/tr") + table.findall("tbody/tr") + table.findall("tr")
    cells: dict[int, _Cell] = {}  # By the column in which each starts.
    for row_number, row in enumerate(rows):
        cells = {column: cell for column, cell in cells.items() if cell.last_row >= row_number}
        column = 0
        for element in row:
            while column in cells:
                column += cells[column].width
            cells[column] = _cell(element, row_number)
        yield ", ".join(cells[column].text for column in sorted(cells))


def _cell(element: Element, row_number: int) -> _Cell:
    width = max(1, int(element.get("colspan", 1)))
    if width > _MOST_COLUMNS:
        raise ValueError("a cell spans more columns than Word allows")
    height = int(element.get("rowspan", 1))
    paragraphs = [block for block in element.iter() if block.tag in ("p", "h1")]
    text = "\n".join(map(_paragraph_text, paragraphs))
    return _Cell(text, width, last_row=row_number + height - 1)
