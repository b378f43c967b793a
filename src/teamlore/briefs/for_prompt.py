"""The records for a prompt: those for an error or a file in it, and those that it is about."""

import os
import re
import sqlite3
from collections.abc import Iterator

from teamlore.briefs import relevance
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.briefs.relevance import Weighing
from teamlore.index import query, rank, references
from teamlore.index.indexed import IndexedRecord
from teamlore.index.question import Question
from teamlore.index.rank import Ranked
from teamlore.model import limits
from teamlore.system.project import Project

# The question is looked for in this many characters at each end of a prompt.
_EDGE = 30_000
_PATH = r"[\w@~.\\/:-]{1,300}+"
_MOST_PATHS = 20
# A traceback names these, and their files may be called like the project's own.
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "node_modules"}
# A file that more records mention than this is a commonplace, and says nothing about any of them.
_MOST_MENTIONS = 2


def both_ends(prompt: str) -> str:
    """Return all of a prompt that counts. After a long log, the question is at the end."""
    if len(prompt) <= 2 * _EDGE:
        return prompt
    return f"{prompt[:_EDGE]}\n{prompt[-_EDGE:]}"


def asked_in(prompt: str) -> str:
    """Return the words of a prompt that are compared with the records."""
    if "\n" in prompt or "://" in prompt:
        from teamlore.briefs import pasted  # Most prompts are one line.

        prompt = pasted.question(prompt, relevance.is_small_talk)
    return prompt[: limits.QUERY_CHARACTERS]


def weighed(
    checker: FreshnessChecker, db: sqlite3.Connection, prompt: str, allowed: query.Filter
) -> Weighing:
    def read_closely(question: Question, hits: list[Ranked]) -> list[float]:
        from teamlore.index import close_reading  # Most prompts leave no doubt.

        run = close_reading.run_here
        if not checker.is_thorough:
            from teamlore.briefs import model_child

            run = model_child.run
        reader = close_reading.Reader(checker.project, run)
        results = reader.closeness(db, question, [hit.matched for hit in hits])
        return [closeness.overall for closeness in results]

    return relevance.weigh(db, asked_in(prompt), allowed, read_closely)


def strongest_first(
    checker: FreshnessChecker, db: sqlite3.Connection, weighing: Weighing
) -> Iterator[IndexedRecord]:
    """Yield the relevant records, with those that may no longer hold further back.

    Freshness takes time to check and can only weaken a record, so one is checked when it leads.
    """
    relevant = weighing.relevant
    strengths = {candidate: candidate.strength * candidate.hit.score for candidate in relevant}
    unchecked = set(relevant)
    while strengths:
        leader = max(strengths, key=strengths.__getitem__)
        if leader in unchecked:
            unchecked.remove(leader)
            strengths[leader] = leader.strength * _trusted_score(checker, db, leader.hit)
        else:
            del strengths[leader]
            yield leader.hit.record


def _trusted_score(checker: FreshnessChecker, db: sqlite3.Connection, hit: Ranked) -> float:
    score = hit.score * rank.trust(checker.freshness(hit.record))
    if checker.is_in_high_doubt(db, hit.record):
        score *= rank.DOUBT_FACTOR
    return score


def about_its_files(
    checker: FreshnessChecker, db: sqlite3.Connection, prompt: str
) -> list[IndexedRecord]:
    """Return the records about the project's files that a prompt names."""
    paths = _files_in(checker.project, prompt)
    if not paths:
        return []
    from teamlore.briefs import files
    from teamlore.model import globs

    records = []
    for match in files.concerning(checker, db, paths):
        if match.relation == "mentions":
            mentions = references.to(db, "mentions", match.target)
            if "/" not in match.target or not 0 < len(mentions) <= _MOST_MENTIONS:
                continue
        # A pattern such as `**/*.py` covers nearly every file that a prompt could name.
        if match.relation == "covers":
            patterns = globs.without_exceptions(query.fields_of(db, match.record).paths)
            if all(pattern.startswith("*") for pattern in patterns):
                continue
        records.append(match.record)
    return records


def _files_in(project: Project, prompt: str) -> list[str]:
    if not any(_may_be_a_file(word.strip(".,?!")) for word in prompt.split()):
        return []
    paths: list[str] = []
    for word in dict.fromkeys(re.findall(_PATH, prompt)):
        if not _may_be_a_file(word):
            continue
        path = _file_meant(project, word)
        if path and path not in paths:
            paths.append(path)
        if len(paths) == _MOST_PATHS:
            break
    return paths


def _may_be_a_file(word: str) -> bool:
    is_like_makefile = word.endswith("file") and word[0].isupper()
    return "." in word or "/" in word or is_like_makefile


def _file_meant(project: Project, word: str) -> str:
    """Return the file whose path the word ends in, since a log has another machine's folders."""
    word = word.replace("\\", "/").removeprefix("@")
    folder, _, name = word.rpartition("/")
    parts = [*folder.split("/"), name.partition(":")[0].rstrip(".")]
    if _LIBRARY_FOLDERS.intersection(parts) or "://" in word:
        return ""
    parts = [part for part in parts if part not in ("", ".", "..")]
    for start in range(len(parts)):
        # Every folder has a `README.md`, so a name alone must follow the project's own folder.
        is_only_the_name = 0 < start == len(parts) - 1
        if is_only_the_name and parts[start - 1] != os.path.basename(project.root):
            continue
        path = "/".join(parts[start:])
        if os.path.isfile(project.at(path)):
            return path
    return ""
