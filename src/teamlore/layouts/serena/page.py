"""The head of a Serena memory, and the marks that give it a status.

The head is the title, labelled lines such as `**Tags**: a, b`, a line that dates the memory, and
the banner of a retired one. The tail, with links and citations, is described in `marks`.
"""

import re

from teamlore.layouts.pages import Span
from teamlore.layouts.serena import marks
from teamlore.markdown import labels, prose

LABEL_FORM = "**{}**: {}"
FIRST_RECORDED = r"\[(?P<day>\d{4}-\d\d-\d\d)\] \[[^\]\n]+\]: First recorded\."
_OUR_BANNER = r"> \*\*DEPRECATED \(\d{4}-\d\d-\d\d\)\*\*: This memory is retired\."
# A labelled line that wraps onto the next is part of the body.
_LABELLED_LINE = r"\*\*(?:Entity ID|Tags|Summary)\*\*: .*(?!\n[^\s*])"
_HEAD = re.compile(
    rf"(?m)(?:\s*^# .*$)?(?:\s*^(?:{FIRST_RECORDED}|{_OUR_BANNER}|{_LABELLED_LINE})$)*\n?"
)
# A quotation whose first line calls something deprecated, and then has a date.
_ANY_BANNER = re.compile(
    r"(?m)^>(?>.*?(?i:deprecated|superseded|obsolete)).*\d{4}-\d\d-\d\d.*(?:\n>.*)*"
)
_STRUCK_TEXT_HEADING_OR_NUMBER = re.compile(r"(?s:~~.*?~~)|(?m:^#.*|^ *\d+\.)")
# `[REVIEW]` at the start of a line, list item, heading or observation marks a draft.
_REVIEW_MARK = re.compile(
    r"(?m)^(?P<before>(?:[-*] |#+ )?(?:\[\d{4}-\d\d-\d\d\] \[[^\]\n]+\]: )?)\[REVIEW\] ?"
)


def body_span(page: str) -> Span:
    """Return where the body is: after the head, and before the Relations and Citations."""
    start = 0
    if head := _HEAD.match(page):
        start = head.end()
    may_have_tail = "## Relations" in page or "## Citations" in page
    if may_have_tail and (tail := marks.TAIL.search(prose.outside_fences(page))):
        return Span(start, tail.start())
    return Span(start, len(page))


def with_label(page: str, label: str, value: str) -> str:
    """Return the page with this labelled line set. An empty value removes it."""
    head_end = body_span(page).start
    head = labels.with_value(page[:head_end], label, value, LABEL_FORM)
    rest = page[head_end:]
    has_blank_line_between = "\n\n" in head[-2:] + rest[:1]
    if rest.strip() and not has_blank_line_between:
        return f"{head}\n{rest}"
    return head + rest


def status(head: str, page: str) -> str:
    """Return `deprecated`, `draft`, or "" if the page says neither."""
    if has_our_banner(head) or _is_all_struck_through(page):
        return "deprecated"
    if "[REVIEW]" in page and has_review_mark(prose.outside_fences(page)):
        return "draft"
    return ""


def _is_all_struck_through(page: str) -> bool:
    """Return whether the page has somebody's banner, and nothing that is not struck through.

    Unlike ours, such a banner speaks only for the text that is struck through below it.
    """
    if "~~" not in page:
        return False
    banner = _ANY_BANNER.search(page)
    if banner is None:
        return False
    rest = page[: banner.start()] + page[banner.end() :]
    return not re.search(r"\w", _STRUCK_TEXT_HEADING_OR_NUMBER.sub("", rest))


def has_our_banner(text: str) -> bool:
    """Return whether the text has the banner with which teamlore retires a memory."""
    return "DEPRECATED" in text and bool(re.search(_OUR_BANNER, text))


def with_our_banner(text: str, page_start: int, day: str) -> str:
    """Return the file's text with the banner below its title, or else at the top of its page."""
    offset = page_start
    if title := re.compile(r"# .*").match(text, page_start):
        offset = title.end()
    banner = f"> **DEPRECATED ({day})**: This memory is retired."
    return labels.with_content(text, offset, offset, banner)


def without_our_banner(text: str) -> str:
    return re.sub(rf"(?m)^{_OUR_BANNER}\n*", "", text)


def has_review_mark(text: str) -> bool:
    return bool(_REVIEW_MARK.search(text))


def without_review_marks(page: str) -> str:
    return _REVIEW_MARK.sub(r"\g<before>", page)
