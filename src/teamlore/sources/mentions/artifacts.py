"""Finds what a sentence names that could be read: links, tickets, files and documents."""

import re

from teamlore.index import terms
from teamlore.sources import well_known
from teamlore.sources.mentions.names import CAPITALISED_WORD, CAPITALISED_WORDS, TAKEN, Name

ARTIFACT_KINDS = ("link", "ticket", "file", "document")

_DOCUMENT_NOUNS = (
    "doc|document|deck|slides|dashboard|spreadsheet|sheet|runbook|playbook|handbook|guide"
    "|guidelines|spec|specification|report|roadmap|memo|checklist|wiki|post-?mortem|write-?up"
    "|proposal|brief|plan|policy|tracker|manual|rfc|prd|one-pager|page|notebook|workbook|register"
    "|matrix|template|presentation|paper|study|faq|charter|diagram|notes|board|log"
)
# These mean a document even when its name has no capitals.
_SURE_DOCUMENT_NOUNS = "doc|deck|dashboard|spreadsheet|runbook|playbook|post-?mortem|one-pager|spec"
# After a single word these seldom mean a document: "Settings page" is a screen.
_UNSURE_DOCUMENT_NOUNS = ("page", "plan", "log", "notes", "policy", "report")
_FILE_ENDINGS = (
    "md|txt|rst|pdf|docx?|xlsx?|pptx?|csv|tsv|json|ya?ml|toml|ini|cfg|conf|xml|html|sql|ipynb"
    "|png|jpe?g|svg|fig|key|zip|log|py|js|jsx|ts|tsx|go|rs|rb|java|kt|swift|cpp|cs|sh|tf|proto"
    "|vtt|srt|eml"
)

# For example: "https://example.com/a", "www.example.com" or "go/oncall".
_URL = re.compile(r"""(?:\bhttps?://|\bwww\.)[^\s<>"“”]+|\bgo/[a-z][\w-]{2,}""")
_MAIL_ADDRESS_OR_SECRET = re.compile(r"[\w.+-]{1,64}@[\w.-]+|\[redacted\]")
# For example: "wiki.example.com/plan".
_URL_WITHOUT_SCHEME = re.compile(
    r"(?<![\w./-])(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|internal)/[^\s<>\"“”]+"
)
_FILE = re.compile(rf"(?<![\w./~-])[\w./~-]*\w\.(?:{_FILE_ENDINGS})\b(?![/-]|\.\w)")
_TICKET = re.compile(
    r"\b[A-Z][A-Z0-9]{1,9}-\d{1,7}\b(?![.-]\d)"  # OPS-12
    r"|(?<![\w/&.-])(?:[\w.-]+/[\w.-]+|PR |MR )?#\d{2,7}\b"  # acme/api#431
    r"|\b(?:PR|MR|RFC|ADR) \d+\b"
)
# For example: the “Upload Plan” doc.
_QUOTED_DOCUMENT = re.compile(rf"""(?<=["“])[^"“”]{{3,60}}(?=["”] (?:{_DOCUMENT_NOUNS})\b)""")
# For example: a deck called Cold Start.
_CALLED_DOCUMENT = re.compile(
    rf"""(?:{_DOCUMENT_NOUNS}) (?:called|titled|named) ["“]?"""
    rf"""(?P<name>(?<=["“])[^"“”]{{3,60}}|{CAPITALISED_WORDS})"""
)
# For example: Cold Start design doc.
_CAPITALISED_DOCUMENT = re.compile(
    rf"\b(?:(?:{CAPITALISED_WORD}|\d{{4}}) ){{1,5}}(?:(?:design|planning|review|strategy) )?"
    rf"(?i:{_DOCUMENT_NOUNS})\b(?! [A-Z])"
)
# For example: the billing runbook.
_DESCRIBED_DOCUMENT = re.compile(
    rf"\b(?i:the|our) (?P<name>(?:[A-Za-z][\w-]+ ){{1,3}}(?:{_SURE_DOCUMENT_NOUNS}))\b"
)
# They are tried in this order. What is ignored must still be taken out before the later ones.
_PATTERNS = (
    ("link", _URL),
    ("ignored", _MAIL_ADDRESS_OR_SECRET),
    ("link", _URL_WITHOUT_SCHEME),
    ("file", _FILE),
    ("ticket", _TICKET),
    ("document", _QUOTED_DOCUMENT),
    ("document", _CALLED_DOCUMENT),
    ("document", _CAPITALISED_DOCUMENT),
    ("document", _DESCRIBED_DOCUMENT),
)
# "UTF-8" looks like a ticket, and "Node.js" like a file.
_STANDARD = re.compile(r"(?:UTF|SHA|ISO|AES|RSA|GPT|COVID|IEEE|TLS|HTTP|SOC|PCI|MD|BSD|GPL)-")
_JAVASCRIPT_PRODUCT = re.compile(r"[A-Z]\w+\.js")


def take_artifacts(text: str) -> tuple[list[Name], str]:
    """Return the artifacts that a sentence names, and the sentence without them."""
    sentence = text
    artifacts = []
    for kind, pattern in _PATTERNS:
        for match in pattern.finditer(text):
            name = _name(kind, match)
            if not name and kind == "document":
                continue  # Its words may still name an entity.
            is_linked = kind == "document" and f"{match[0]} (http" in sentence
            # A document and its link are one thing.
            if name and not is_linked:
                artifacts.append(Name(kind, name))
            text = text.replace(match[0], TAKEN)
    return artifacts, text


def _name(kind: str, match: re.Match[str]) -> str | None:
    """Return the artifact's name, or None if on a closer look the match is no artifact."""
    text = match.groupdict().get("name") or match[0]
    if kind == "link":
        return _without_closing_punctuation(text)
    if kind == "document":
        return _document_name(text, starts_sentence=match.start() == 0)
    if kind == "ignored" or _STANDARD.match(text) or _JAVASCRIPT_PRODUCT.fullmatch(text):
        return None
    return text


def _without_closing_punctuation(link: str) -> str:
    """Take off what belongs to the sentence. A bracket that the link itself opens stays."""
    while True:
        link = link.rstrip(".,;:!?'*]")
        if not link.endswith(")") or link.count(")") <= link.count("("):
            return link
        link = link[:-1]


def _document_name(text: str, starts_sentence: bool) -> str | None:
    words = _without_leading_words(text, starts_sentence)
    if len(words) < 2 or words[-1] == "Board":  # "Safety Board" is people.
        return None
    if len(words) == 2:
        qualifier, noun = words
        is_vague = well_known.is_vague(qualifier) or well_known.is_famous(qualifier)
        if is_vague or noun in _UNSURE_DOCUMENT_NOUNS:
            return None
    return " ".join(words)


def _without_leading_words(text: str, starts_sentence: bool) -> list[str]:
    """Return the words of a document's name, without those before it, such as "The" or "See"."""
    words = text.split()
    after_stop_words = 0
    for position, word in enumerate(words[:-1], start=1):
        if word.lower() in terms.STOP_WORDS:
            after_stop_words = position
    # A name in capitals may have a stop word inside, as "State Of Billing report" does.
    if text[0].islower() or after_stop_words == 1:
        return words[after_stop_words:]
    if starts_sentence:
        has_only_the_first_capital = len(words) == 2 and words[1].islower()
        if has_only_the_first_capital or well_known.is_a_verb(words[0]):
            return words[1:]
    return words
