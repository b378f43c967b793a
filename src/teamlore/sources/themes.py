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
money fund budget sponsor donate donation spend pay paid payout payment disburse expense reimburse
target goal aim
company employer employee affiliated affiliation vendor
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
set several share show side similar small someone something soon sort specific start sure talk
tell think thought together try under understand unless until upon want whether whole within work
yet least most top early
"""
EVERYDAY = keywords(" ".join([_EVERYDAY, *MONTHS, *WEEKDAYS]))
# These show that a text is a rule, and not what it is about.
CUES = keywords("must shall least unless gets")
# Other words have one theme if they start with this many of the same letters.
_THEME_LETTERS = 5
# What turns "charter" into "decharter", or "limited" into "unlimited".
_PREFIX = re.compile(r"^(?:de|un|non)(?=[a-z]{5})")
_SHORT_FORMS = {
    "PR": "pull request",
    "WG": "working group",
    "2FA": "two-factor authentication",
    "MFA": "multi-factor authentication",
    "org": "organization",
}
_SHORT_FORM = re.compile(rf"\b({'|'.join(_SHORT_FORMS)})s?\b")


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


def spelled_out(text: str) -> str:
    """Return the text with the long form of each common abbreviation."""
    return _SHORT_FORM.sub(lambda match: _SHORT_FORMS[match[1]], text)
