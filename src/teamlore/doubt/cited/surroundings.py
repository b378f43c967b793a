"""Puts together the constants, imports and helpers as the record last knew each of them."""

import functools

from teamlore.citations.worktree import Worktree
from teamlore.doubt.cited import pieces, statements
from teamlore.doubt.cited.baseline import Baseline, Snapshot
from teamlore.doubt.cited.origin import Origin, before_it_was_committed
from teamlore.doubt.cited.pieces import CITED, Code, Key, Piece
from teamlore.doubt.cited.support import Support
from teamlore.doubt.cited.terms import Said


class Surroundings:
    """The old code of one citation. `paths` are the files that it has used."""

    def __init__(self, tree: Worktree, then: Baseline, origin: Origin, as_words: bool) -> None:
        self.paths: set[str] = set()
        self._since: dict[Key, str] = {}
        self._tree = tree
        self._then = then
        self._origin = origin
        self._cited = pieces.cited_piece(then.source, then.place, as_words)
        self._snapshot = Snapshot(tree, then.commit, then.written_ns)

    def as_known(self, text: str, new: Code) -> Code:
        """Return the code that was cited, with each piece that an edit of the record took up."""
        if not self._then.has_surroundings:
            return {CITED: self._cited}
        old = self._gather(self._snapshot, self._cited)
        rewordings = self._origin.rewordings
        first_text = rewordings[0].before if rewordings else text
        self._undo_unseen_changes(old, statements.said_in(first_text))
        if all(key in new and old[key].texts == new[key].texts for key in old):
            return old
        for rewording in rewordings:
            moment = rewording.moment
            at_the_time = self._at(moment.commits[-1], moment.written_ns)
            for key, piece in _changed(old, at_the_time):
                if statements.answers(rewording.before, rewording.after, old, key, piece):
                    old[key] = piece
                    old.update(_used_by(key, at_the_time, old))
                    self._since[key] = moment.commits[-1]
            for key, piece in _changed(old, new):
                if statements.foretold(rewording.before, rewording.after, old[key], piece):
                    old[key] = piece
        return old

    def since(self, key: Key) -> str:
        """Return the commit after which the changes to a piece are to be looked for."""
        return self._since.get(key, self._then.commit)

    def not_compared(self, new: Code, has_cited_file: bool) -> list[Piece]:
        """Return what today's code rests on, and the clone lacks as the record saw it."""
        own_path = new[CITED].source.path
        sees_that_time = self._origin.is_known and self._then.has_surroundings
        unseen = []
        for key, piece in new.items():
            path = piece.source.path
            if key == CITED or (path == own_path and has_cited_file):
                continue
            if not sees_that_time or path in self._snapshot.lacking:
                unseen.append(piece)
        return unseen

    def _undo_unseen_changes(self, old: Code, said: Said) -> None:
        """Go back before a change that was squashed with the record, or that it was rebased on."""
        elsewhere = [piece for piece in old.values() if piece.source is not self._cited.source]
        drafted = self._origin.drafted
        if drafted is None or not any(piece.role == "constant" for piece in elsewhere):
            return
        for commit in before_it_was_committed(self._tree, drafted):
            earlier = self._gather(Snapshot(self._tree, commit, 0), self._cited)
            for key, piece in _changed(old, earlier):
                if piece.role == "constant" and statements.describes(said, piece, old[key]):
                    old[key] = piece
                    self._since[key] = commit

    def _at(self, commit: str, written_ns: int) -> Code:
        """Return the cited symbol and what it rested on at a later time."""
        snapshot = Snapshot(self._tree, commit, written_ns)
        path = self._cited.source.path
        data = snapshot.read([path]).get(path)
        cited = self._cited
        if data is not None and cited.name:
            source = self._tree.parse(path, data)
            if source.named(cited.name):
                cited = pieces.cited_piece(source, self._then.place, as_words=False)
        return self._gather(snapshot, cited)

    def _gather(self, snapshot: Snapshot, cited: Piece) -> Code:
        support = Support(self._tree, functools.partial(_read, snapshot, cited))
        code = support.gather(cited)
        self.paths |= support.paths
        return code


def _read(snapshot: Snapshot, cited: Piece, paths: list[str]) -> dict[str, bytes]:
    contents = snapshot.read(paths)
    if cited.source.path in paths:
        contents[cited.source.path] = cited.source.data
    return contents


def _changed(old: Code, later: Code) -> list[tuple[Key, Piece]]:
    """Return the later version of each constant, import or helper that differs."""
    shared = [key for key in old if key != CITED and key in later]
    return [(key, later[key]) for key in shared if later[key].texts != old[key].texts]


def _used_by(user: Key, later: Code, old: Code) -> Code:
    """Return what a piece has come to rest on."""
    return {key: piece for key, piece in later.items() if piece.user == user and key not in old}
