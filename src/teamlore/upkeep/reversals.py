"""Says whether a commit's subject takes back what a decision's title chose. It reads English."""

import re
from typing import NamedTuple

from teamlore.index import terms

# A title of at most this many words can be named by one of them.
_SHORT_TITLE_WORDS = 4

_GONE = r"(?P<gone>.+?)"
_TAKES_AWAY = (
    r"(?:revert|reverse|roll ?back|undo|supersede|remove|drop|abandon|deprecate"
    r"|retire|stop using|no longer use)"
)
_UNDOING_SUBJECTS = (
    # "Replace Celery with Dramatiq"
    rf"\b(?:replace[sd]?|swap(?:ped|s)?(?: out)?) {_GONE} (?:with|by|for) (?P<new>.+)",
    # "Switch from Celery to Dramatiq"
    rf"\b(?:switch|migrat|mov|chang)\w* (?P<moved>.*? )??(?:away )?from {_GONE}"
    r"(?: to (?P<new>.+)|$)",
    # "Move off Celery"
    rf"\b(?:switch|migrat|mov)\w* (?:off|to (?P<new>.+?) from) {_GONE}$",
    # "Use Dramatiq instead of Celery"
    rf"\b(?:use|adopt)\w* (?P<new>.+?) (?:instead of|rather than|in place of) {_GONE}$",
    # "chore(jobs): drop Celery in favour of Dramatiq"
    r"^(?:\w+(?:\(.*?\))?!?: *)?"
    rf"{_TAKES_AWAY}(?:s|ed|d)?:? {_GONE}"
    r"(?:(?:,|;| in favou?r of| for| and (?:use|switch)| go back to| because| -) (?P<new>.+))?$",
)
_UNDOING = [re.compile(pattern, re.IGNORECASE) for pattern in _UNDOING_SUBJECTS]
REVERT = re.compile(r'Revert "(.*)"(?: \(#\d+\))?')
_REVERT_OF_A_REMOVAL = re.compile(rf'(?i)revert "(?:\w+(?:\(.*?\))?!?: *)?{_TAKES_AWAY}')
_PULL_REQUEST_NUMBER = re.compile(r" \(#\d+\)$")
_KIND_OF_COMMIT = re.compile(r"^\w+(?:\(.*?\))?!?: *")
_CHANGES_NO_BEHAVIOUR = re.compile(r"(?i)(?:docs?|tests?|style)(?:\(.*?\))?: (?!supersede|retire)")
_FOR_A_WHILE = re.compile(r"(?i)\b(?:temporar(?:y|ily)|for now|until)\b")
_BRINGS_BACK = re.compile(
    r"(?i)\b(?:restore|re-?add|re-?introduce|re-?enable|reinstate|bring back|back to)\b(.*)"
)
# In "remove the timeout from Redis", what follows is only the place.
_PLACE = re.compile(r"(?i) (?:from|in|on|of|to|for|at|when|with|as) | \(")
_USE_OF = re.compile(r"(?i)\b(?:use|usage|dependency|reliance) o[fn] ")
_VERSION = re.compile(r"(?<![\w#])v?(\d+(?:\.\d+)*)\b")

# In a title, what follows the first is chosen, the second turned down, and the third its purpose.
_REPLACEMENT = re.compile(
    r"(?i)\b(?:replac\w+ (?:.* )?(?:with|by)|swap\w* .* for|superseded by|from .* to"
    r"|(?:merge|fold|absorb|consolidate) .* into|in favou?r of) (.*)"
)
_TURNING_DOWN = re.compile(
    r"(?i)\b(?:instead of|rather than|over|not|never|no|drop|remove|avoid|stop|from|replaces?"
    r"|supersedes?|without|(?:move|migrate|switch) off|don['’]t)\b"
)
_RIDDANCE = (
    r"(?:(?:retir|remov|delet|deprecat|prun|purg|expir|eliminat|disabl|dissolv)(?:e[sd]?|ing|al|ement|ion)"
    r"|(?:abandon|discard|sunset|sweep|evict|revert|decommission|ditch|drop|ban)(?:s|\w?ed|\w?ing)?"
    r"|(?:clean|phas|roll|turn|shut)\w* ?(?:up|out|back|off|down)|get rid of|undo|reverse"
    r"|forbid(?:den)?|prohibit(?:ed)?|disallow(?:ed)?|end(?![ -]to\b|-)|no longer)"
)
# A title that decides to be rid of something: "Retire the old API", "Jobs: we will prune old
# runs", "Old runs are pruned", "Nightly removal of old runs" or "Celery deprecation".
_GETS_RID_OF = re.compile(
    rf"(?i)(?:^|: |\b(?:we|will|must|should|always|to|is|are|be|gets?|\w+ly) ){_RIDDANCE}\b"
    rf"|\b{_RIDDANCE} of\b|\b(?:removal|retirement|deprecation|replacement|clean-?up|must go)$"
)
_NAMES_A_CHOICE = re.compile(r"(?i)\b(?:use|adopt|choose|prefer|keep)\b")
_PURPOSE = re.compile(r"(?i)\b(?:for|as|in|to)\b")


def _stems(words: str) -> frozenset[str]:
    return frozenset(terms.stem(word) for word in words.split())


# These say nothing about what was chosen.
_FILLERS = _stems("use using adopt choose chose decision decide prefer switch support feat change")
# Taking these out of something is ordinary work on it.
_TRIFLES = _stems("unused typo test comment log doc debug dead duplicate stale old flaky warning")
# "The Redis layer" is all of Redis, unlike "the Redis timeout".
_THE_WHOLE = _stems(
    "layer integration dependency backend usage library framework system service server cluster"
    " engine database store storage queue stack setup entirely completely altogether everywhere"
)
_INTRODUCES = _stems("add introduce implement enable set up move migrate")


class Swap(NamedTuple):
    """The words for what a commit takes away, and for what it brings instead.

    `last` is the last word of what goes, which says what kind of thing that is. `names` are those
    with a capital. `purpose` is what it had been used for, if the commit says so.
    """

    gone: set[str]
    new: set[str]
    last: set[str]
    names: set[str]
    purpose: set[str]
    versions: set[str]


def swap_in(subject: str) -> Swap | None:
    """Return what the commit takes away and brings, or None if it takes nothing of weight away."""
    if _REVERT_OF_A_REMOVAL.match(subject):
        return None  # That brings the thing back.
    if revert := REVERT.fullmatch(subject):
        return _swap_by_reverting(_PULL_REQUEST_NUMBER.sub("", revert[1]))
    if _CHANGES_NO_BEHAVIOUR.match(subject) or _FOR_A_WHILE.search(subject):
        return None

    subject = _PULL_REQUEST_NUMBER.sub("", subject)
    for pattern in _UNDOING:
        if match := pattern.search(subject):
            return _swap_of(match)
    return None


def _swap_by_reverting(subject: str) -> Swap | None:
    """To revert "Tune Redis" is not to be rid of Redis, so each of its words counts as the last."""
    if _CHANGES_NO_BEHAVIOUR.match(subject):
        return None
    subject = _KIND_OF_COMMIT.sub("", subject)
    gone = chosen_words(subject) - _INTRODUCES
    return Swap(gone, set(), gone - _THE_WHOLE, _names(subject), purpose=set(), versions=set())


def _swap_of(match: re.Match[str]) -> Swap | None:
    goes = _USE_OF.sub("", match["gone"])
    comes = match["new"] or ""
    gone = _words(goes)
    new = _words(comes)
    # "Replace Redis 6 with Redis 7" keeps it.
    if gone & _TRIFLES or gone <= new:
        return None

    last: set[str] = set()
    for word in _PLACE.split(goes)[0].split():
        last = _words(word) - _THE_WHOLE or last
    moved = _words(match.groupdict().get("moved") or "")
    purpose = (moved | _purpose_words(comes)) - _THE_WHOLE
    return Swap(gone, new, last, _names(goes), purpose, set(_VERSION.findall(goes)))


def brought_back(subject: str) -> set[str]:
    """Return the words for what a commit such as "Restore Redis" brings back."""
    match = _BRINGS_BACK.search(subject)
    if not match:
        return set()
    return _words(match[1])


def reverses(swap: Swap, title: str) -> bool:
    chosen = chosen_words(title)
    choice = chosen - _purpose_words(title)
    if not swap.last or not swap.last <= chosen or not _names_the_choice(swap.gone, chosen):
        return False
    shared = swap.gone & chosen
    if len(shared) == 1 and not _is_enough_alone(shared, swap, title, choice):
        return False
    # Dropping one version of a thing keeps the others.
    if not swap.versions <= set(_VERSION.findall(title)):
        return False
    # It may still serve the purpose for which the decision chose it.
    if swap.purpose and _purpose_words(title) and not swap.purpose & _words(title):
        return False
    # A commit that brings in what the decision chose carries it out. Its purpose does not count,
    # since a successor has the same one.
    brought_in = swap.new - swap.gone
    return not brought_in & choice


def _names_the_choice(gone: set[str], chosen: set[str]) -> bool:
    """Say whether the words that go are all of the choice, or are two thirds taken from it."""
    shared = len(gone & chosen)
    if shared > 1 and shared == len(chosen):
        return True
    if shared * 3 < len(gone) * 2:
        return False
    return shared > 1 or len(chosen) <= _SHORT_TITLE_WORDS


def _is_enough_alone(word: set[str], swap: Swap, title: str, choice: set[str]) -> bool:
    """One shared word must be a name or the very choice, and not just the title's topic."""
    after_the_first_word = title.partition(" ")[2]
    if word == choice or word <= swap.names | _names(after_the_first_word):
        return True
    return word <= choice and bool(_NAMES_A_CHOICE.search(title))


def _names(text: str) -> set[str]:
    return _words(" ".join(word for word in text.split() if not word.islower()))


def chosen_words(title: str) -> set[str]:
    """Return the words for what a title chose.

    What it turned down is left out, since a commit removes that to carry the decision out.
    """
    replacement = _REPLACEMENT.search(title)
    if replacement:
        return _words(replacement[1])
    riddance = _GETS_RID_OF.search(title)
    if riddance:
        # Only a title such as "Use cron to prune old runs" chooses something as well.
        title = title[: riddance.start()]
        if not _NAMES_A_CHOICE.search(title):
            return set()
    return _words(_TURNING_DOWN.split(title, maxsplit=1)[0])


def _purpose_words(title: str) -> set[str]:
    """Return the words for what the choice is for, such as "jobs" in "Use Celery for jobs"."""
    _, *purposes = _PURPOSE.split(title)
    return _words(" ".join(purposes))


def _words(text: str) -> set[str]:
    stems = set()
    for word in terms.words(text):
        if word not in terms.STOP_WORDS and not word.isdigit():
            stems.add(terms.stem(word))
    return stems - _FILLERS
