"""How a page shows the marks in a Serena memory: as they are written, with each name a link."""

from teamlore.layouts.serena import marks
from teamlore.model.record import RELATIONS, Link, WrittenLink


def links(text: str, are_examples: bool) -> list[WrittenLink]:
    """Return the links by name. Those that `are_examples` need not lead anywhere."""
    shown = []
    for mark in marks.links(text):
        is_an_example = are_examples and mark.relation not in RELATIONS
        link = Link(mark.relation, mark.target, is_doubtful=mark.is_doubtful or is_an_example)
        shown.append(_shown(text, mark, link))
    return shown


def _shown(text: str, mark: marks.LinkMark, link: Link) -> WrittenLink:
    start, end = mark.span
    name_start, name_end = mark.name_span
    written = text[start:end]
    if written.startswith(("`mem:", "mem:")) and "," not in written:
        label = written.strip("`")
        anchor = label.partition("#")[2]
        return WrittenLink(link, start, end, label, anchor, is_code=label != written)

    opening = text[start:name_start]
    if opening.startswith("[") and opening.rstrip().endswith("]("):
        # Left to Markdown, `[link:refines](name)` would hide the name.
        return WrittenLink(link, start, name_end, mark.target, before=opening)
    if opening.endswith("`") and text.startswith("`", name_end):
        return WrittenLink(link, name_start - 1, name_end + 1, mark.target, is_code=True)
    return WrittenLink(link, name_start, name_end, mark.target)


def citations(text: str) -> list[WrittenLink]:
    """Return each citation of code as a link to its file. It is never a broken link."""
    shown = []
    for citation, (start, end) in marks.citations(text):
        link = Link("cites", f"/{citation.path}", by_path=True, is_doubtful=True)
        opening, _, cited = text[start : end - 1].partition("(")
        anchor = ""
        if citation.lines:
            anchor = f"L{citation.lines}"
        shown.append(WrittenLink(link, start, end, cited, anchor, before=f"{opening}(", after=")"))
    return shown
