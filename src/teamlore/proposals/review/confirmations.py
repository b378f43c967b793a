"""A confirmation, record by record: the claim, the evidence against it, and the code's change."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from teamlore.model import secrets
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.proposals.review.file_diffs import Diff

_FINGERPRINT = re.compile(r', fingerprint: "1:[0-9a-f]+"(?:, owner: "1:[0-9a-f]{10}")?(?=\}\r?$)')
# Lines of teamlore's own that have no room for anyone's words. They are shown only if they change.
_STAMP = r'\{by: "?[\w:@./+-]+"?, at: [\dTZ:-]+(, (digest|state): "1:[0-9a-f]+")*\}'
_BOOKKEEPING = re.compile(rf"generated: {_STAMP}|verified: \[{_STAMP}(, {_STAMP})*\]")


@dataclass(frozen=True)
class Confirmation:
    """One record of the proposal.

    `rest` has each line of it that changes, and each that `title` and `text` do not show.
    """

    id: str
    title: str
    text: str
    evidence: list[str]
    code: list[Diff]
    rest: list[Diff]


def of_record(
    record: StoredRecord, evidence: list[str], code: list[Diff], whole: Sequence[Diff]
) -> Confirmation:
    """Arrange what is known of a record. `whole` shows all of it, with its changes."""
    title = secrets.redacted(record.title)
    text = text_of(record.title, record.body)
    rest = []
    for diff in whole:
        lines = _not_yet_shown(diff.text.split("\n"), title, text)
        if lines:
            remaining = "\n".join(_with_words_for_fingerprints(lines))
            rest.append(Diff(diff.path, Message("the rest of the record"), remaining))
    return Confirmation(record.id, title, text, evidence, code, rest)


def text_of(title: str, body: str) -> str:
    """Return a body as it is written, without its secrets or a heading that repeats the title."""
    return secrets.redacted(body.strip("\n").removeprefix(f"# {title}\n").strip("\n"))


def _not_yet_shown(diff_lines: list[str], title: str, text: str) -> list[str]:
    """Return the lines that change, and those that say something beyond the title and the text."""
    shown_keys = {f"title: {title}", f'title: "{title}"'}
    shown_text = {"", f"# {title}", *text.split("\n")}
    diff_lines = [line for line in diff_lines if not line.startswith("@@")]
    is_in_front_matter = diff_lines[:1] == [" ---"]
    lines = []
    for number, line in enumerate(diff_lines):
        content = line[1:].removesuffix("\r")
        if not line.startswith(" "):
            lines.append(line)
        elif not is_in_front_matter:
            if content not in shown_text:
                lines.append(line)
        elif content == "---":
            is_in_front_matter = number == 0
        elif content not in shown_keys and not _BOOKKEEPING.fullmatch(content):
            lines.append(line)
    return lines


def _with_words_for_fingerprints(diff_lines: list[str]) -> Iterator[str]:
    """A citation of which only the fingerprint changes becomes one line that says so."""
    removed = _citations(diff_lines, "-")
    added = _citations(diff_lines, "+")
    for line in diff_lines:
        bare = _FINGERPRINT.sub("", line)
        if bare == line or line.startswith(" "):
            yield bare
        elif line.startswith("-"):
            if bare[1:] not in added:
                yield bare
        elif bare[1:] in removed:
            yield " " + _FINGERPRINT.sub(", fingerprint: (renewed)", line[1:])
        else:
            yield _FINGERPRINT.sub(", fingerprint: (new)", line)


def _citations(diff_lines: list[str], mark: str) -> set[str]:
    """Return the citations on one side of a diff, without their fingerprints."""
    lines = [line[1:] for line in diff_lines if line.startswith(mark)]
    return {_FINGERPRINT.sub("", line) for line in lines if _FINGERPRINT.search(line)}
