"""Finds the proposal or the record that answers a gap. A gap is `ingested` only while one does.

A gap knows its answer by *traces*: hashes of the proposal's id and key, and of the record's id and
title. They hold no words, so a keeper shelf's committed list can have them before anyone's yes.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from teamlore.index import fulltext, graph, query, terms
from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import prose
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import Gap
from teamlore.model.proposal import Proposal
from teamlore.proposals.planning import steps_from_files
from teamlore.proposals.receipt import Receipt
from teamlore.store import inbox, journal
from teamlore.system.project import Project

_TRACE_CHARACTERS = 12


class Answer(NamedTuple):
    """`kind` is `proposal` or `record`. `id` is empty if the record that drifted is gone."""

    kind: str
    id: str

    @property
    def trace(self) -> str:
        return trace(self.kind, self.id)


def trace(kind: str, name: str) -> str:
    return names.short_hash("answer", kind, name)[:_TRACE_CHARACTERS]


def traces_of(project: Project, receipt: Receipt) -> list[str]:
    """Return the traces of whatever has come of ingesting a gap."""
    traces = []
    if receipt.record:
        traces += [trace("record", receipt.record.id), trace("title", receipt.record.title)]
    if not receipt.proposal:
        return traces
    traces.append(trace("proposal", receipt.proposal))
    for proposal in inbox.pending(project):
        if proposal.id != receipt.proposal:
            continue
        # A repeat that brings more takes the proposal's place, with its key and another id.
        traces.append(trace("key", proposal.key))
        if proposal.kind == "add":
            traces += [trace("record", proposal.records[0]), trace("title", proposal.title)]
    return traces


class Answers:
    """Looks in one snapshot of the memory. The inbox and the journal are read only if needed."""

    def __init__(self, project: Project, db: sqlite3.Connection) -> None:
        self._project = project
        self._db = db

    def first(self, gap: Gap) -> Answer | None:
        """Return the surest answer, apart from those that a person has passed over."""
        for answer in self.every(gap):
            if answer.trace not in gap.passed_over:
                return answer
        return None

    def every(self, gap: Gap) -> Iterator[Answer]:
        """Yield what answers the gap now, surest first."""
        for mark in gap.traces:
            if mark in self._pending:
                yield Answer("proposal", self._pending[mark].id)
        for mark in gap.traces:
            traced = [record for record in self._records.get(mark, ()) if record.id != gap.record]
            yield from self._in_force(traced)
        if gap.record:
            yield from self._settling_drift(gap, gap.record)
        elif gap.kind != "file":
            yield from self._in_force(self._naming(gap.text))
        for mark in gap.traces:
            for accepted in self._accepted.get(mark, ()):
                yield from self._in_force(self._written_by(accepted))

    def _in_force(self, records: Iterable[IndexedRecord]) -> Iterator[Answer]:
        """Yield each record that is live, and for a retired one whatever has taken its place."""
        for record in records:
            if not record.is_retired:
                yield Answer("record", record.id)
            for successor in graph.successors(self._db, record):
                yield Answer("record", successor.id)

    def _settling_drift(self, gap: Gap, record_id: str) -> Iterator[Answer]:
        drifted = query.by_id(self._db, record_id)
        if drifted is None:
            # It may only be on another branch, so this closes no gap that nobody has ingested.
            if gap.status == "ingested":
                yield Answer("record", "")
        elif drifted.is_retired:
            yield from self._in_force([drifted])
            yield Answer("record", drifted.id)
        elif self._says(drifted, gap.text):
            yield Answer("record", drifted.id)

    def _naming(self, name: str) -> list[IndexedRecord]:
        phrase = " ".join(re.findall(r"[^\W_]+", terms.folded(name)))
        if not phrase or not fulltext.has_phrase(self._db, phrase):
            return []
        return fulltext.with_phrase(self._db, phrase)

    def _written_by(self, accepted: journal.Summary) -> Iterator[IndexedRecord]:
        """Yield the records that still have what a change added, however a reviewer reworded it."""
        try:
            change = journal.load(self._project, accepted)
            steps = steps_from_files.in_changes(self._project, change.changes) if change else []
        except TeamloreError:
            return  # Its shelf can no longer be read.
        for old, new in steps:
            record = query.by_id(self._db, new.id) if new else None
            if not new or not record:
                continue
            if old is None:
                yield record
                continue
            added = set(prose.observations(new.body)) - set(prose.observations(old.body))
            if any(self._says(record, observation) for observation in added):
                yield record

    def _says(self, record: IndexedRecord, text: str) -> bool:
        return " ".join(text.split()) in " ".join(query.body(self._db, record).split())

    @cached_property
    def _pending(self) -> dict[str, Proposal]:
        by_trace = {}
        for proposal in inbox.pending(self._project, everywhere=True):
            by_trace[trace("proposal", proposal.id)] = proposal
            by_trace[trace("key", proposal.key)] = proposal
        return by_trace

    @cached_property
    def _records(self) -> dict[str, list[IndexedRecord]]:
        by_trace = defaultdict(list)
        for record in query.records(self._db):
            by_trace[trace("record", record.id)].append(record)
            by_trace[trace("title", record.title)].append(record)
        return by_trace

    @cached_property
    def _accepted(self) -> dict[str, list[journal.Summary]]:
        by_trace = defaultdict(list)
        for change in reversed(journal.summarised(self._project)):
            if change.proposal:
                by_trace[trace("proposal", change.proposal)].append(change)
        return by_trace
