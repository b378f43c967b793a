"""From a request to a brief: choose the records, and word as much of each as the budget allows."""

import sqlite3
from collections.abc import Collection
from functools import cached_property

from teamlore.briefs import choose, for_prompt, wording
from teamlore.briefs.choose import Choice
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.briefs.relevance import Weighing
from teamlore.briefs.request import Request, mark, sent_for, sent_text, sent_whole
from teamlore.doubt import judge
from teamlore.index import excerpts, query

# How many characters of a record follow its title, unless its body is needed.
_LENGTHS = {"start": 140, "prompt": 900, "read": 300, "edit": 300}
_RULE_AT_THE_START = 1500
# Each later try at fitting a record into its room takes at most this share of the length before.
_SHRINKING = 0.9
# Less than this says nothing, so the record's title has to do.
_SHORTEST_DETAIL = 60
# An excerpt of this length is as much as a read or the gate would send, so only one of them does.
_LONG_EXCERPT = 3000
# These kinds of brief give a record in passing. The gate and an error still bring it after them.
_IN_PASSING = ("start", "edit", "possible-error")


class Brief:
    """What to tell the agent. It is plain data, since a hook may get it from a child process.

    `lines` maps each chosen record's id to its text, in order. `marks` has the names of the marks
    that sending a record leaves. `omitted` counts the records that did not fit.
    At the start, `total` counts the live records that the host lacks.
    `problem` says why a part is missing.
    """

    def __init__(
        self,
        lines: dict[str, str],
        marks: dict[str, list[str]],
        omitted: int,
        total: int,
        problem: str,
    ) -> None:
        self.lines = lines
        self.marks = marks
        self.omitted = omitted
        self.total = total
        self.problem = problem

    def text(self, kind: str) -> str:
        """Return the brief as the agent reads it, or "" if there is nothing to say."""
        return wording.framed(kind, list(self.lines.values()), self.omitted, self.total)


class _Entry:
    """A chosen record with its text. `detail` is the part of that which is to be sent."""

    def __init__(
        self,
        checker: FreshnessChecker,
        db: sqlite3.Connection,
        kind: str,
        choice: Choice,
        length: int,
    ) -> None:
        self._checker = checker
        self._db = db
        self._kind = kind
        self._choice = choice
        self.record = choice.record
        self._description = query.fields_of(db, self.record).description
        body = judge.without_settlements(query.body(db, self.record))
        self._text = _said(self.record.title, self._description, body)
        # A rule's heading only names its subject, so even the start gives its text.
        self._is_a_rule_at_the_start = kind == "start" and self.record.is_a_rule
        if self._is_a_rule_at_the_start:
            length = _RULE_AT_THE_START
        self._length = len(self._text) if choice.needs_body else length
        self.detail = self._part(self._length)

    @cached_property
    def _passages(self) -> excerpts.Passages:
        return excerpts.Passages(self._text, self.record.title, self._choice.words)

    def was_sent(self, seen: Collection[str]) -> bool:
        """Say whether the agent has had this very detail, or the piece that it is chosen for."""
        if mark(sent_text(self.record.id, self.detail)) in seen:
            return True
        return not self._is_only_a_line and mark(self._name_of(self._passages.best)) in seen

    @property
    def _is_a_passage(self) -> bool:
        return self.detail != self._text and not self._is_only_a_line

    @property
    def _is_only_a_line(self) -> bool:
        """An urgent record's body is kept for a read of the file, or for the gate."""
        if self._is_a_rule_at_the_start:
            return False
        return self._kind == "start" or (self._kind == "edit" and self.record.is_urgent)

    def _name_of(self, piece: int) -> str:
        return sent_text(self.record.id, f"\0{self._passages.pieces[piece]}")

    def line(self) -> str:
        # The start brief has many lines, so only its heading says how to get the rest.
        is_a_part = self.detail != self._text and self._kind != "start"
        return wording.line(self._checker, self._db, self.record, self.detail, is_a_part)

    def line_within(self, tokens: int) -> str | None:
        """Shorten the detail until the line fits. Return None if not even the title does."""
        length = min(self._length, len(self.detail))
        line = self.line()
        while wording.tokens(line) > tokens:
            if not self.detail:
                return None
            excess = wording.characters(wording.tokens(line) - tokens)
            # Outside ASCII a token is fewer characters, so no try takes off more than half.
            length = max(length // 2, min(length - excess, int(length * _SHRINKING)))
            self.detail = self._part(length) if length >= _SHORTEST_DETAIL else ""
            line = self.line()
        return line

    def marks(self) -> list[str]:
        """Return the marks that sending it leaves. The first is new to the agent's context."""
        of_the_text = sent_text(self.record.id, self.detail)
        of_the_kind = sent_for(self._kind, self.record.id)
        names = [of_the_kind, of_the_text]
        if self._kind == "prompt":
            names = [of_the_text]
        is_in_passing = self._kind in _IN_PASSING and not self._is_a_rule_at_the_start
        if self.detail == self._text and not is_in_passing:
            names.append(sent_whole(self.record.id))
        if self._is_a_passage and not self._choice.needs_body:
            for number, piece in enumerate(self._passages.pieces):
                if number == self._passages.best or piece.strip() in self.detail:
                    names.append(self._name_of(number))
        if self._kind in ("read", "gate") and len(self.detail) >= _LONG_EXCERPT:
            names += [sent_for("read", self.record.id), sent_for("gate", self.record.id)]
        return names

    def _part(self, length: int) -> str:
        if self._is_only_a_line:
            return excerpts.shortened(self._description, min(length, _LENGTHS["start"]))
        if len(self._text) <= length:
            return self._text
        return self._passages.within(length)


def compose(checker: FreshnessChecker, db: sqlite3.Connection, request: Request) -> Brief:
    """Choose the records for a request, and word as many of them as fit its budget."""
    return compose_weighed(checker, db, request, weighing_for(checker, db, request))


def weighing_for(
    checker: FreshnessChecker, db: sqlite3.Connection, request: Request
) -> Weighing | None:
    if request.kind != "prompt":
        return None
    allowed = request.allowed(checker.project)
    return for_prompt.weighed(checker, db, request.text, allowed)


def compose_weighed(
    checker: FreshnessChecker, db: sqlite3.Connection, request: Request, weighing: Weighing | None
) -> Brief:
    choices = choose.choose(checker, db, request, weighing)
    problem = weighing.problem if weighing else ""
    brief = Brief(lines={}, marks={}, omitted=len(choices), total=0, problem=problem)
    bodies = [choice for choice in choices if choice.needs_body]
    parts = [choice for choice in choices if not choice.needs_body]
    length = _LENGTHS.get(request.kind, 0)

    def entry(choice: Choice) -> _Entry:
        return _Entry(checker, db, request.kind, choice, length)

    _share(brief, request.kind, request.body_budget, [entry(choice) for choice in bodies])
    if request.kind == "prompt":
        entries = [entry(choice) for choice in parts]
        unseen = [one for one in entries if not one.was_sent(request.seen)]
        brief.omitted -= len(entries) - len(unseen)
        _share(brief, request.kind, request.budget, unseen)
    else:
        rules = []
        for choice in parts:
            if request.kind == "start" and choice.record.is_a_rule:
                rules.append(entry(choice))
            elif not _add_part(brief, request, entry(choice)):
                break
        _share(brief, request.kind, request.budget, rules)
    if request.kind == "gate":
        # The retry must pass, even if the refusal had no room to name every record.
        for choice in choices:
            brief.marks.setdefault(choice.record.id, [sent_for("gate", choice.record.id)])
    if request.kind == "start":
        allowed = request.allowed(checker.project)
        lacking = [rule for rule in query.rules(db) if allowed.admits(rule)]
        brief.total = query.count_live_without_rules(db) + len(lacking)
    return brief


def _share(brief: Brief, kind: str, budget: int, entries: list[_Entry]) -> None:
    """Share the room. What a short record does not need goes to the longer ones."""
    room = _room(brief, kind, budget)
    entries = entries[: max(1, room // wording.TOKENS_OF_A_SHORT_LINE)]
    lines = {}
    shortest_first = sorted(entries, key=lambda entry: len(entry.detail))
    for position, entry in enumerate(shortest_first):
        share = room // (len(entries) - position)
        if line := entry.line_within(share - 1):
            lines[entry.record.id] = line
            room -= wording.tokens(line) + 1  # One more for the line break.
    for entry in entries:
        if entry.record.id in lines:
            _add(brief, entry, lines[entry.record.id])


def _add_part(brief: Brief, request: Request, entry: _Entry) -> bool:
    """Add a record unless the agent has had that very text. Return whether there is more room."""
    if entry.was_sent(request.seen):
        brief.omitted -= 1
        return True
    room = _room(brief, request.kind, request.budget) - 1
    line = entry.line()
    if wording.tokens(line) <= room:
        _add(brief, entry, line)
        return True
    if brief.lines:
        return False
    # The first record may be shorter than usual, so that a small budget says something.
    if shorter_line := entry.line_within(room):
        _add(brief, entry, shorter_line)
    return True


def _add(brief: Brief, entry: _Entry, line: str) -> None:
    brief.lines[entry.record.id] = line
    brief.marks[entry.record.id] = entry.marks()
    brief.omitted -= 1


def _room(brief: Brief, kind: str, budget: int) -> int:
    """Return the tokens that the heading, the lines so far and the closing count leave."""
    lines = list(brief.lines.values()) or [""]
    return budget - wording.tokens(wording.framed(kind, lines, brief.omitted, total=0))


def _said(title: str, description: str, body: str) -> str:
    """Return a record's text for one line, where its description must not run into its body."""
    text = excerpts.whole_text(title, description, body)
    if description[-1:].isalnum() and text.startswith(f"{description}\n\n"):
        return f"{description}.{text.removeprefix(description)}"
    return text
