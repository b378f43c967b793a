"""Asks git when a record came to name a thing, and keeps the answer for the hook."""

import sqlite3

from teamlore.citations.worktree import Worktree
from teamlore.doubt.evidence import Claim
from teamlore.doubt.uncited import database
from teamlore.doubt.uncited.database import UNCOMMITTED
from teamlore.doubt.uncited.fates import last_part
from teamlore.doubt.uncited.timing import Timing, Version
from teamlore.system import git

_KEPT = "SELECT timing FROM timings WHERE path = ? AND word = ? AND commit_id = ? AND stamp = ?"


class ExactTiming(Timing):
    """Needs a cache that has all of the history's paths, and today's working tree."""

    def __init__(self, tree: Worktree, db: sqlite3.Connection) -> None:
        super().__init__(tree.project, db)
        self._tree = tree
        self._texts: dict[str, bytes | None] = {}

    def kept(self, claim: Claim, word: str, lost_in: str) -> str | None:
        """Return an earlier answer, if the record has been neither written nor committed since."""
        row = self.db.execute(_KEPT, (claim.path, word, lost_in, self._stamp(claim))).fetchone()
        if row is None or lost_in == UNCOMMITTED:
            return None
        return str(row[0])

    def of(self, claim: Claim, word: str, lost_path: str, lost_in: str) -> str:
        answer = self.work_out(claim, word, lost_path, lost_in)
        row = (claim.path, word, lost_in, self._stamp(claim), answer)
        with self.db:
            self.db.execute("REPLACE INTO timings VALUES (?, ?, ?, ?, ?)", row)
        return answer

    def first_with(self, word: str, path: str) -> Version | None:
        versions = self.versions(path)
        names = [f"{version.commit}:{version.path}" for version in versions]
        *texts, at_head = self._read([*names, f"HEAD:{path}"])
        for version, text in zip(versions, texts, strict=True):
            # A partial clone lacks old versions, and any of them may have had the word.
            if text is None or _has(text, word):
                return version
        if _has(at_head, word):
            return None  # It came in a merge, or in history that was not read.
        if path not in self._tree.files or not _has(self._tree.content(path), word):
            return None  # git ignores the file, or the record's text is not all in it.
        return Version(UNCOMMITTED, path, is_first=not versions)

    def has_in_its_past(self, commit: str, earlier: str) -> bool:
        if not super().has_in_its_past(commit, earlier):
            return False
        if commit in (earlier, UNCOMMITTED):
            return True
        # A later commit may lie on a branch that still had the thing.
        return git.run(self.project, "merge-base", "--is-ancestor", earlier, commit) is not None

    def was_carried_over(self, word: str, version: Version) -> bool:
        parent = "HEAD" if version.commit == UNCOMMITTED else f"{version.commit}^"
        others = [*self.removed_notes(version.commit), *self.notes_written_with(version)]
        old_texts = self._read([f"{parent}:{path}" for path in others])
        had_it = [path for path, text in zip(others, old_texts, strict=True) if _has(text, word)]
        if version.commit == UNCOMMITTED:
            new_texts = [self._tree.content(path) for path in had_it]
        else:
            new_texts = self._read([f"{version.commit}:{path}" for path in had_it])
        return not all(_has(text, word) for text in new_texts)

    def todays_files(self) -> list[str]:
        return self._tree.files

    def _read(self, names: list[str]) -> list[bytes | None]:
        unread = [name for name in names if name not in self._texts]
        self._texts.update(zip(unread, git.blobs(self.project, unread), strict=True))
        return [self._texts[name] for name in names]

    def _stamp(self, claim: Claim) -> str:
        commits = [version.commit for version in self.versions(claim.path)]
        written = database.stamp_of(self.project.at(claim.path))
        return f"{written} {len(commits)} {commits[-1:]}"


def _has(text: bytes | None, word: str) -> bool:
    """A path counts in any spelling, since a reformatting may have changed that."""
    name = last_part(word.rstrip("/")).lower()
    return name in (text or b"").decode(errors="replace").lower()
