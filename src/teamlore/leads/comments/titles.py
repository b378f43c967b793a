"""Makes a title from the sentence of a comment that states its lesson."""

import re

from teamlore.leads.comments import cues, passages

_LONGEST_TITLE = 120
_SHORTEST_CLAUSE = 25
_FEWEST_WORDS = 5

_FIRST_SENTENCE_POINTS = 0.7
_LEANING_POINTS = -1.6
_UNFINISHED_POINTS = -1.5
_SHORT_POINTS = -2.0
# The words that only give a reason count this much in a title.
_REASON_SHARE = 0.4

_OPENER = re.compile(
    r"(?i)^(?:[-*+(] ?|\d+[.)] |(?:note|nb|n\.b\.|warning|important|caution|hack|xxx|safety|todo"
    r"|fixme)(?:\([^)]*\))?(?:[:!,]+| -+|(?<=\.)) |(?:please )?note that "
    r"|(?:so|but|however|also|and|thus|therefore|hence|unfortunately|in particular)(?! that),? )+"
)
_ASIDE = re.compile(r" \([^()]*\)")
_ADDRESS = re.compile(r"(?i)[,:;]?(?: ?\(?see:?)? ?[<(]?https?://\S+")
_ROLE = re.compile(r":\w+:(?=`)")
_POINTS_BACK = re.compile(
    r"(?i)\b(?:do(?:es|ing)? (?:this|that|so|it)|(?:around|avoid|fix|prevent|of|for) (?:this|that)"
    r"(?=[,.]| we)|(?:this|that) (?:quirk|bug|case|reason|problem|issue|way))"
)
# What stands before one of these is a whole statement.
_CLAUSE_END = re.compile(
    r",? (?:because|since|so that|in order to|to (?:avoid|prevent|ensure)|due to|e\.g\.|i\.e\.) "
    r"|, (?:so|otherwise|which|as|and|or else|where|such as|for example)\b|; |: | (?:--?|—) "
)
_CONDITION = re.compile(r"(?i)(?:if|when|since|because|as|while|although|to|in order|for|on) ")


def title(subject: str, quote: str) -> str:
    """Return the subject and one sentence, in the comment's own words."""
    room = _LONGEST_TITLE - len(subject) - len(": ")
    choices = []
    for index, sentence in enumerate(passages.sentences(quote)):
        statement = _statement(sentence, room)
        points = _points(statement, room)
        if index == 0:
            points += _FIRST_SENTENCE_POINTS
        elif passages.looks_back(statement) or _POINTS_BACK.search(statement):
            points += _LEANING_POINTS
        choices.append((points, statement))
    _, best = max(choices, key=lambda choice: choice[0])
    if best.lstrip("`").startswith(subject):
        return best
    return f"{subject}: {best}"


def _points(statement: str, room: int) -> float:
    points = 0.0
    for cue in cues.cues_in(statement):
        if cue.is_lesson:
            points += cue.points
        else:
            points += cue.points * _REASON_SHARE
    if len(statement) > room:
        points += _UNFINISHED_POINTS
    if len(statement.split()) < _FEWEST_WORDS:
        points += _SHORT_POINTS
    return points


def _statement(sentence: str, room: int) -> str:
    """Return a sentence without its trimmings, and without its last clauses if it is too long."""
    text = _ROLE.sub("", sentence).replace("``", "`")
    text = _OPENER.sub("", _ADDRESS.sub("", text)).rstrip(" .:,;")
    if text.endswith(")") and "(" not in text:
        text = text.rstrip(".)")
    if len(text) > room:
        text = _ASIDE.sub("", text)
    if len(text) <= room:
        return text
    for end in reversed(list(_CLAUSE_END.finditer(text))):
        clause = text[: end.start()]
        if _SHORTEST_CLAUSE <= len(clause) <= room and _is_whole(clause):
            return clause
    return text


def _is_whole(clause: str) -> bool:
    if clause.count("`") % 2 or clause.count("(") != clause.count(")"):
        return False
    if _CONDITION.match(clause) and ", " not in clause:
        return False
    return not clause.endswith((" is", " only", " but", " and", " not", " that"))
