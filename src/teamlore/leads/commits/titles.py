"""Makes a title for a commit's lead, from the commit's own words."""

import re

from teamlore.history import paragraphs
from teamlore.leads.commits import lessons, names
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
_SCOPE = re.compile(names.SCOPE)
# Such a subject names the trouble, and hides what was learnt.
_ONLY_MENDS = re.compile(rf"{names.SCOPE}?(?:fix|tweak|adjust|correct)", re.IGNORECASE)
_OPENER = re.compile(r"(?:however|but|so|note that|it turns out that),? ", re.IGNORECASE)
_POINTS_ELSEWHERE = re.compile(
    r"^(?:it|they|that|and|also|then|instead|because|since)\b"
    r"|\b(?:this|these|those|here|such|them|otherwise)\b"
    r"|for example|https?:|:$",
    re.IGNORECASE,
)
_LONGEST_TITLE = 120


def title(story: Story) -> str:
    """Return the subject, or a sentence of the quote if that tells more."""
    if story.undone_subject and _ONLY_AN_ID.search(story.commit.subject):
        return f'Revert "{story.undone_subject}"'
    subject = _ISSUES.sub("", story.commit.subject).strip(" .")
    rule = _rule(subject, story.quote)
    if rule and _ONLY_MENDS.match(subject):
        return rule
    if len(names.words_in(subject)) >= _FEWEST_WORDS and not _ONLY_A_FILE.match(subject):
        return subject
    first = paragraphs.sentences(story.quote.partition("\n")[0])[0]
    return paragraphs.without_bullet(first).rstrip(".:")


def _rule(subject: str, quote: str) -> str:
    """Return the first short sentence that states a rule about the subject and stands alone."""
    scope = _SCOPE.match(subject)
    for sentence in lessons.sentences(quote):
        if sentence.startswith(subject) or _POINTS_ELSEWHERE.search(sentence):
            continue
        if lessons.kinds_in(sentence).isdisjoint((lessons.RULE, lessons.HABIT)):
            continue
        rule = sentence.rstrip(".")
        opener = _OPENER.match(rule)
        if opener:
            rule = rule[opener.end() :]
        is_on_topic = bool(names.words_in(rule) & names.words_in(subject))
        if scope:
            rule = scope[0] + rule
        if is_on_topic and len(rule) <= _LONGEST_TITLE:
            return rule
    return ""
