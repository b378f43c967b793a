"""Works out a record's doubts, citation by citation, and saves them."""

import functools

from teamlore.citations import causes, fingerprint, kinds, owner_change
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import OutOfTime, Worktree
from teamlore.doubt.cited import (
    answers,
    baseline,
    culprit,
    origin,
    pieces,
    reasons,
    statements,
    terms,
    weigh,
)
from teamlore.doubt.cited.answers import Answer
from teamlore.doubt.cited.baseline import Baseline
from teamlore.doubt.cited.pieces import CITED, Code, Piece
from teamlore.doubt.cited.required import Required, matches_in
from teamlore.doubt.cited.support import Support
from teamlore.doubt.cited.surroundings import Surroundings
from teamlore.doubt.evidence import STILL_TRUE, Claim, Doubt
from teamlore.model import citation as citations
from teamlore.model.citation import Citation, Verdict
from teamlore.model.messages import Message
from teamlore.system.clone import NotInClone


def examine(verifier: Verifier, claim: Claim, earlier: Answer | None) -> list[Doubt]:
    """Return a record's doubts. `earlier` is true of today's files, and serves if time runs out."""
    required = Required(verifier, claim)
    examinations = [_Examination(verifier, claim, cited, required) for cited in claim.cites]
    doubts = [doubt for examination in examinations for doubt in examination.doubts()]
    doubts.sort(key=lambda doubt: doubt.level != "high")
    if any(examination.ran_out_of_time for examination in examinations):
        if earlier:
            return earlier.doubts
        verifier.gave_up = True
        return doubts
    head = ""
    if any(doubt.commit is None and doubt.is_compared for doubt in doubts):
        head = answers.current_head(verifier)
    history = ""
    if any(examination.lacks_history for examination in examinations):
        history = answers.history_stamp(verifier)
    paths = {path for examination in examinations for path in examination.paths}
    answers.save(verifier, claim, Answer(doubts, head, history), paths)
    return doubts


class _Examination:
    """Judges one citation, and notes in `paths` the files that it has relied on."""

    def __init__(
        self, verifier: Verifier, claim: Claim, as_written: Citation, required: Required
    ) -> None:
        self.paths = {claim.path, as_written.path}
        self.lacks_history = False
        self.ran_out_of_time = False
        self._verifier = verifier
        self._tree = verifier.tree
        self._claim = claim
        self._said = statements.said_in(claim.text)
        self._as_written = as_written
        self._required = required
        self._verdict = verifier.verdict(as_written, claim.path)

    def doubts(self) -> list[Doubt]:
        found = self._doubts()
        for doubt in found:
            doubt.cited = self._as_written
        return found

    @functools.cached_property
    def _cited(self) -> Citation:
        return self._verifier.with_fingerprint(self._as_written, self._claim.path).citation

    @functools.cached_property
    def _origin(self) -> origin.Origin:
        return origin.find(self._verifier, self._claim, self._as_written)

    def _baseline(self, fields: Fingerprint) -> Baseline | None:
        then = baseline.find(self._tree, self._cited, fields, self._origin.moment)
        if then is None or not self._origin.is_known:
            self.lacks_history |= _is_incomplete(self._tree)
        return then

    def _search(self, fields: Fingerprint, since: str) -> culprit.Search:
        return culprit.Search(self._tree, self._cited, fields, since)

    def _doubts(self) -> list[Doubt]:
        verdict = self._verdict
        if verdict.state == "unknown":
            self.ran_out_of_time = verdict.reason == causes.NO_TIME.reason
            return []
        try:
            self._tree.check_time()
            fields = fingerprint.read(self._cited)
            if verdict.state == "missing":
                return [_gone(self._cited, verdict, self._removing_commit(fields))]
            if fields is None:
                return []
            return self._lost_requirement(fields) or self._moved(fields) or self._compare(fields)
        except OutOfTime:
            self.ran_out_of_time = True
            if verdict.state == "missing":
                return [_gone(self._as_written, verdict, None)]
            return _uncompared(self._as_written, verdict, causes.NO_TIME.reason)

    def _removing_commit(self, fields: Fingerprint | None) -> str | None:
        if fields is None:
            return None
        then = self._baseline(fields)
        if then is None:
            return None
        return self._search(fields, then.commit).of_removal()

    def _lost_requirement(self, fields: Fingerprint) -> list[Doubt]:
        """Return a doubt if code that the record requires has left the cited place."""
        if not self._claim.requires or self._verdict.state != "changed":
            return []
        old = None
        if then := self._baseline(fields):
            old = pieces.cited_piece(then.source, then.place, bool(fields.as_words))
        text = self._required.lost(self._as_written, old)
        if text is None:
            return []
        self.paths.add(self._verdict.path)
        reason = reasons.for_lost_requirement(text, self._cited)
        commit = None
        if then:
            search = self._search(fields, then.commit)
            commit = search.of_loss(lambda piece: bool(matches_in(piece, text)))
        return [Doubt("high", reasons.with_commit(reason, commit), self._verdict.path, commit)]

    def _moved(self, fields: Fingerprint) -> list[Doubt]:
        """Return a doubt if the cited lines have gone to another function or section."""
        verdict = self._verdict
        if verdict.state != "changed":
            return []
        try:
            move = owner_change.find(self._tree, self._cited, fields, verdict.path)
        except NotInClone:
            return []
        if move is None:
            return []
        self.paths.add(verdict.path)
        commit = None
        if then := self._baseline(fields):
            commit = self._search(fields, then.commit).of_move(then.source)
        owners = terms.of_tokens(move.old or ()) ^ terms.of_tokens(move.new)
        # A setting in another section is another setting. Code may only have been rearranged.
        is_high = not kinds.has_grammar(self._cited.path) or self._said.among(owners)
        level = "high" if is_high else "low"
        return [Doubt(level, reasons.with_commit(verdict.reason, commit), verdict.path, commit)]

    def _compare(self, fields: Fingerprint) -> list[Doubt]:
        """Compare the code that the record saw, and what it rested on, with today's."""
        tree, cited, verdict = self._tree, self._cited, self._verdict
        data = tree.content(verdict.path)
        if data is None or verdict.now is None:
            return _uncompared(cited, verdict, causes.UNREADABLE.reason)
        source = tree.parse(verdict.path, data)
        today = Support(tree, functools.partial(_read_today, tree))
        place = citations.parse(verdict.now)
        new = today.gather(pieces.cited_piece(source, place, bool(fields.as_words)))
        self.paths |= today.paths
        if today.paths == {cited.path}:
            if fingerprint.is_same_file(cited, fields, source.content_hash):
                return []

        then = self._baseline(fields)
        if then is None:
            return self._without_the_cited_code(fields, new)
        surroundings = Surroundings(tree, then, self._origin, bool(fields.as_words))
        doubts = self._weighed(fields, surroundings, new)
        if not doubts and verdict.state == "changed":
            reason = Message("{citation} has changed only in its types or its form", citation=cited)
            commit = self._search(fields, then.commit).of_any_change()
            doubts = [Doubt("low", reasons.with_commit(reason, commit), verdict.path, commit)]
        if not _is_incomplete(tree):
            return doubts
        has_cited_file = fingerprint.is_same_file(cited, fields, then.source.content_hash)
        return self._with_unseen(doubts, surroundings.not_compared(new, has_cited_file))

    def _weighed(self, fields: Fingerprint, surroundings: Surroundings, new: Code) -> list[Doubt]:
        old = surroundings.as_known(self._claim.text, new)
        self.paths |= surroundings.paths
        difference = weigh.most_telling(self._said, old, new)
        if difference is None:
            return []
        kept = None
        if self._claim.requires and difference.said:
            kept = self._required.untouched(self._as_written, old[CITED])
        if kept:
            # The `require` vouches for the cited code, and not for what that rests on.
            outside = weigh.outside_the_cited_code(self._said, old, new)
            difference = outside or difference._replace(said="")
        search = self._search(fields, surroundings.since(difference.key))
        commit = search.of_difference(difference, old, new)
        reason = reasons.for_difference(difference, old, new, self._claim.text)
        if kept and not difference.said:
            reason = reasons.for_kept_requirement(kept, reason)
        piece = new.get(difference.key) or new[CITED]
        level = "high" if difference.said else "low"
        return [Doubt(level, reasons.with_commit(reason, commit), piece.source.path, commit)]

    def _without_the_cited_code(self, fields: Fingerprint, new: Code) -> list[Doubt]:
        """A clone that lacks what the record saw may still show a later change."""
        tree, cited, verdict = self._tree, self._cited, self._verdict
        if not _is_incomplete(tree):
            return _uncompared(cited, verdict, Message("git does not have the code that was cited"))
        if later := baseline.earliest(tree, cited, fields, self._origin.moment):
            surroundings = Surroundings(tree, later, self._origin, bool(fields.as_words))
            doubts = self._weighed(fields, surroundings, new)
            if doubts and doubts[0].level == "high":
                return doubts
        unseen = [piece for key, piece in new.items() if key != CITED]
        uncompared = _uncompared(cited, verdict, tree.why_no_history().reason)
        return self._contradicted(unseen) or uncompared or self._with_unseen([], unseen)

    def _with_unseen(self, doubts: list[Doubt], unseen: list[Piece]) -> list[Doubt]:
        """Add a word about the pieces that the clone lacks as the record saw them."""
        if not unseen:
            return doubts
        self.lacks_history = True
        if any(doubt.level == "high" for doubt in doubts):
            return doubts
        reason = reasons.for_unseen(self._cited, unseen, self._tree.why_no_history().reason)
        uncompared = Doubt("low", reason, unseen[0].source.path, None, is_compared=False)
        return self._contradicted(unseen) or [*doubts, uncompared]

    def _contradicted(self, unseen: list[Piece]) -> list[Doubt]:
        """Return a doubt that needs no history, if the record gives a constant another value."""
        for piece in unseen:
            path = piece.source.path
            stated = statements.other_value(self._said, piece)
            if stated and f"{STILL_TRUE} {path}" not in self._claim.text:
                reason = reasons.for_other_value(stated, piece, self._claim.text)
                return [Doubt("high", reason, path, None)]
        return []


def _read_today(tree: Worktree, paths: list[str]) -> dict[str, bytes]:
    contents = {path: tree.content(path) for path in paths}
    return {path: data for path, data in contents.items() if data is not None}


def _is_incomplete(tree: Worktree) -> bool:
    return tree.clone.is_shallow or tree.clone.is_partial


def _gone(cited: Citation, verdict: Verdict, commit: str | None) -> Doubt:
    reason = Message("it cites {citation}, but {reason}", citation=cited, reason=verdict.reason)
    return Doubt("high", reasons.with_commit(reason, commit), cited.path, commit)


def _uncompared(cited: Citation, verdict: Verdict, why: str) -> list[Doubt]:
    """Return a low doubt if the code has changed, since nothing says how."""
    if verdict.state != "changed":
        return []
    reason = Message(
        "{citation} has changed, and was not compared: {reason}", citation=cited, reason=why
    )
    return [Doubt("low", reason, verdict.path, None, is_compared=False)]
