"""What a source names: artifacts that could be read, and people, acronyms, projects and milestones."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teamlore.index import terms
from teamlore.sources import common, statements
from teamlore.sources.document import Document
from teamlore.sources.statements import Statement

ARTIFACTS = ("link", "ticket", "file", "document")
_CAPITAL = "A-ZÀ-ÖØ-ÞĀĆČĐŁŚŠŽА-ЯЁ"
_WORD = rf"[{_CAPITAL}][^\W_]*(?:(?:-|'(?=[A-Z]))[^\W_]+)*"
_RUN = rf"{_WORD}(?: (?:(?:van|von|de|der|da|del|al|bin) )?{_WORD}){{0,4}}"
_DOCUMENTS = (
    "doc|document|deck|slides|dashboard|spreadsheet|sheet|runbook|playbook|handbook|guide|guidelines|spec|specification"
    "|report|roadmap|memo|checklist|wiki|post-?mortem|write-?up|proposal|brief|plan|policy|tracker|manual|rfc|prd|one-pager"
    "|page|notebook|workbook|register|matrix|template|presentation|paper|study|faq|charter|diagram|notes|board|log"
)
_PLAINLY_DOCUMENTS = "doc|deck|dashboard|spreadsheet|runbook|playbook|post-?mortem|one-pager|spec"
_ENDINGS = (
    "md|txt|rst|pdf|docx?|xlsx?|pptx?|csv|tsv|json|ya?ml|toml|ini|cfg|conf|xml|html|sql|ipynb|png|jpe?g|svg|fig|key|zip|log"
    "|py|js|jsx|ts|tsx|go|rs|rb|java|kt|swift|cpp|cs|sh|tf|proto|vtt|srt|eml"
)
_ARTIFACTS = (
    ("link", r"""(?:\bhttps?://|\bwww\.)[^\s<>"“”]+|\bgo/[a-z][\w-]{2,}"""),
    ("", r"[\w.+-]{1,64}@[\w.-]+|\[redacted\]"),
    ("link", r"(?<![\w./-])(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|internal)/[^\s<>\"“”]+"),
    ("file", rf"(?<![\w./~-])[\w./~-]*\w\.(?:{_ENDINGS})\b(?![/-]|\.\w)"),
    (
        "ticket",
        r"\b[A-Z][A-Z0-9]{1,9}-\d{1,7}\b(?![.-]\d)|(?<![\w/&.-])(?:[\w.-]+/[\w.-]+|PR |MR )?#\d{2,7}\b"
        r"|\b(?:PR|MR|RFC|ADR) \d+\b",
    ),
    ("document", rf"""(?<=["“])[^"“”]{{3,60}}(?=["”] (?:{_DOCUMENTS})\b)"""),
    (
        "document",
        rf"""(?:{_DOCUMENTS}) (?:called|titled|named) ["“]?(?P<name>(?<=["“])[^"“”]{{3,60}}|{_RUN})""",
    ),
    (
        "document",
        rf"\b(?:(?:{_WORD}|\d{{4}}) ){{1,5}}(?:(?:design|planning|review|strategy) )?(?i:{_DOCUMENTS})\b(?! [A-Z])",
    ),
    ("document", rf"\b(?i:the|our) (?P<name>(?:[A-Za-z][\w-]+ ){{1,3}}(?:{_PLAINLY_DOCUMENTS}))\b"),
)
_MILESTONE = re.compile(
    r"\b(?:Milestone|Phase|Gate|Wave) (?:\d+|[A-Z]\w*)\b|\bM\d\b|(?<=[Tt]he )\w{3,12} (?:milestone|freeze)\b"
)
_ACTS = re.compile(
    r"(?:'s| (?:said|says|asked|asks|wants|thinks|joined|joins|owns|leads|mentioned|told|agreed|from (?:the|[A-Z])))\b"
)
_ARTICLE = re.compile(r"(?i)\b(?:the|an?|project|codename|called|to|on|in) $")


class Mention(NamedTuple):
    """`at` is the number of its statement."""

    kind: str
    text: str
    at: int


def found_in(document: Document, found: Sequence[Statement]) -> list[Mention]:
    """Each time that it comes up."""
    lower = {
        word
        for statement in found
        for word in re.findall(r"(?<![\w/.@-])[a-z]{3,}\b(?![/@-]|\.\w)", statement.text)
    }
    mentions: list[Mention] = []
    for at, statement in enumerate(found):
        text = statement.text
        for kind, pattern in _ARTIFACTS:
            for match in re.finditer(pattern, text):
                if name := _artifact(
                    kind, match.groupdict().get("name") or match[0], match.start()
                ):
                    mentions.append(Mention(kind, name, at))
                if name or kind != "document":
                    text = text.replace(match[0], "~")
        mentions += (Mention(kind, name, at) for kind, name in _entities(text, lower))
    first_words = {statement.speaker: at for at, statement in reversed(list(enumerate(found)))}
    for name in (*map(statements.cleaned, document.people), *first_words):
        is_a_name = name in document.people or (
            " " in name and name.istitle() and not any(map(common.is_ordinary, name.split()))
        )
        mentions += (
            [Mention("person", name, first_words[name])]
            if is_a_name and name in first_words
            else []
        )
    if found:
        mentions += (
            Mention("file", statements.cleaned(name), len(found) - 1)
            for name in document.attachments
        )
    return _under_full_names(mentions)


def _artifact(kind: str, text: str, start: int) -> str:
    if kind == "link":
        while text[-1] in ".,;:!?'*]" or (text[-1] == ")" and text.count(")") > text.count("(")):
            text = text[:-1]
        return text
    if kind == "document":
        words = text.split()
        last_common = max(
            (at for at, word in enumerate(words[:-1]) if word.lower() in terms.STOP_WORDS),
            default=-1,
        )
        if text[0].islower() or last_common == 0:
            words = words[last_common + 1 :]
        elif not start and ((len(words) == 2 and words[1].islower()) or common.is_a_verb(words[0])):
            words = words[1:]
        is_vague = len(words) == 2 and (
            words[0].lower() in common.VAGUE or common.is_famous(words[0])
        )
        # `Safety Board` is people, and `Settings page` a screen.
        is_other = words[-1] == "Board" or (
            len(words) == 2 and words[1] in ("page", "plan", "log", "notes", "policy", "report")
        )
        return "" if len(words) < 2 or is_vague or is_other else " ".join(words)
    is_a_standard = re.match(
        r"(?:UTF|SHA|ISO|AES|RSA|GPT|COVID|IEEE|TLS|HTTP|SOC|PCI|MD|BSD|GPL)-", text
    )
    return "" if not kind or is_a_standard or re.fullmatch(r"[A-Z]\w+\.js", text) else text


def _entities(text: str, lower: set[str]) -> Iterator[tuple[str, str]]:
    yield from (("milestone", name) for name in _MILESTONE.findall(text))
    text = _MILESTONE.sub("~", text)
    for match in re.finditer(rf"(?<![\w'#-]){_RUN}", text):
        words, before = match[0].split(), text[max(0, match.start() - 12) : match.start()]
        is_first = not re.search(r"[\w,~] \(?$|[/@]$", before)
        yield from (
            ("acronym", w.removesuffix("s"))
            for w in words
            if re.fullmatch(r"[A-Z][A-Z0-9]{1,5}s?", w) and common.is_jargon(w, lower)
        )
        if len(words) > 1 and words[0] in (
            "Project",
            "Operation",
            "Codename",
            "Initiative",
            "Programme",
            "Program",
        ):
            yield "project", words[1]
            continue
        if is_first and (common.is_a_verb(words[0]) or words[0].lower() in lower or len(words) > 2):
            words, is_first = words[1:], False
        while words and common.is_ordinary(words[0]):
            words, is_first = words[1:], False
        while (
            words
            and common.is_ordinary(words[-1])
            and (len(words) != 2 or is_first or words[-1].isupper() or common.is_famous(words[-1]))
        ):
            words = words[:-1]
        acts = _ACTS.match(text, match.end())
        if len(words) > 1 and not common.is_famous(" ".join(words)):
            yield "name" if _ARTICLE.search(before) and not acts else "person", " ".join(words)
        elif (
            len(words) == 1
            and (acts or not is_first)
            and words[0].lower() not in lower
            and "-" not in words[0]
        ):
            yield (
                "person"
                if acts
                else "project"
                if before.lower().endswith(("project ", "codename "))
                else "name",
                words[0],
            )


def _under_full_names(mentions: list[Mention]) -> list[Mention]:
    """`Ada` is the `Ada Quill` of the same source."""
    entities = [mention for mention in mentions if mention.kind not in ARTIFACTS]
    full = {
        word: m
        for m in entities
        if " " in m.text and m.kind != "milestone"
        for word in m.text.split()
    }
    return [
        full[m.text]._replace(at=m.at) if m.kind in ("person", "name") and m.text in full else m
        for m in mentions
    ]
