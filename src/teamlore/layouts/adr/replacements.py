"""Finds the records that an ADR replaces, or is replaced by."""

import dataclasses
import re
from urllib.parse import unquote

from teamlore.layouts.adr import status, words
from teamlore.layouts.adr.header import Header
from teamlore.markdown import prose
from teamlore.model.record import AMENDED_BY, Link

_RECORD_ENDINGS = (".md", ".rst", ".adoc", ".asciidoc")
_URL_START = re.compile(r"\w+:|//")
_LINK_TO_ANOTHER_FORMAT = re.compile(r"\]\(([^\s()#<]{1,500}\.(?:rst|adoc|asciidoc))[)#]")
# The numbers in `Supersedes 2, 3 and 4`, but not the year of a date.
_BARE_NUMBERS = re.compile(r"[\s:#\[]*\d{1,6}\b(?!-\d)(?:(?:,? and |, )#?\d{1,6}\b(?!-\d))*")
# Any other words before a record name a part of it, as in `the retry rule of ADR-2`.
_BEFORE_A_WHOLE_RECORD = re.compile(
    r"(?i)(?:\W|\b(?:and|the|both|all|of|in|from|our|earlier|previous|old|original|decisions?"
    r"|records?|adrs?|replaces|retires|deprecates|fully|entirely)\b)*"
)
# Between the records of a list there is a separator, and perhaps a title.
_BETWEEN_RECORDS = re.compile(r'(?i)(?: *\([^()]*\)| *"[^"]*"|\W|\band\b)*')
_AFTER_A_PART = re.compile(
    r"(?i)['’]s\b|[ ,(]*(?:§|(?:section|clause|for|regarding|with respect to|as to)\b)"
)
# The subject in `The retry rule is superseded by ADR-2`.
_A_PART = re.compile(
    r"(?i)(?:the (?!(?:whole |entire )?(?:adr|decision|record|document|proposal|approach)\b)"
    r"|its |§|(?:sections?|clauses?|points?|items?|parts?|portions?|some)\b|decision \d)"
)
_REPLACED = re.compile(r"(?i)\b(?:super[sc]ee?ded|replaced|obsoleted)\b")


def links(header: Header) -> list[Link]:
    """Return a link to each record that replaces this one, or that this one replaces.

    A record that only proposes to replace another, or replaces a part of it, leaves it standing.
    Such a link is only `related_to`, or `amended_by` from the record that is left standing.
    """
    clauses = status.clauses(header)
    own_status = status.of(header)
    was_refused = any(words.NEVER_IN_FORCE.match(clause.text) for clause in clauses[:1])
    is_decided = own_status != "draft" and not was_refused
    found: list[Link] = []
    for clause in clauses:
        masked = words.REFERENCE.sub(lambda reference: " " * len(reference[0]), clause.text)
        for phrase in words.RELATION.finditer(masked):
            rest = clause.text[phrase.end() :]
            references = _first_references(rest)
            relation = "related_to"
            if phrase.lastgroup == "amended_by":
                # These words are common in prose, where `ADR-2` may be another project's.
                found += map(_doubtful, _links_of(references, AMENDED_BY, clause.line))
                continue
            if phrase.lastgroup == "superseded_by":
                if own_status == "deprecated" and not clause.is_partial:
                    relation = "superseded_by"
                elif _replaces_a_part(clause):
                    relation = AMENDED_BY
            elif is_decided and _replaces_whole(clause, phrase, references):
                relation = "supersedes"
            found += _links_of(references, relation, clause.line)
    return _without_repeats(found)


def is_amended_by_no_name(header: Header) -> bool:
    """Say whether the record calls itself replaced in part, and does not say by which."""
    if not header.status or any(link.relation == AMENDED_BY for link in links(header)):
        return False
    status_lines = {statement.line for statement in header.status}
    for position, clause in enumerate(status.clauses(header)):
        if clause.line not in status_lines:
            continue
        if position == 0 and clause.text.lower().startswith("amended"):
            return True
        if clause.says_in_part and _REPLACED.search(clause.text):
            return True
    return False


def _replaces_a_part(clause: status.Clause) -> bool:
    return clause.says_in_part or bool(_A_PART.match(words.without_lead_in(clause.text)))


def _doubtful(link: Link) -> Link:
    return dataclasses.replace(link, is_doubtful=not link.by_path)


def _without_repeats(found: list[Link]) -> list[Link]:
    first_links: dict[tuple[str, str], Link] = {}
    for link in found:
        first_links.setdefault((link.relation, link.target), link)
    return list(first_links.values())


def _first_references(text: str) -> list[re.Match[str]]:
    """Return the first record that the text names, and those that are listed with it."""
    if numbers := _BARE_NUMBERS.match(text):
        text = re.sub(r"\d+", r"ADR-\g<0>", numbers[0]) + text[numbers.end() :]
    references: list[re.Match[str]] = []
    for reference in words.REFERENCE.finditer(text):
        if references:
            between = text[references[-1].end() : reference.start()]
            if _BETWEEN_RECORDS.sub("", between, count=1):
                break
        references.append(reference)
    return references


def _replaces_whole(
    clause: status.Clause, phrase: re.Match[str], references: list[re.Match[str]]
) -> bool:
    """Say whether it is this record that replaces those, and all of them."""
    if clause.is_partial or not references:
        return False
    subject = words.without_lead_in(clause.text[: phrase.start()] + phrase[0])
    if subject != phrase[0] and not words.STATUS.match(subject):
        return False
    text = references[0].string
    if _AFTER_A_PART.match(text, references[-1].end()):
        return False
    return not _BEFORE_A_WHOLE_RECORD.sub("", text[: references[0].start()], count=1)


def _links_of(references: list[re.Match[str]], relation: str, line: int) -> list[Link]:
    found = []
    for reference in references:
        written = reference["destination"] or reference["file"] or ""
        path = unquote(written.partition(' "')[0].strip("<> ").partition("#")[0])
        if path.endswith(_RECORD_ENDINGS) and not _URL_START.match(path):
            found.append(Link(relation, path, line, True))
        elif reference["name"]:
            found.append(Link(relation, reference["name"].strip(), line))
        elif number := re.search(r"(?i)\bADR[- #]*0*(\d{1,6})\b(?!-\d)", reference[0]):
            found.append(Link(relation, f"ADR-{number[1]}", line))
    return found


def links_to_other_formats(markdown: str) -> list[Link]:
    """Return the links to AsciiDoc and reStructuredText files, which `prose.links` leaves out."""
    found = []
    for number, line in enumerate(prose.outside_code(markdown).split("\n"), 1):
        for path in _LINK_TO_ANOTHER_FORMAT.findall(line):
            if not _URL_START.match(path):
                found.append(Link("links_to", unquote(path), number, True))
    return found
