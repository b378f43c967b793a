"""Works out a record's doubts, one for each citation at most, and saves them."""

import functools

from teamlore.citations import causes, fingerprint, kinds, owner_change
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import OutOfTime, Worktree
from teamlore.doubt.cited import answers, baseline, culprit, pieces, reasons, terms, weigh
from teamlore.doubt.cited.answers import Answer
from teamlore.doubt.cited.pieces import CITED
from teamlore.doubt.cited.support import Support
from teamlore.doubt.evidence import Claim, Doubt
from teamlore.model import citation as citations
from teamlore.model.citation import Citation, Verdict
from teamlore.model.messages import Message
from teamlore.system.clone import NotInClone


def examine(verifier: Verifier, claim: Claim, earlier: Answer | None) -> list[Doubt]:
    """Return a record's doubts. `earlier` is true of today's files, and serves if time runs out."""
    examination = _Examination(verifier, claim)
    doubts = []
    for cited in claim.cites:
        doubt = examination.doubt_about(cited)
        if doubt:
            doubts.append(doubt)
    doubts.sort(key=lambda doubt: doubt.level != "high")
    if examination.ran_out_of_time:
        if earlier:
            return earlier.doubts
        verifier.gave_up = True
        return doubts
    head = ""
    if any(doubt.commit is None for doubt in doubts):
        head = answers.current_head(verifier)
    answer = Answer(doubts, head, examination.lacks_history)
    answers.save(verifier, claim, answer, examination.paths)
    return doubts


class _Examination:
    """Judges the citations of one record, and notes in `paths` the files that it has relied on."""

    def __init__(self, verifier: Verifier, claim: Claim) -> None:
        self.paths = {claim.path}
        self.lacks_history = False
        self.ran_out_of_time = False
        self._verifier = verifier
        self._tree = verifier.tree
        self._claim = claim

    def doubt_about(self, cited: Citation) -> Doubt | None:
        verdict = self._verifier.verdict(cited, self._claim.path)
        self.paths.add(cited.path)
        if verdict.state == "unknown":
            self.ran_out_of_time |= verdict.reason == causes.NO_TIME.reason
            return None
        try:
            self._tree.check_time()
            cited = self._verifier.with_fingerprint(cited, self._claim.path).citation
            fields = fingerprint.read(cited)
            if verdict.state == "missing":
                return _gone(cited, verdict, self._removing_commit(cited, fields))
            if fields is None:
                return None
            return self._moved(cited, fields, verdict) or self._compare(cited, fields, verdict)
        except OutOfTime:
            self.ran_out_of_time = True
            if verdict.state == "missing":
                return _gone(cited, verdict, None)
            return _uncompared(cited, verdict, causes.NO_TIME.reason)

    def _removing_commit(self, cited: Citation, fields: Fingerprint | None) -> str | None:
        if fields is None:
            return None
        then = baseline.find(self._tree, cited, fields, self._claim.path)
        if then is None:
            self.lacks_history |= _is_incomplete(self._tree)
            return None
        return culprit.Search(self._tree, cited, fields, then.commit).of_removal()

    def _moved(self, cited: Citation, fields: Fingerprint, verdict: Verdict) -> Doubt | None:
        """Return a doubt if the cited lines have gone to another function or section."""
        if verdict.state != "changed":
            return None
        try:
            move = owner_change.find(self._tree, cited, fields, verdict.path)
        except NotInClone:
            return None
        if move is None:
            return None
        self.paths.add(verdict.path)
        then = baseline.find(self._tree, cited, fields, self._claim.path)
        commit = None
        if then:
            commit = culprit.Search(self._tree, cited, fields, then.commit).of_move(then.source)
        owners = terms.of_tokens(move.old or ()) ^ terms.of_tokens(move.new)
        # A setting in another section is another setting. Code may only have been rearranged.
        is_high = not kinds.has_grammar(cited.path) or terms.Said(self._claim.text).among(owners)
        level = "high" if is_high else "low"
        return Doubt(level, reasons.with_commit(verdict.reason, commit), verdict.path, commit)

    def _compare(self, cited: Citation, fields: Fingerprint, verdict: Verdict) -> Doubt | None:
        """Compare the code that the record saw, and what it rested on, with today's."""
        tree = self._tree
        as_words = bool(fields.as_words)
        data = tree.content(verdict.path)
        if data is None or verdict.now is None:
            return _uncompared(cited, verdict, causes.UNREADABLE.reason)
        source = tree.parse(verdict.path, data)
        today = Support(tree, functools.partial(_read_today, tree))
        new = today.gather(pieces.cited_piece(source, citations.parse(verdict.now), as_words))
        self.paths |= today.paths
        if today.paths == {cited.path}:
            if fingerprint.is_same_file(cited, fields, source.content_hash):
                return None

        then = baseline.find(tree, cited, fields, self._claim.path)
        if then is None:
            why: str = Message("git does not have the code that was cited")
            if _is_incomplete(tree):
                self.lacks_history = True
                why = tree.why_no_history().reason
            return _uncompared(cited, verdict, why)
        old = {CITED: pieces.cited_piece(then.source, then.place, as_words)}
        if then.has_surroundings:
            earlier = Support(tree, functools.partial(then.read, tree))
            old = earlier.gather(old[CITED])
            self.paths |= earlier.paths

        difference = weigh.most_telling(terms.Said(self._claim.text), old, new)
        search = culprit.Search(tree, cited, fields, then.commit)
        if difference is None:
            if verdict.state != "changed":
                return None
            reason = Message("{citation} has changed only in its types or its form", citation=cited)
            commit = search.of_any_change()
            return Doubt("low", reasons.with_commit(reason, commit), verdict.path, commit)
        commit = search.of_difference(difference, old, new)
        reason = reasons.for_difference(difference, old, new, self._claim.text)
        piece = new.get(difference.key) or new[CITED]
        level = "high" if difference.said else "low"
        return Doubt(level, reasons.with_commit(reason, commit), piece.source.path, commit)


def _read_today(tree: Worktree, paths: list[str]) -> dict[str, bytes]:
    contents = {path: tree.content(path) for path in paths}
    return {path: data for path, data in contents.items() if data is not None}


def _is_incomplete(tree: Worktree) -> bool:
    return tree.clone.is_shallow or tree.clone.is_partial


def _gone(cited: Citation, verdict: Verdict, commit: str | None) -> Doubt:
    reason = Message("it cites {citation}, but {reason}", citation=cited, reason=verdict.reason)
    return Doubt("high", reasons.with_commit(reason, commit), cited.path, commit)


def _uncompared(cited: Citation, verdict: Verdict, why: str) -> Doubt | None:
    """Return a low doubt if the code has changed, since nothing says how."""
    if verdict.state != "changed":
        return None
    reason = Message(
        "{citation} has changed, and was not compared: {reason}", citation=cited, reason=why
    )
    return Doubt("low", reason, verdict.path, None)
