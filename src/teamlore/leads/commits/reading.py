"""Reads the history, newest first, and keeps what it makes of each commit for the next run."""

import itertools
import time
from typing import Any, NamedTuple

from teamlore.citations import causes
from teamlore.history import commits, reasons
from teamlore.history.commits import Commit
from teamlore.leads.commits import diffs, quoting, reverts
from teamlore.leads.commits.diffs import Hunk
from teamlore.leads.search import Search
from teamlore.model import secrets
from teamlore.model.messages import Message, plural
from teamlore.system import git

# Raise this when the same commit would give another story.
_RULES = "2"
_COMMITS_AT_ONCE = 500
# A revert says that something was tried and failed, even if it does not say how.
_STRENGTH_OF_A_BARE_REVERT = 0.25


class Story(NamedTuple):
    """A commit that may be a lead: one with a reason, a revert or a fix.

    Without a reason, `quote` is its subject. `undoes` has the ids of the commits that it reverts.
    """

    commit: Commit
    quote: str
    strength: float
    is_fix: bool
    undoes: list[str]
    undone_subject: str
    hunks: list[Hunk]


def stories(search: Search) -> list[Story]:
    """Return the stories of the current branch, newest first, and say what could not be read."""
    if not git.commit_of(search.project):
        if search.is_named:
            search.project.notify(Message("This folder has no commits in git to read."))
        return []
    ids = _commit_ids(search)
    found: list[Story] = []
    unfetched = 0
    # Half of the time is kept for finding the lines in today's code.
    deadline = (time.monotonic() + search.deadline) / 2
    for start in range(0, len(ids), _COMMITS_AT_ONCE):
        if start and time.monotonic() > deadline:
            break
        search.progress("commits", start, len(ids))
        unread = []
        for commit_id in ids[start : start + _COMMITS_AT_ONCE]:
            kept = search.cache.get(_key(commit_id))
            if kept is None:
                unread.append(commit_id)
            elif kept:
                found.append(_from_cache(kept))
        new, lacking = _read(search, unread)
        found += new
        unfetched += lacking
    search.progress("commits", len(ids), len(ids))
    _say_what_is_lacking(search, unfetched)
    found = [story for story in found if story.commit.date >= search.since]
    return sorted(found, key=lambda story: (-story.commit.time, story.commit.id))


def _commit_ids(search: Search) -> list[str]:
    # A first commit explains nothing, and a shallow clone's oldest ones look like first commits.
    arguments = ["rev-list", "--min-parents=1"]
    if search.since:
        # The day begins earliest in this time zone.
        arguments.append(f"--since={search.since} 00:00:00 +1400")
    output = git.run(search.project, *arguments, "HEAD", "--")
    if output is None:
        notice = Message("No commits were read: {reason}.", reason=causes.NO_ANSWER.reason)
        search.project.notify(notice + " " + causes.NO_ANSWER.hint)
        return []
    return output.decode().split()


def _read(search: Search, ids: list[str]) -> tuple[list[Story], int]:
    """Return the stories of these commits, and how many more lack their files."""
    promising = []
    for commit in commits.by_ids(search.project, ids):
        story = _story(search, commit)
        if story:
            promising.append(story)
        else:
            search.cache.put(_key(commit.id), [])
    if not promising:
        return [], 0
    hunks = diffs.read(search.project, search.tree.clone, [story.commit for story in promising])
    found = []
    for story in promising:
        changed = hunks.get(story.commit.id)
        if changed or (changed is not None and story.undoes):
            whole = _without_secrets(story._replace(hunks=changed))
            search.cache.put(_key(story.commit.id), list(whole))
            found.append(whole)
        elif changed is not None:
            search.cache.put(_key(story.commit.id), [])
    return found, len(promising) - len(hunks)


def _story(search: Search, commit: Commit) -> Story | None:
    """Return what the message tells, with no hunks yet."""
    subject, body = reasons.subject_and_body(commit)
    brief = commit._replace(subject=subject, body="")
    undoes, undone_subject = reverts.undone_by(search.project, subject, body)
    reason = reasons.reason_in(commit)
    if reason:
        quote = quoting.quote(subject, body, reason)
        return Story(brief, quote, reason.strength, reason.is_fix, undoes, undone_subject, [])
    if undone_subject:
        quote = reasons.opening(body) or subject
        return Story(brief, quote, _STRENGTH_OF_A_BARE_REVERT, True, undoes, undone_subject, [])
    if len(commit.parents) == 1 and reasons.is_fix(commit):
        return Story(brief, subject, 0.0, True, [], "", [])
    return None


def _without_secrets(story: Story) -> Story:
    """Keep them out of the cache, which would outlast their removal from the history."""
    subject = secrets.scrubbed(story.commit.subject)
    quote = secrets.scrubbed(story.quote) if story.strength else subject
    return story._replace(
        commit=story.commit._replace(subject=subject),
        quote=quote,
        undone_subject=story.undone_subject and secrets.scrubbed(story.undone_subject),
        hunks=_redacted(story.hunks),
    )


def _redacted(hunks: list[Hunk]) -> list[Hunk]:
    """Scan all the lines as one text, which is much quicker. Redacting keeps their number."""
    text = "\n".join(line for hunk in hunks for line in hunk.added + hunk.removed + hunk.around)
    lines = iter(secrets.redacted(text).split("\n"))

    def next_lines(old: list[str]) -> list[str]:
        return list(itertools.islice(lines, len(old)))

    return [
        Hunk(hunk.path, next_lines(hunk.added), next_lines(hunk.removed), next_lines(hunk.around))
        for hunk in hunks
    ]


def _key(commit_id: str) -> list[str]:
    return ["commits", _RULES, commit_id]


def _from_cache(kept: list[Any]) -> Story:
    story = Story(*kept)
    return story._replace(commit=Commit(*story.commit), hunks=[Hunk(*hunk) for hunk in story.hunks])


def _say_what_is_lacking(search: Search, unfetched: int) -> None:
    clone = search.tree.clone
    if clone.cuts("HEAD"):
        notice = Message("This shallow clone lacks the older commits, and the leads in them.")
        search.project.notify(notice + " " + causes.SHALLOW.hint)
    if unfetched:
        cause = causes.PARTIAL if clone.is_partial else causes.NO_ANSWER
        notice = plural(
            "{n} promising commit was not read: {reason}.",
            "{n} promising commits were not read: {reason}.",
            unfetched,
            reason=cause.reason,
        )
        search.project.notify(notice + " " + cause.hint)
