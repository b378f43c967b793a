"""Finds the passages that a writer typed, word for word, between what was pasted or quoted."""

import re

from teamlore.durable import clauses, grammar, prose
from teamlore.durable.clause import Clause

# The sentences of one unbroken paragraph.
Passage = list[str]

# This line stands where something was taken out, so that no quote runs across it.
_PASTED = "> pasted"
_FENCED = re.compile(r"(?s)(```|~~~).*?(?:\1|\Z)")
_HIDDEN_OR_SHOWN = re.compile(r"(?s)<!--.*?(?:-->|\Z)|!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)")
# A host wraps a pasted text, an open file or a summary in tags of its own.
_TAGGED = re.compile(
    r"(?s)(?<!`)<(details|blockquote|[a-z]+[_-][a-z_-]+)\b[^<>]{0,300}>.*?(?:</\1>|\Z)"
)
_BULLET = re.compile(r"\s{0,3}(?:[-*•]|\d{1,2}[.)])\s+")
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\.\.)(?<=[.!?])\s+")
# What follows a heading, or a label of a form or a mail, is a document.
_START_OF_A_DOCUMENT = re.compile(
    r"(?i)#{1,6} |---+$|\*\*[^*]{3,40}\*\*:?$|-+ ?forwarded|diff --git "
    r"|\**(?:title|subject|from|description|steps to reproduce|expected \w+)\**:"
)
_ANNOUNCES_A_DOCUMENT = re.compile(
    r"(?i)\b(?:this|following|attached|here(?:'s| is)(?: an?| the)?)(?: \w+)?"
    r" (?:issue|ticket|report|log|e-?mail|thread|message|feedback|review|spec|document|text)\W*$"
    r"|\bbelow\W*$"
)
# A line this long that ends no sentence was wrapped.
_SHORTEST_WRAPPED_LINE = 60


def unmarked(text: str) -> str:
    """Return the text without fenced code, images, and what is tagged or hidden in it."""
    for pattern in (_FENCED, _HIDDEN_OR_SHOWN, _TAGGED):
        text = pattern.sub(f"\n{_PASTED}\n", text)
    return text


def own(text: str) -> list[Passage]:
    """Return the passages of an `unmarked` text, up to where it hands over to a document."""
    passages = []
    is_handing_over = False
    for paragraph in _paragraphs(text):
        if _START_OF_A_DOCUMENT.match(paragraph):
            break
        if prose.is_pasted(paragraph):
            # What was announced is set apart, so the writer may go on after it.
            is_handing_over = False
            continue
        if is_handing_over:
            break
        sentences = _SENTENCE_END.split(paragraph)
        own_sentences = _before_a_colon_hands_over(sentences)
        passages.append(own_sentences)
        if own_sentences != sentences and not paragraph.endswith(":"):
            break
        is_handing_over = own_sentences != sentences or _announces_a_document(sentences[-1])
    return passages


def _announces_a_document(sentence: str) -> bool:
    return bool(_ANNOUNCES_A_DOCUMENT.search(sentence))


def _before_a_colon_hands_over(sentences: list[str]) -> list[str]:
    for at, sentence in enumerate(sentences):
        if ":" in sentence and any(map(_hands_over, clauses.read(sentence))):
            return sentences[:at]
    return sentences


def _hands_over(clause: Clause) -> bool:
    # After `don't catch that here:` comes the reason.
    is_advice = clause.is_negated or clause.has(grammar.HABITS) or clause.verb in ("use", "avoid")
    return clauses.hands_over(clause) and not is_advice


def _paragraphs(text: str) -> list[str]:
    """Return the lines without their bullets, and with wrapped ones joined."""
    paragraphs: list[str] = []
    may_go_on = False
    for line in text.split("\n"):
        line = line.rstrip()
        bullet = _BULLET.match(line)
        if bullet:
            line = line[bullet.end() :]
        is_prose = not prose.is_pasted(line)
        if may_go_on and is_prose and not bullet:
            paragraphs[-1] += " " + line.strip()
        elif line:
            paragraphs.append(line.strip() if is_prose else line)
        may_go_on = is_prose and len(line) >= _SHORTEST_WRAPPED_LINE and not line.endswith(":")
    return paragraphs
