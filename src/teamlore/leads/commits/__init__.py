"""Leads from commits: a reason or a warning, a revert, and a fix that had to be made twice."""

import time
from collections.abc import Iterator

from teamlore.leads.commits import reading, repeats, reverts, scoring, titles
from teamlore.leads.commits.reading import Story
from teamlore.leads.commits.standing import Standing, Today
from teamlore.leads.lead import Candidate
from teamlore.leads.search import Search
from teamlore.model.messages import Message

_LEAST_SCORE = 0.3


def find(search: Search) -> Iterator[Candidate]:
    stories = reading.stories(search)
    earlier_fixes = repeats.earlier_fixes(stories)
    undone_subjects = {one.commit.id: one.undone_subject for one in stories if one.undone_subject}
    undone = {commit for story in stories for commit in story.undoes}
    undone |= reverts.applied_again(search.project, undone_subjects)
    newest = max((story.commit.time for story in stories), default=0)
    told = [
        story
        for story in stories
        if story.commit.id not in undone and (story.strength or story.commit.id in earlier_fixes)
    ]
    today = Today(search, [hunk for story in told for hunk in story.hunks])
    found = 0
    for number, story in enumerate(told):
        if found >= search.wanted and time.monotonic() > search.deadline:
            break
        search.progress("reasons", number, len(told))
        standing = today.standing(story)
        if standing is None:
            continue
        earlier = earlier_fixes.get(story.commit.id)
        score = scoring.score(story, standing, newest, is_repeated=earlier is not None)
        if score >= _LEAST_SCORE:
            found += 1
            yield _candidate(story, standing, score, earlier)
    search.progress("reasons", len(told), len(told))


def _candidate(story: Story, standing: Standing, score: float, earlier: Story | None) -> Candidate:
    kind = "commit"
    note = ""
    record_type = "bug" if story.is_fix else "decision"
    if story.undone_subject:
        kind = "revert"
        record_type = "decision"
        note = Message("It undid: {subject}", subject=story.undone_subject)
    elif earlier:
        kind = "repeated-fix"
        note = Message(
            "These lines had been fixed before, on {date} in {commit}: {subject}",
            date=earlier.commit.date,
            commit=earlier.commit.short_id,
            subject=earlier.commit.subject,
        )
    return Candidate(
        identity=f"commit:{story.commit.id}",
        kind=kind,
        title=titles.title(story),
        quote=story.quote,
        source=f"commit:{story.commit.short_id}",
        score=score,
        places=standing.places,
        date=story.commit.date,
        note=note,
        type=record_type,
    )
