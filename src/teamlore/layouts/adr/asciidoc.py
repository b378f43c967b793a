"""Turns the AsciiDoc that ADRs use into Markdown, line for line. Other markup stays as text."""

import posixpath
import re

_HEADING = re.compile(r"(={1,6}) +(\S.*)")
_ATTRIBUTE = re.compile(r":(?P<name>[\w!-]+):(?: +(?P<value>.*))?")
# The attributes that a reader needs, and the label that each gets.
_LABELS = {
    "status": "Status",
    "date": "Date",
    "revdate": "Date",
    "supersedes": "Supersedes",
    "superseded-by": "Superseded by",
}
_CODE_DELIMITER = re.compile(r"-{4,}|\.{4,}|```.*")
_COMMENT_DELIMITER = re.compile(r"/{4,}")
# Comments, block attributes, anchors, conditions, and the delimiters of blocks of prose.
_UNSEEN = re.compile(r"//.*|\[[^\]]*\]\]?|(?:ifn?def|endif|toc)::.*|[=*_]{4,}|--|\+|\|={3,}")
_LIST_ITEM = re.compile(r"(\*{1,5}|\.{1,5}) +(.*)")
_TERM = re.compile(r"^([^\s:][^:]{0,80}):{2,4}(?= |$)")
# Some write an ADR's sections as the terms of a list.
_SECTION_TERM = re.compile(r"(?i)(status|context|decision|consequences)::")
_MACRO = re.compile(
    r"\b(?:(?P<kind>link|xref):|(?=https?://))(?P<target>[^\s\[\]]{1,500})\[(?P<label>[^\[\]]*)\]"
)
_CROSS_REFERENCE = re.compile(r"<<(?P<target>[^\s,<>]+)(?:, *(?P<label>[^<>]*))?>>")
_STRUCK_OUT = re.compile(r"\[\.?line-through\][#*]([^#*]+)[#*]")
# The style in front of a cell, as in `h|` or `2+|`.
_CELL_STYLE = re.compile(r"^[\d.+*<>^]*[adehlms]?(?=\|)")


def as_markdown(text: str) -> str:
    lines: list[str] = []
    attributes: dict[str, str] = {}
    closing = ""
    row = None
    for line in text.split("\n"):
        line = line.rstrip()
        if closing:
            is_comment = closing.startswith("/")
            if line == closing:
                closing = ""
                line = "```"
            lines.append("" if is_comment else line)
        elif _COMMENT_DELIMITER.fullmatch(line):
            closing = line
            lines.append("")
        elif _CODE_DELIMITER.fullmatch(line):
            closing = "```" if line.startswith("`") else line
            lines.append("```")
        else:
            line = _line(line, attributes)
            is_one_cell = line.startswith("|") and line.count("|") == 1
            # The cells of a row may each have a line.
            if is_one_cell and row is not None:
                lines[row] += f" {line}"
                line = ""
            else:
                row = len(lines) if is_one_cell else None
            lines.append(line)
    return "\n".join(lines)


def _line(line: str, attributes: dict[str, str]) -> str:
    """Return one line as Markdown. If it sets an attribute, that is added to `attributes`."""
    if attribute := _ATTRIBUTE.fullmatch(line):
        name = attribute["name"].lower()
        attributes[name] = attribute["value"] or ""
        if name in _LABELS:
            return f"{_LABELS[name]}: {_inline(attributes[name])}"
        return ""
    if _UNSEEN.fullmatch(line):
        return ""
    line = re.sub(r"\{([\w-]+)\}", lambda use: attributes.get(use[1].lower(), use[0]), line)
    line = _inline(line.removesuffix(" +"))
    if heading := _HEADING.fullmatch(line):
        return f"{'#' * len(heading[1])} {heading[2]}"
    if term := _SECTION_TERM.fullmatch(line):
        return f"## {term[1]}"
    if item := _LIST_ITEM.fullmatch(line):
        bullet = "-" if item[1].startswith("*") else "1."
        return f"{'  ' * (len(item[1]) - 1)}{bullet} {item[2].replace('[*]', '[x]')}"
    return _TERM.sub(r"\1:", _CELL_STYLE.sub("", line))


def _inline(text: str) -> str:
    text = _STRUCK_OUT.sub(r"~~\1~~", text)
    text = _MACRO.sub(_macro_link, text)
    return _CROSS_REFERENCE.sub(_cross_reference, text)


def _macro_link(macro: re.Match[str]) -> str:
    if macro["kind"] == "xref":
        return _cross_reference(macro)
    return f"[{macro['label'] or macro['target']}]({macro['target']})"


def _cross_reference(reference: re.Match[str]) -> str:
    """Return a link to another document, or only the words of one within this document."""
    path, anchor_sign, _ = reference["target"].partition("#")
    label = reference["label"] or reference["target"]
    has_ending = bool(posixpath.splitext(path)[1])
    if not path or not (anchor_sign or has_ending):
        return label
    if not has_ending:
        path += ".adoc"
    return f"[{label}]({path})"
