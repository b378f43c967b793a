"""Makes a title from the words of a comment that state its lesson."""

import posixpath
import re
from collections.abc import Iterator

from teamlore.leads.comments import cues, passages
from teamlore.leads.comments.cues import lessons

_LONGEST_TITLE = 120
_SHORTEST_CLAUSE = 30
_FEWEST_WORDS = 7

_FIRST_SENTENCE_POINTS = 0.5
_LEANING_POINTS = -2.6
_UNFINISHED_POINTS = -2.2
_SHORT_POINTS = -1.8
_VAGUE_POINTS = -0.8
_NAME_POINTS = 0.5
_MOST_CUE_POINTS = 3.0
_POINTS_PER_CHARACTER = 0.005
# The words that only give a reason count this much in a title.
_REASON_SHARE = 0.5

# Such a file's name says little without its folder.
_VAGUE_FILE_NAMES = ("__init__", "index", "mod", "lib", "main", "config", "Cargo", "package")
_TELLING_NAME = re.compile(r"[A-Z]|[^_]_[^_]")

_OPENER = re.compile(
    r"(?i)^(?:[-*+] |\((?![^()]*\) )|\d+[.)] |(?:please )?note that "
    r"|(?:note|nb|n\.b\.|warning|important|caution|hack|xxx|safety|fixme)"
    r"(?:\([^)]*\))?(?:[:!,]+| -+|(?<=\.)|(?<=xxx)) "
    r"|(?:so|but|however|also|and|thus|therefore|hence|unfortunately|in particular|namely|moreover)"
    r"(?! that),? )+"
)
_ASIDE = re.compile(r" \([^()]*\)")
_ADDRESS = re.compile(r"(?i)[,:;]?(?: ?\(?(?:see|refs?):?)? ?[<(]?https?://\S+")
_VAGUE = re.compile(r"(?i)(?:this|there|it)(?: is|'s) |todo\b|see |.*\bhere$")
_ROLE = re.compile(r":\w+:(?=`)")
_POINTS_BACK = re.compile(
    r"(?i)\b(?:do(?:es|ing)? (?:this|that|so|it)|(?:this|that|it|them)(?=[,.]|$| we| with)"
    r"|(?:this|that|these|those|such) (?:option|quirk|bug|case|reason|problem|issue|way|\w+ing)s?"
    r"|(?:handle|use|need) (?:this|it)|there$|here$|the following|the (?:former|latter))(?!\w)"
)
# What stands before one of these is a whole statement.
_CLAUSE_END = re.compile(
    r",? (?:because|since|so that|in order to|to (?:avoid|prevent|ensure)|due to|e\.g\.|i\.e\.) "
    r"|, (?:so|otherwise|which|as|and|or else|where|such as|for example|in which case)\b|; "
    r"|, even | (?:--|—) "
    r"| so (?:it|they|we|the) | as (?:it|they|we) | where it "
)
# What stands after one of these is a whole statement: a purpose or a cause, but no condition.
_CLAUSE_START = re.compile(
    r"^(?:To|In order|For \w+ \w+ (?:to|being)|Since|Because) [^,]+, |, so (?!that)|; "
)
_CONDITION = re.compile(r"(?i)(?:if|when|since|because|as|while|although|to|in order|for|on) ")


def title(path: str, symbol: str, quote: str) -> str:
    """Return the symbol or file, and the best statement that fits, in the comment's own words."""
    subject, short_subject = _subjects(path, symbol)
    room = _LONGEST_TITLE - len(short_subject) - len(": ")
    choices = []
    for statement, is_first in _statements(quote, room):
        points = _points(statement, room)
        if is_first:
            points += _FIRST_SENTENCE_POINTS
        elif _leans(statement):
            points += _LEANING_POINTS
        choices.append((points, statement))
    _, best = max(choices, key=lambda choice: choice[0], default=(0, quote))
    if best.lstrip("`").startswith(f"{short_subject} "):
        return best
    if len(f"{subject}: {best}") > _LONGEST_TITLE:
        return f"{short_subject}: {best}"
    return f"{subject}: {best}"


def _subjects(path: str, symbol: str) -> tuple[str, str]:
    """Return what a comment is about, in full and in short. A name such as `main` says nothing."""
    telling_names = [name for name in symbol.split(".") if _TELLING_NAME.search(name)]
    if telling_names:
        return symbol, telling_names[-1]
    file_name = posixpath.basename(path)
    if file_name.partition(".")[0] in _VAGUE_FILE_NAMES:
        file_name = "/".join(path.split("/")[-2:])
    if symbol:
        return f"{file_name}#{symbol}", file_name
    return file_name, file_name


def _statements(quote: str, room: int) -> Iterator[tuple[str, bool]]:
    """Yield each sentence, its shorter forms, and each pair. Say which of them open the quote."""
    sentences = [_without_markup(sentence) for sentence in passages.sentences(quote)]
    sentences = [sentence for sentence in sentences if sentence]
    for index, sentence in enumerate(sentences):
        whole = _trimmed(sentence)
        for form in _shortened(whole):
            yield form, index == 0
        for start in _CLAUSE_START.finditer(whole):
            is_conditional = start.start() > 0 and _CONDITION.match(whole)
            rest = _trimmed(whole[start.end() :])
            # Without a name of its own, the rest would lose its subject.
            if not is_conditional and cues.has_a_name(rest):
                for form in _shortened(rest):
                    yield form, False
        if index + 1 < len(sentences) and sentence.endswith("."):
            following = sentences[index + 1]
            pair = _trimmed(f"{sentence} {following}")
            if len(pair) <= room and " " in following and cues.cues_in(following):
                yield pair, index == 0


def _shortened(statement: str) -> Iterator[str]:
    """Yield a statement whole, without its brackets, and without its last clauses."""
    yield statement
    bare = _ASIDE.sub("", statement)
    yield bare
    for end in _CLAUSE_END.finditer(bare):
        clause = bare[: end.start()]
        if len(clause) >= _SHORTEST_CLAUSE and _is_whole(clause):
            yield clause


def _points(statement: str, room: int) -> float:
    # Only what will be seen counts.
    shown = statement[:room]
    points = 0.0
    for cue in cues.cues_in(shown):
        if cue in lessons.ALL:
            points += cue.points
        else:
            points += cue.points * _REASON_SHARE
    points = min(points, _MOST_CUE_POINTS) + len(shown) * _POINTS_PER_CHARACTER
    if cues.has_a_name(shown):
        points += _NAME_POINTS
    if _VAGUE.match(statement):
        points += _VAGUE_POINTS
    if len(statement) > room:
        points += _UNFINISHED_POINTS
    if len(statement.split()) < _FEWEST_WORDS:
        points += _SHORT_POINTS
    return points


def _leans(statement: str) -> bool:
    """Say whether a statement needs the words before it. Of a pair, the first sentence decides."""
    opening = statement.partition(". ")[0]
    return passages.looks_back(opening) or bool(_POINTS_BACK.search(opening))


def _without_markup(sentence: str) -> str:
    return _ADDRESS.sub("", _ROLE.sub("", sentence)).replace("``", "`").strip()


def _trimmed(sentence: str) -> str:
    text = _OPENER.sub("", sentence).rstrip(" .:,;")
    if text.count(")") > text.count("("):
        return text.removesuffix(")").rstrip(".")
    return text


def _is_whole(clause: str) -> bool:
    if clause.count("`") % 2 or clause.count("(") != clause.count(")"):
        return False
    if _CONDITION.match(clause) and ", " not in clause:
        return False
    return not clause.endswith((" is", " only", " but", " and", " not", " that", " just"))
