"""Turns the reStructuredText that ADRs use into Markdown, line for line.

Other markup stays as text. docutils would refuse Sphinx's roles, and lose the numbers of lines.
"""

import re

_ADORNMENT = re.compile(r"""([=\-~^"'`#*+_:.])\1{2,}""")
_TARGET = re.compile(r"(?m)^\.\. _`?(?P<name>[^:`\n]+)`?: +(?P<address>\S+)")
_DIRECTIVE = re.compile(r" *\.\. +(?P<name>[\w:-]+)::(?P<rest>.*)")
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "mermaid", "graphviz", "uml", "math", "raw")
_OPTION = re.compile(r" +:[\w-]+:(?: .*)?")
_FIELD = re.compile(r"^:([\w -]+):(?= |$)")
_GRID_LINE = re.compile(r" *\+[-=+]+\+")
_SIMPLE_TABLE_BORDER = re.compile(r" *=+(?: +=+)+")
# A literal, or else words in backticks with a role before them or a link's `_` after them.
_INLINE = re.compile(
    r"``(?P<literal>.+?)``"
    r"|(?::(?P<role>[\w:-]{1,30}):)?`(?P<words>[^`]{1,500})`(?P<is_link>__?)?"
    r"|(?<![\w.-])(?P<name>[^\W_][\w.-]{0,100})_(?!\w)"
)
_WITH_ADDRESS = re.compile(r"(?s)(?P<label>.*)<(?P<address>[^<>]+)>")


def as_markdown(text: str) -> str:
    addresses = {_folded(name): address for name, address in _TARGET.findall(text)}
    lines = [line.rstrip() for line in text.split("\n")] + [""]
    _mark_simple_tables(lines)
    _mark_headings(lines)
    parts = []
    prose: list[str] = []
    position = 0
    while position < len(lines):
        code = _code_at(lines, position)
        if code:
            parts += [*_with_inline_markup(prose, addresses), *code]
            prose = []
            position += len(code)
        else:
            block = _prose_at(lines, position)
            prose += block
            position += len(block)
    return "\n".join([*parts, *_with_inline_markup(prose, addresses)])


def _folded(name: str) -> str:
    return " ".join(name.lower().split())


def _mark_simple_tables(lines: list[str]) -> None:
    """Put bars between the columns of each table that has only borders of `=`."""
    starts: list[int] = []
    for position, line in enumerate(lines):
        if _SIMPLE_TABLE_BORDER.fullmatch(line):
            starts = [column.start() for column in re.finditer("=+", line)]
            lines[position] = "|---" * len(starts) + "|"
        elif not line:
            starts = []
        elif starts:
            ends = [*starts[1:], len(line)]
            cells = [line[start:end].strip() for start, end in zip(starts, ends, strict=True)]
            lines[position] = f"| {' | '.join(cells)} |"


def _mark_headings(lines: list[str]) -> None:
    """Put hashes in place of adornments. Each new style of adornment is one level lower."""
    styles = []
    has_title = False
    for position in range(1, len(lines)):
        title = lines[position - 1]
        if not _ADORNMENT.fullmatch(lines[position]) or not re.search(r"\w", title):
            continue
        has_overline = position > 1 and lines[position - 2] == lines[position]
        style = (lines[position][0], has_overline)
        if style not in styles:
            styles.append(style)
        level = styles.index(style) + 1
        # Some give the title and its sections one style.
        if level == 1 and has_title:
            level = 2
        has_title = True
        lines[position - 1] = f"{'#' * min(level, 6)} {title.strip()}"
        lines[position] = ""
        if has_overline:
            lines[position - 2] = ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _block_end(lines: list[str], start: int, indent: int) -> int:
    """Return the position after the last line from `start` on that is indented by more."""
    end = start
    for position in range(start, len(lines)):
        if lines[position] and _indent(lines[position]) <= indent:
            break
        if lines[position]:
            end = position + 1
    return end


def _code_at(lines: list[str], position: int) -> list[str]:
    """Return the fenced block that starts at a directive, or at the blank line after `::`."""
    opening = lines[position]
    if directive := _DIRECTIVE.fullmatch(opening):
        if directive["name"] not in _CODE_DIRECTIVES:
            return []
    else:
        earlier = lines[position - 1]
        if opening or not earlier.endswith("::") or _DIRECTIVE.fullmatch(earlier):
            return []
        opening = earlier
    end = _block_end(lines, position + 1, _indent(opening))
    # The closing fence needs a blank line to stand on.
    if end == position + 1 or lines[end]:
        return []
    return ["```", *lines[position + 1 : end], "```"]


def _prose_at(lines: list[str], position: int) -> list[str]:
    """Return the line at this position as Markdown, with the lines that belong to it."""
    line = lines[position]
    if directive := _DIRECTIVE.fullmatch(line):
        if directive["name"] == "list-table":
            return _list_table(lines[position : _block_end(lines, position + 1, _indent(line))])
        return [f"{directive['name'].capitalize()}:{directive['rest']}"]
    is_comment_or_target = re.match(r" *\.\.(?: (?!\[)|$)", line)
    if is_comment_or_target:
        return [""] * (_block_end(lines, position + 1, _indent(line)) - position)
    if _OPTION.fullmatch(line) and _DIRECTIVE.fullmatch(lines[position - 1]):
        return [""]
    if _GRID_LINE.fullmatch(line):
        return [line.replace("+", "|").replace("=", "-")]
    if line.endswith("::"):
        line = line[:-1]
    return [_FIELD.sub(r"\1:", line)]


def _list_table(lines: list[str]) -> list[str]:
    """Return the table with each row on the line of its first cell."""
    table = [""] * len(lines)
    row = None
    for position, line in enumerate(lines):
        text = line.strip()
        if text.startswith("* -"):
            row = position
            text = text.removeprefix("* ")
        if row is not None and text:
            table[row] = f"{table[row]} {re.sub(r'^-(?= |$)', '|', text)}".strip()
    return table


def _with_inline_markup(lines: list[str], addresses: dict[str, str]) -> list[str]:
    if not lines:
        return []
    return _INLINE.sub(lambda markup: _inline(markup, addresses), "\n".join(lines)).split("\n")


def _inline(markup: re.Match[str], addresses: dict[str, str]) -> str:
    if markup["literal"]:
        return f"`{markup['literal']}`"
    if name := markup["name"]:
        if _folded(name) in addresses:
            return f"[{name}]({addresses[_folded(name)]})"
        return markup[0]
    if not markup["is_link"] and markup["role"] not in ("doc", "ref"):
        return f"`{markup['words']}`"

    label = markup["words"]
    address = addresses.get(_folded(label), "")
    if markup["role"] == "doc":
        address = label
    if written := _WITH_ADDRESS.fullmatch(label):
        address = "".join(written["address"].split())
        label = written["label"].strip() or address
    # A path from Sphinx's root, or a label, could be in any file.
    if not address or markup["role"] == "ref" or address.startswith("/"):
        link = label
    elif markup["role"] == "doc":
        link = f"[{label}]({address.removesuffix('.rst')}.rst)"
    else:
        link = f"[{label}]({address})"
    return link + "\n" * (markup[0].count("\n") - link.count("\n"))
