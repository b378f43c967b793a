"""Finds the commit that made a difference, by halving the commits that touched its file."""

import bisect
from collections.abc import Callable

from teamlore.citations import locate, owner_change
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.source import Source
from teamlore.citations.worktree import Worktree
from teamlore.doubt.cited import outline, pieces
from teamlore.doubt.cited.pieces import CITED, Code, Piece
from teamlore.doubt.cited.weigh import Difference
from teamlore.model.citation import Citation
from teamlore.system import git
from teamlore.system.clone import NotInClone

# How many tokens on each side of an edit tell it from others in the piece.
_CONTEXT_TOKENS = 2


class Search:
    """Looks through the commits after `since` for changes to one citation's code."""

    def __init__(self, tree: Worktree, cited: Citation, fields: Fingerprint, since: str) -> None:
        self._tree = tree
        self._cited = cited
        self._fields = fields
        self._since = since

    def of_removal(self) -> str | None:
        """Return the commit that removed the cited code, or None if none has."""
        return self._first([self._cited.path], lambda source: self._cited_in(source) is None)

    def of_move(self, old: Source) -> str | None:
        """Return the commit that took the cited lines from the owner that they have in `old`."""

        def has_moved(source: Source | None) -> bool:
            if source is None or not locate.is_unchanged_in(source, self._cited, self._fields):
                return True
            return owner_change.differs(old, source, self._cited, self._fields)

        return self._first([self._cited.path], has_moved)

    def of_loss(self, has_it: Callable[[Piece], bool]) -> str | None:
        """Return the commit after which the cited code lacked something, or None if none has."""

        def lacks_it(source: Source | None) -> bool:
            piece = self._cited_in(source)
            return piece is None or not has_it(piece)

        return self._first([self._cited.path], lacks_it)

    def of_any_change(self) -> str | None:
        """Return the commit after which the cited code was not as cited, or None if none has."""

        def has_changed(source: Source | None) -> bool:
            return source is None or not locate.is_unchanged_in(source, self._cited, self._fields)

        return self._first([self._cited.path], has_changed)

    def of_difference(self, difference: Difference, old: Code, new: Code) -> str | None:
        """Return the commit that made a difference, or None if it is uncommitted or unknown."""
        key = difference.key
        # What only one version has came or went with an edit of the piece that uses it.
        name = ""
        while key not in old or key not in new:
            lone = old.get(key) or new[key]
            name = lone.bare_name
            key = lone.user or CITED
        before, after = old[key], new[key]

        def mark(piece: Piece) -> object:
            """Return the property of a piece that the commit changed."""
            if name:
                return name in piece.texts
            if difference.term:
                return difference.term in piece.terms
            if difference.edit:
                start = max(0, difference.edit.old.start - _CONTEXT_TOKENS)
                stretch = before.texts[start : difference.edit.old.stop + _CONTEXT_TOKENS]
                return "\0".join(piece.texts).count("\0".join(stretch))
            return piece.texts

        def has_changed(source: Source | None) -> bool:
            piece = self._version_of(before, source) or self._version_of(after, source)
            return piece is None or mark(piece) != mark(before)

        paths = list(dict.fromkeys([before.source.path, after.source.path]))
        return self._first(paths, has_changed)

    def _first(self, paths: list[str], has_changed: Callable[[Source | None], bool]) -> str | None:
        """Return the first commit from which on the code has changed in all of these files."""
        span = f"{self._since}..HEAD"
        literals = [git.literal(path) for path in paths]
        log = git.line(
            self._tree.project, "rev-list", "--reverse", "--topo-order", span, "--", *literals
        )
        commits = (log or "").split()

        def is_after(commit: str) -> bool:
            return all(has_changed(self._source_at(commit, path)) for path in paths)

        try:
            if not commits or not is_after(commits[-1]):
                return None
            return commits[bisect.bisect_left(commits, True, hi=len(commits) - 1, key=is_after)]
        except NotInClone:
            return None

    def _source_at(self, commit: str, path: str) -> Source | None:
        self._tree.check_time()
        data = self._tree.clone.content(commit, path)
        if data is None:
            return None
        return self._tree.parse(path, data)

    def _version_of(self, piece: Piece, source: Source | None) -> Piece | None:
        """Return a piece as another version of its file has it."""
        if source is None:
            return None
        if piece.role == "import":
            imported = outline.of(source).imports.get(piece.name)
            if imported is None:
                return None
            return pieces.import_piece(source, imported, None)
        if piece.role == "cited" and not self._cited.symbol:
            return self._cited_in(source)
        for symbol in source.named(piece.name):
            return pieces.symbol_piece(source, symbol, None)
        return None

    def _cited_in(self, source: Source | None) -> Piece | None:
        if source is None:
            return None
        place = locate.in_cited_file(source, self._cited, self._fields)
        if place is None:
            return None
        return pieces.cited_piece(source, place.citation, bool(self._fields.as_words))
