"""Keeps the reviewers' comments that ask for something, and notes what came of each."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from teamlore.durable import clauses, grammar
from teamlore.durable.clause import CONDITION, REQUEST, STATEMENT, Clause
from teamlore.durable.grammar import words
from teamlore.durable.kinds import rules
from teamlore.leads.remarks import likeness, passages, wording
from teamlore.leads.reviews import anchors
from teamlore.sessions import excerpts

# An object of GitHub's answer.
Node = dict[str, Any]

_OF_THE_TEAM = ("OWNER", "MEMBER", "COLLABORATOR")
# Some bots use an ordinary account.
_BOT = re.compile(r"(?i)(?:\[bot\]|[-_](?:ro)?bot|[-_]ci|-commenter)$")
_NIT = re.compile(r"(?i)\W*(?:nit|nitpick|minor|optional|typo|non-blocking)\b")
_COURTESY = re.compile(
    r"(?i)\b(?:thanks?|lgtm|looks? (?:good|great)|nice|great|love|awesome|good (?:catch|idea|call)"
    r"|i like|rebase|squash your|merging|feel free|let me know)\b"
)
_COMPLIED = re.compile(
    r"(?i)\b(?:done|fixed|changed|updated|addressed|removed|added|moved|renamed|switched"
    r"|good (?:catch|point)|you(?:'re| are) right)\b"
)
_DECLINED = re.compile(
    r"(?i)\b(?:disagree|won'?t (?:fix|change)|on purpose|intentional(?:ly)?|as[- ]is|rather not"
    r"|not (?:be )?(?:done|fixed|changed|needed|necessary)|prefer to keep|follow-?up)\b"
)
_WITHDRAWN = re.compile(
    r"(?i)\b(?:never ?mind|nvm|my (?:bad|mistake)|you(?:'re| are) right|ignore (?:me|this|that)"
    r"|fair enough|i was wrong|i misread)\b"
)
_STATED = (STATEMENT, REQUEST, CONDITION)
_OBLIGING = words("must should need_to has_to have_to we_can_not will_break would_break")
_TIDYING = words("remove delete drop rename fix revert reword")
_GENERAL = grammar.HABITS | grammar.HOME | grammar.FROM_NOW_ON | words("convention policy")
_FEWEST_TERMS = 2


class Point(NamedTuple):
    """What one comment asks for. `path` is empty if it is about the whole pull request."""

    pull: int
    url: str
    at: str
    statement: str
    quote: str
    has_a_reason: bool
    is_a_rule: bool
    is_of_the_team: bool
    path: str = ""
    anchors: tuple[int, ...] = ()
    lines_changed: bool = False
    is_resolved: bool = False
    author_complied: bool = False
    held_up_the_merge: bool = False


def nodes(connection: Node | None) -> list[Node]:
    """Return a list's items. GitHub gives null for one that the account may not see."""
    if connection is None:
        return []
    return [node for node in connection["nodes"] or [] if node]


def points_in(pull: Node) -> list[Point]:
    found = []
    for thread in nodes(pull["reviewThreads"]):
        found.append(_point_of_thread(pull, thread))
    for review in nodes(pull["reviews"]):
        point = _point_of(pull, review)
        if point and review["state"] not in ("PENDING", "DISMISSED"):
            found.append(point._replace(held_up_the_merge=review["state"] == "CHANGES_REQUESTED"))
    for comment in nodes(pull["comments"]):
        found.append(_point_of(pull, comment))
    return [point for point in found if point]


def _point_of_thread(pull: Node, thread: Node) -> Point | None:
    comments = nodes(thread["comments"])
    if not comments:
        return None
    opening, *replies = comments
    point = _point_of(pull, opening)
    if not point:
        return None
    answers = [reply["body"] for reply in replies if _login(reply) == _login(pull)]
    afterthoughts = [reply["body"] for reply in replies if _login(reply) == _login(opening)]
    if any(map(_WITHDRAWN.search, afterthoughts)) or any(map(_DECLINED.search, answers[-1:])):
        return None
    return point._replace(
        path=str(thread["path"]),
        anchors=tuple(anchors.of_hunk(opening["diffHunk"])),
        lines_changed=bool(thread["isOutdated"]),
        is_resolved=bool(thread["isResolved"]),
        author_complied=any(map(_COMPLIED.search, answers)),
    )


def _point_of(pull: Node, comment: Node) -> Point | None:
    """Return the strongest point of a reviewer's comment."""
    if not comment["body"] or comment.get("isMinimized") or not _is_by_a_reviewer(pull, comment):
        return None
    text = excerpts.clean(passages.unmarked(comment["body"]))
    asked = list(_requests_in(text))
    if not asked:
        return None
    worded, is_a_rule = max(asked, key=lambda request: (request[1], request[0].has_a_reason))
    if _NIT.match(text) and not is_a_rule:
        return None
    return Point(
        pull=int(pull["number"]),
        url=str(comment["url"]),
        at=str(comment["createdAt"]),
        statement=worded.statement,
        quote=worded.quote,
        has_a_reason=worded.has_a_reason,
        is_a_rule=is_a_rule,
        is_of_the_team=comment["authorAssociation"] in _OF_THE_TEAM,
    )


def _is_by_a_reviewer(pull: Node, comment: Node) -> bool:
    author = comment["author"] or {}
    if author.get("__typename") == "Bot" or _BOT.search(_login(comment)):
        return False
    return _login(comment) != _login(pull)


def _login(node: Node) -> str:
    """Return the author's name. A deleted account has none."""
    return str((node["author"] or {}).get("login", ""))


def _requests_in(text: str) -> Iterator[tuple[wording.Wording, bool]]:
    """Yield each sentence that asks for something, and whether it states a rule."""
    for passage in passages.own(text):
        for at, sentence in enumerate(passage):
            found = clauses.read(wording.without_opening(sentence))
            stated = [clause for clause in found if clause.mood in _STATED]
            if _COURTESY.search(sentence) or any(clause.is_passing for clause in found):
                continue
            # `Could you add a test?` is no question, but `why not, if we always do?` is.
            if sentence.endswith("?") and not any(clause.mood == REQUEST for clause in stated):
                continue
            if not any(_asks(clause) or _is_a_rule(clause) for clause in stated):
                continue
            worded = wording.of(passage, at)
            if not worded or len(likeness.point_of(worded.statement).terms) < _FEWEST_TERMS:
                continue
            is_a_rule = any(map(_is_a_rule, clauses.read(wording.without_opening(worded.quote))))
            if is_a_rule or not any(map(_only_tidies, stated)):
                yield worded, is_a_rule


def _is_a_rule(clause: Clause) -> bool:
    if clause.subject == ["i"] or clause.mood not in _STATED:
        return False
    if clause.subject == ["we"] and clause.helpers == ["do", "not"] and clause.verb == "use":
        return True
    if _asks(clause) and clause.has(_GENERAL):
        return True
    return clause.mood == STATEMENT and rules.is_stated(clause)


def _asks(clause: Clause) -> bool:
    return clause.mood == REQUEST or (clause.has(_OBLIGING) and clause.subject != ["i"])


def _only_tidies(clause: Clause) -> bool:
    """Say whether a request is like `remove this`, which is over once it is done."""
    return clause.mood == REQUEST and clause.verb in _TIDYING and not clause.is_negated
