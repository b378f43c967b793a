"""Chooses the records that apply to a request, most important first."""

import itertools
import sqlite3
from collections.abc import Mapping

from teamlore.briefs import for_prompt
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.briefs.relevance import Weighing
from teamlore.briefs.request import Request, mark, sent_for, sent_whole
from teamlore.index import graph, query, references, terms
from teamlore.index.indexed import IndexedRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.briefs.files import FileMatch

_MOST_RECORDS_FOR_A_PROMPT = 3


class Choice:
    """A record to send. If not all of it is sent, the weights of `words` say which part.

    With `needs_body`, the agent is about to act on the record, so a part is only a last resort.
    """

    def __init__(
        self, record: IndexedRecord, words: Mapping[str, float], needs_body: bool = False
    ) -> None:
        self.record = record
        self.words = words
        self.needs_body = needs_body


def choose(
    checker: FreshnessChecker, db: sqlite3.Connection, request: Request, weighing: Weighing | None
) -> list[Choice]:
    """Leave out each record that the agent has had whole, or in a brief of the same kind.

    A prompt comes with its `weighing`.
    """
    allowed = request.allowed(checker.project)
    seen = set(request.seen)
    if request.kind == "start":
        candidates = _for_the_start(checker, db, request)
    elif weighing:
        candidates = _for_a_prompt(checker, db, request, weighing)
    elif request.kind in ("error", "possible-error"):
        candidates = _for_an_error(db, request)
    elif request.kind == "gate":
        candidates = _for_the_gate(checker, db, request, seen)
    else:
        candidates = _for_files(checker, db, request)
    admitted = [choice for choice in candidates if allowed.admits(choice.record)]
    by_id: dict[str, Choice] = {}
    for choice in _without_mounted_copies(admitted):
        if not _was_sent(choice.record, request.kind, seen):
            by_id.setdefault(choice.record.id, choice)
    return list(by_id.values())


def _was_sent(record: IndexedRecord, kind: str, seen: set[str]) -> bool:
    if mark(sent_whole(record.id)) in seen:
        return True
    if kind == "possible-error" and mark(sent_for("error", record.id)) in seen:
        return True
    # Another prompt may be about another passage of the same record.
    return kind != "prompt" and mark(sent_for(kind, record.id)) in seen


def _for_the_start(
    checker: FreshnessChecker, db: sqlite3.Connection, request: Request
) -> list[Choice]:
    """Return the records that always apply, and those about the request's files."""
    about_files = [match.record for match in _matches(checker, db, request)]
    records = query.urgent(db) + about_files + query.conventions(db) + query.open_todos(db)
    # Rules come after the team's own records, and first those that apply to all work.
    records = query.always_on_rules(db) + records
    records.sort(key=lambda record: (record.is_a_rule, record.is_mounted))
    return [Choice(record, {}) for record in records]


def _for_a_prompt(
    checker: FreshnessChecker, db: sqlite3.Connection, request: Request, weighing: Weighing
) -> list[Choice]:
    """An error in a prompt is the surest sign. A file in it brings its records at a read anyway."""
    allowed = request.allowed(checker.project)
    choices = [choice for choice in _for_an_error(db, request) if allowed.admits(choice.record)]
    about_it = for_prompt.strongest_first(checker, db, weighing)
    about_its_files = for_prompt.about_its_files(checker, db, request.text)
    strongest = itertools.islice(about_it, 1)
    for record in itertools.chain(strongest, about_its_files, about_it):
        if allowed.admits(record) and all(choice.record != record for choice in choices):
            choices.append(Choice(record, weighing.weights))
        if len(_without_mounted_copies(choices)) >= _MOST_RECORDS_FOR_A_PROMPT:
            break
    return _without_mounted_copies(choices)[:_MOST_RECORDS_FOR_A_PROMPT]


def _for_an_error(db: sqlite3.Connection, request: Request) -> list[Choice]:
    """Return the records that name an error in the output, the most specific first.

    An error that a replaced record names leads to its successor.
    """
    known_errors = references.to_errors(db)
    if not known_errors:
        return []
    from teamlore.index import errors  # Not needed for a prompt.

    output = errors.form(request.text)
    echoed = errors.form(request.echoed)
    matches = []
    for known in known_errors:
        if known.target in output and known.target not in echoed:
            matches.append(known)
    matches.sort(key=lambda match: (match.record.is_mounted, -len(match.target)))
    choices = []
    for match in matches:
        records = [match.record]
        if match.record.is_retired:
            records = graph.successors(db, match.record)
        words = _equal_weights(match.target)
        choices += [Choice(record, words, needs_body=True) for record in records]
    return choices


def _for_files(checker: FreshnessChecker, db: sqlite3.Connection, request: Request) -> list[Choice]:
    """A read comes before an edit, so it is the time for a critical record's body."""
    choices = []
    for match in _matches(checker, db, request):
        needs_body = request.kind == "read" and match.record.is_urgent
        choices.append(Choice(match.record, _words_of_the_file(match), needs_body))
    return choices


def _for_the_gate(
    checker: FreshnessChecker, db: sqlite3.Connection, request: Request, seen: set[str]
) -> list[Choice]:
    choices = []
    for match in _matches(checker, db, request):
        if checker.project.settings.gate == "critical" and not match.is_urgent_citation:
            continue
        # This comes first, since the next test may take a parser.
        if _was_sent(match.record, request.kind, seen):
            continue
        if match.relation == "cites":
            from teamlore.briefs import touched  # Most edits concern no record.

            if not touched.is_touched(checker, match.record, request.edits):
                continue
        choices.append(Choice(match.record, _words_of_the_file(match), needs_body=True))
    return choices


def _matches(
    checker: FreshnessChecker, db: sqlite3.Connection, request: Request
) -> "list[FileMatch]":
    from teamlore.briefs import files  # Not needed for a prompt.

    return files.concerning(checker, db, request.paths)


def _words_of_the_file(match: "FileMatch") -> dict[str, float]:
    """Only a record that mentions the file has a passage about it. Others are so as a whole."""
    if match.relation != "mentions":
        return {}
    return _equal_weights(match.target)


def _equal_weights(text: str) -> dict[str, float]:
    return dict.fromkeys(terms.words(text), 1.0)


def _without_mounted_copies(choices: list[Choice]) -> list[Choice]:
    """Drop each mounted record that repeats an earlier one. Many repositories may hold one text."""
    kept = []
    texts = set()
    for choice in choices:
        record = choice.record
        if not record.is_mounted or record.exact_key not in texts:
            kept.append(choice)
        texts.add(record.exact_key)
    return kept
