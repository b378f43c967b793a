"""The records that cite, mention or cover some files, most important first."""

import sqlite3
from collections.abc import Collection, Iterator

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.index import query, rank, references
from teamlore.index.indexed import IndexedRecord
from teamlore.model import globs

# The parts of a score, which add up to at most 1. Severity outweighs the other two together.
_URGENT_WEIGHT = 0.6
_RELATION_WEIGHTS = {"cites": 0.3, "mentions": 0.2, "covers": 0.1}
_FRESHNESS_WEIGHT = 0.1


class FileMatch:
    """A record that `cites`, `mentions` or `covers` the file `target`."""

    def __init__(self, record: IndexedRecord, relation: str, target: str, freshness: str) -> None:
        self.record = record
        self.relation = relation
        self.target = target
        score = _RELATION_WEIGHTS[relation]
        if record.is_urgent:
            score += _URGENT_WEIGHT
        score += _FRESHNESS_WEIGHT * rank.trust(freshness)
        self.score = round(score, 3)

    @property
    def is_urgent_citation(self) -> bool:
        return self.relation == "cites" and self.record.is_urgent


def concerning(
    checker: FreshnessChecker, db: sqlite3.Connection, files: Collection[str]
) -> list[FileMatch]:
    """Return each record about the files once, with the closest relation that it has to one."""
    closest_first = {
        "cites": _citing(checker, db, files),
        "mentions": _mentioning(checker, db, files),
        "covers": _covering(db, files),
    }
    matches: dict[str, FileMatch] = {}
    for relation, records_and_files in closest_first.items():
        for record, file in records_and_files:
            if record.id not in matches and not record.copy_on:
                matches[record.id] = FileMatch(record, relation, file, checker.freshness(record))
    in_order = sorted(matches.values(), key=_usual_order)
    return sorted(in_order, key=_importance, reverse=True)


def _usual_order(match: FileMatch) -> tuple[str, int]:
    """Records go by id, but the sections of an instruction file as they stand in it."""
    if match.record.is_a_rule:
        return match.record.path, match.record.line
    return match.record.id, 0


def _importance(match: FileMatch) -> tuple[bool, bool, float, str]:
    record = match.record
    return not record.is_mounted, not record.is_a_rule, match.score, record.date or ""


def _citing(
    checker: FreshnessChecker, db: sqlite3.Connection, files: Collection[str]
) -> Iterator[tuple[IndexedRecord, str]]:
    """Yield the records that cite a file, or cite code that has since moved into one."""
    for file in files:
        for reference in references.to(db, "cites", file):
            yield reference.record, file
    for record in _perhaps_moved(checker, db, files):
        for verdict in checker.verdicts(record):
            if verdict.path in files:
                yield record, verdict.path


def _perhaps_moved(
    checker: FreshnessChecker, db: sqlite3.Connection, files: Collection[str]
) -> list[IndexedRecord]:
    """Return the records whose cited code may be in one of the files now."""
    if checker.is_thorough:
        return query.cited(db)
    if not references.has_citations(db):
        return []
    # A hook cannot check every citation, so it follows the moves that an earlier command found.
    from teamlore.citations.cache import Cache  # A verifier takes much longer to load.

    cache = Cache(checker.project)
    records = []
    for file in files:
        for old_path in cache.known_to_have_left(file):
            records += [reference.record for reference in references.to(db, "cites", old_path)]
    cache.close()
    return records


def _mentioning(
    checker: FreshnessChecker, db: sqlite3.Connection, files: Collection[str]
) -> Iterator[tuple[IndexedRecord, str]]:
    """Yield the records that mention a file by its path, or by an ending that only it has."""
    for file in files:
        parts = file.split("/")
        for start in range(len(parts)):
            ending = "/".join(parts[start:])
            mentions = references.to(db, "mentions", ending)
            if mentions and _can_only_mean(checker, ending, file):
                for mention in mentions:
                    yield mention.record, file


def _can_only_mean(checker: FreshnessChecker, ending: str, file: str) -> bool:
    if ending == file:
        return True
    if checker.is_thorough:
        return checker.verifier.tree.file_meant(ending) == file
    # A hook cannot list the repository, so it takes `a/b.py` on trust and leaves out a bare `b.py`.
    return "/" in ending


def _covering(
    db: sqlite3.Connection, files: Collection[str]
) -> Iterator[tuple[IndexedRecord, str]]:
    """Yield the records with a path pattern that covers a file, each with the first such file."""
    for pattern in references.targets(db, "covers"):
        # The root's empty path is no file, though a pattern such as `**` fits it.
        covered = [file for file in files if file and globs.covers(pattern, file)]
        if not covered:
            continue
        for reference in references.to(db, "covers", pattern):
            paths = query.fields_of(db, reference.record).paths
            for file in covered:
                if not globs.is_excepted(paths, file):
                    yield reference.record, file
                    break
