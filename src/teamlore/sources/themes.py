"""The looser kinship of words, by which a remark is paired with a rule that it words otherwise.

It is too loose to prove a conflict, so drift goes by keywords alone.
"""

import functools
import re

from teamlore.sources.keywords import keywords, keywords_in_order
from teamlore.sources.values import MONTHS, WEEKDAYS

# The words of a line have one theme.
_KINDRED = """
approve signoff ratify consent accept agree consensus unanimous permission authorize lgtm
object veto block dissent disagree oppose
vote voter ballot poll elect majority supermajority quorum abstain abstention outvote
money monetary cash fund budget sponsor donate spend pay paid payout payment disburse expense
target goal aim
company employer employee affiliated affiliation
member membership seat people person folks individual
chair chairperson president
nominate nominee candidate
join onboard newcomer add admit
remove revoke offboard kick expel dissolve disband drop discontinue
resign retire emeritus inactive inactivity dormant
attend attendance participate participation miss skip absent
change amend modify modification edit update rename
merge land commit push
announce notice notify inform alert tell
public publish disclose disclosure visible reveal leak
private secret confidential anonymous hidden
password credential login token
mail email
chat slack discord channel
repo repository
doc documentation readme guide
database db
vulnerability vuln cve exploit advisory
bug defect
fix patch bugfix hotfix
test ci
form create establish start
admin administrator owner
maintain manage responsible own
choose choice chose pick select option
consecutive row successive
automatic automation bot
stream broadcast livestream
record recording video
wait sit period window
delegate transfer assign
decide decision authority arbiter
prefer preference favor
allow permit
forbid ban prohibit disallow
site website
access privilege
upgrade bump
backport cherry
bundle vendor embed
binary executable
committee council
dispute conflict escalate
"""
# These are said of any subject, so they are weak signs even where memory seldom has them.
_EVERYDAY = """
able actually add ago already always another anyone anything around ask available bad based best
better big bit bring call came case certain come continue current currently different discuss
discussion done due easy either else end enough even ever example far feel few find fine follow
forward found full further general give given good great happen hard help here however idea
important include issue keep kind know large later leave less let likely little long look lot many
maybe mean might move need nothing often once open other others own part people place point
possible pretty probably problem provide put question quite rather reason related same see seem
set several share show side similar small somebody someone something soon sort specific start
tell think thought together try under understand unless until upon want whether whole within work
yet least most top early sure talk
"""
EVERYDAY = keywords(" ".join([_EVERYDAY, *MONTHS, *WEEKDAYS]))
# These show that a text is a rule, and not what it is about.
CUES = keywords("must shall least unless gets")
# Other words have one theme if they start with this many of the same letters.
_THEME_LETTERS = 5
# What turns "charter" into "decharter", or "limited" into "unlimited".
_PREFIX = re.compile(r"^(?:de|un|non)(?=[a-z]{5})")
# Each is a pattern for an abbreviation or a spoken phrase, and what a document would write.
_WRITTEN_FORMS = {
    r"PRs?": "pull request",
    r"WGs?": "working group",
    r"[2M]FA": "two-factor authentication",
    r"orgs?": "organization",
    r"reps?": "representative",
    r"(?:the|this|our|next|weekly|monthly) calls?": "meeting",
    r"sign(?:s|ed)?[ -]off|green[ -]light|go-ahead|thumbs[ -]up": "approval",
    r"heads[ -]up": "notice",
    r"(?:shut|wind|wound|spun|spin)s? down": "dissolve",
    r"(?:step|steps|stepped|stepping|stand|stands) down": "resign",
    r"(?:set|sets|spin|spun) up": "create",
    r"(?:show|shows|showed|turn|turns) up|sit in": "attend",
    r"(?:run|runs|ran) out": "expire",
    r"(?:write|writes|wrote|written) (?:up|down)": "documented",
    r"hand(?:s|ed)? (?:over|off|to)": "delegate",
    r"gets? together": "meet",
}
_SPOKEN_FORM = re.compile("|".join(rf"\b({pattern})\b" for pattern in _WRITTEN_FORMS))
_WRITTEN = list(_WRITTEN_FORMS.values())


def _theme_table() -> dict[str, str]:
    table: dict[str, str] = {}
    for line in _KINDRED.strip().split("\n"):
        stems = keywords_in_order(line)
        table |= dict.fromkeys(stems, stems[0])
    return table


_THEMES = _theme_table()


@functools.lru_cache(maxsize=100_000)
def theme_of(keyword: str) -> str:
    if keyword in _THEMES:
        return _THEMES[keyword]
    return _PREFIX.sub("", keyword)[:_THEME_LETTERS]


def themes_of(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(theme_of, words))


def as_written(text: str) -> str:
    """Return the text with a document's words for common abbreviations and spoken phrases."""
    return _SPOKEN_FORM.sub(_written_form, text)


def _written_form(match: re.Match[str]) -> str:
    assert match.lastindex  # Each pattern is one group.
    return _WRITTEN[match.lastindex - 1]
