"""Makes a title for a commit's lead, from the commit's own words."""

import re

from teamlore.history import paragraphs
from teamlore.leads.commits import names
from teamlore.leads.commits.reading import Story

_ISSUES = re.compile(
    r"\s*\((?:\w+ )?(?:#\d+[, ]*)+\)"
    r"|[.,;]?\s*\b(?:this )?(?:fix(?:e[sd])?|close[sd]?|refs?) #\d+\W*$"
    r"|^(?:fix(?:e[sd])? )?(?:issue )?#\d+\W+",
    re.IGNORECASE,
)
_ONLY_A_FILE = re.compile(r"(?:update|fix)\w* \S+\.\w+$", re.IGNORECASE)
_ONLY_AN_ID = re.compile(r"\brevert\w* (?:commit )?[0-9a-f]{7,}\W*$", re.IGNORECASE)
_FEWEST_WORDS = 2


def title(story: Story) -> str:
    """Return the subject, or the quote's first sentence if the subject names nothing."""
    if story.undone_subject and _ONLY_AN_ID.search(story.commit.subject):
        return f'Revert "{story.undone_subject}"'
    subject = _ISSUES.sub("", story.commit.subject).strip(" .")
    if len(names.words_in(subject)) >= _FEWEST_WORDS and not _ONLY_A_FILE.match(subject):
        return subject
    first = paragraphs.sentences(story.quote.partition("\n")[0])[0]
    return paragraphs.without_bullet(first).rstrip(".:")
