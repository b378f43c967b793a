"""Finds the fixes that had to be made twice: the same lines, for the same trouble."""

import re
from collections import defaultdict

from teamlore.history import reasons
from teamlore.leads.commits import lines, names
from teamlore.leads.commits.reading import Story

# Sooner than this, the second commit is the first one's review or its copy on another branch.
_LEAST_SECONDS_APART = 3 * 24 * 60 * 60
_FEWEST_SHARED_WORDS = 2
_LEAST_SHARE_OF_WORDS = 0.5
# Only a line's latest fixes are compared, so that a common line cannot make the work quadratic.
_LATEST_FIXES = 3


def earlier_fixes(stories: list[Story]) -> dict[str, Story]:
    """Return the earlier fix for each commit that rewrote its lines, or put them back."""
    fixes_by_line: dict[bytes, list[Story]] = defaultdict(list)
    found = {}
    for story in reversed(stories):
        # A story's commit has no body, so the subject itself must speak of a fix.
        if (
            not reasons.is_fix(story.commit)
            or story.undone_subject
            or len(story.commit.parents) > 1
        ):
            continue
        added = lines.added_by(story.hunks)
        for line in sorted(added | lines.removed_by(story.hunks)):
            for earlier in fixes_by_line.get(line, [])[-_LATEST_FIXES:]:
                if _is_the_same_trouble(earlier, story):
                    found[story.commit.id] = earlier
        for line in added:
            fixes_by_line[line].append(story)
    return found


def _is_the_same_trouble(earlier: Story, later: Story) -> bool:
    if later.commit.time - earlier.commit.time < _LEAST_SECONDS_APART:
        return False
    one = _trouble(earlier)
    other = _trouble(later)
    fewest = max(_FEWEST_SHARED_WORDS, _LEAST_SHARE_OF_WORDS * min(len(one), len(other)))
    return len(one & other) >= fewest


def _trouble(story: Story) -> set[str]:
    return names.words_in(re.sub(f"^{names.SCOPE}", "", story.commit.subject))
