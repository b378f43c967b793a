"""Tells what one of memory-keeper's templates came with from what a person has filled in."""

import re

from teamlore.markdown import blocks

_BLANK_TO_FILL_IN = re.compile(
    r"""
      (?<!\[)\[[^\[\]\n]*\](?![(\[:])   # [name], unless it is a link
    | <(?!\w+://|[\w.+-]+@)[^<>\n]*>    # <name>, but not an address
    | _{3,}
    | \{[^{}\n]*\}                      # {name}
    | \.\.\. | …
    | \b(?:TODO|TBD)\b
    | \(e\.g\.[^)\n]{0,300}\)
    """,
    re.VERBOSE,
)
# A line that shows the form: `[date] ...`, `**Name** - ...`, `Format: ...` or `Example: ...`.
_EXAMPLE = re.compile(
    r"(?i)(?:[-*] +)?\**"
    r"(?:\[(?:date|y{4}-m+-d+)\]|\[?name\]?\*\* +-|(?:format|example)s?"
    r"(?: (?:\(|(?:entr|line|row|per|for|of|is|to)\w{0,3}\b)[^\n]{0,40})?\**:)"
)
# In a list, `Format:` is as often a fact, such as how somebody likes a report.
_FORMAT_IN_PLAIN_WORDS = re.compile(r"(?i)[-*] +\**formats?\**:(?:\*\*)? [^`\[<{*]+")
# A quotation, or a text that is all in italics or in parentheses.
_ASIDE = re.compile(r"(?s)>.*|_[^_].*_|\*[^*]+\*|\([^()]*\)")
_INSTRUCTION_WORD = re.compile(
    r"(?i)\b(?:fill|add|list|replace|here|your?|e\.g|examples?|empty|yet|this file)\b"
)
_ONLY_A_LABEL = re.compile(r".*:\**")
_LEADING_LABEL = re.compile(r"^\*\*[^*\n]+(?::\*\*|\*\*:)|^\**[^:\n]{1,40}:")

_IN_PARENTHESES = re.compile(r"[_*]?\((?P<inside>[^()]*)\)[_*]?\.?")
# A prompt may ask for two things, as in `(a tool) - and how it is set up (its lists)`.
_SECOND_REQUEST = re.compile(r"(?<=\))[ ,–—-]+(?:and|or|plus) [^()\n]*\([^()\n]*\)$")
_NO_ANSWER_YET = re.compile(
    r"(?i)[?—–-]|(?:e\.g\.|to be (?:filled|added|completed)\b).*|([_*])your [^_*]*\1"
)
_ANSWER_OF_NOTHING = re.compile(r"(?i)(?:none|nobody|no one|n/a|vacant)\b")

# Prose is an instruction only if it has all three of these, since each alone is ordinary.
_ASKS_TO_WRITE = re.compile(r"(?i)(?:^|[.,;:] )(?:answer|paste|fill|list|describe|give|note) ")
_ADDRESSES_THE_READER = re.compile(r"(?i)\byour?\b|<\w+>")
_IS_ABOUT_THE_MEMORY = re.compile(
    r"(?i)\b(?:claude|codex|co-?pilot|workflows|memory/|here|below|this (?:file|section))\b"
)


def is_unfilled(written: str) -> bool:
    """Return whether this is an instruction, an example, a bare label, or blanks to fill in."""
    if written.startswith("|"):
        return _is_an_empty_table(written)
    if _EXAMPLE.match(written) and not _FORMAT_IN_PLAIN_WORDS.fullmatch(written):
        return True
    first_line, *below = re.split(r"\n +[-*+](?= |$)", written)
    if below:
        return is_unfilled(first_line) and all(_is_blank(item.strip()) for item in below)
    text = written
    if not re.search(r"\w", re.sub(r"^\d+[.)]", "", text)):
        return True
    if bullet := blocks.BULLET.match(written):
        text = written[bullet.end() :]
    if _ASIDE.fullmatch(text) and _INSTRUCTION_WORD.search(text):
        return True
    if _ONLY_A_LABEL.fullmatch(text):
        return True
    label = _LEADING_LABEL.match(text)
    if label and _is_a_prompt(text[label.end() :].strip()):
        return True
    without_blanks = _BLANK_TO_FILL_IN.sub("", text)
    if without_blanks == text:
        return False
    return not re.search(r"\w", _LEADING_LABEL.sub("", without_blanks))


def _is_an_empty_table(table: str) -> bool:
    rows = table.split("\n")[1:]
    if not rows:
        return False
    return all(_is_blank(cell.strip()) for row in rows for cell in row.split("|"))


def _is_blank(value: str) -> bool:
    return _is_a_prompt(value) or not re.search(r"\w", _BLANK_TO_FILL_IN.sub("", value))


def _is_a_prompt(value: str) -> bool:
    """Return whether a label's value, such as `(name, title)`, only says what belongs there."""
    if _NO_ANSWER_YET.fullmatch(value):
        return True
    prompt = _IN_PARENTHESES.fullmatch(_SECOND_REQUEST.sub("", value))
    if prompt is None:
        return False
    inside = prompt["inside"]
    if _ANSWER_OF_NOTHING.match(inside):
        return False
    # A name or a number is an answer that somebody typed between the parentheses.
    return inside[:1].islower() or bool(_INSTRUCTION_WORD.search(inside))


def explains_its_heading(paragraph: str) -> bool:
    """Return whether the paragraph right below a heading only says what belongs there."""
    if _IN_PARENTHESES.fullmatch(paragraph):
        return True
    signs = (_ASKS_TO_WRITE, _ADDRESSES_THE_READER, _IS_ABOUT_THE_MEMORY)
    return all(sign.search(paragraph) for sign in signs)
