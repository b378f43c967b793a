"""Todos that say that they are done. The fix retires one."""

import re
from collections.abc import Iterator

from teamlore.index import query, terms
from teamlore.markdown import prose
from teamlore.model.messages import Message
from teamlore.upkeep import age, plans
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_DONE = r"(?:done|resolved|fixed|completed?|closed|finished|shipped|merged|implemented)\b(?!-)"
# "Status: done" or "Fixed in #12", perhaps after an observation's "[2026-01-02] [user]:".
_BEGINS_WITH_DONE = (
    r"^(?:\W*\[\d[^\]]*\](?: \[[^\]]*\]:)?)?[^\w\n]*"
    rf"(?:(?:status|state|update|now|all|\d+)\W+)*{_DONE}"
    r"(?=\W*$|\s*[]:,(–—-]| (?:in|by|on|with|as|via|at|last|today|yesterday|now|and|for|\d))"
)
# "It was finally fixed."
_STATES_DONE = (
    r"\b(?:is|are|was|were|been|got|now|already|marked(?: as)?|we|i|and)"
    rf"(?: \w+ly| now| all| already)? {_DONE}"
)
# "Move the cache (done)"
_ENDS_WITH_DONE = rf"[(\[:–—-] ?{_DONE}[)\]]?\W*$"
_FINISHED = re.compile(f"{_BEGINS_WITH_DONE}|{_STATES_DONE}|{_ENDS_WITH_DONE}", re.IGNORECASE)

# "It is not yet done."
_NOT_DONE = (
    r"(?:\b(?:not|never|partly|partially|half|almost|nearly|mostly)\b|n['’]t)"
    rf"[ -](?:\w+ ){{0,3}}{_DONE}"
)
_WORK_REMAINS = (
    r"\b(?:unresolved|unfinished|incomplete|undone|reopened"
    r"|(?<!nothing )(?:pending|remaining|remains|left to do)"
    r"|phase \d|step \d|upstream|we can now|next:"
    r"|still (?:open|needs?|to do|fails|happens|broken))\b"
)
_EMPTY_BOX = r"^\W*[-*] \[ \]"
_STILL_OPEN = re.compile(f"{_NOT_DONE}|{_WORK_REMAINS}|{_EMPTY_BOX}", re.IGNORECASE | re.MULTILINE)
# After "done", these tell of what is left. Before it, they may be the todo itself.
_MORE_TO_COME = re.compile(
    r"(?i)\b(?:needs?|requires?|must|should|ha(?:s|ve) to|waits?|waiting|awaits?|awaiting|blocked"
    r"|still|yet|but|except|only|so far|to ?do|outstanding|in progress|next|follows?|tomorrow"
    r"|scheduled|planned|will|(?:is|are) (?:left|open|due|not)|(?:is|are|has|have)n['’]t)\b"
)
_NOTHING_TO_COME = re.compile(r"(?i)\b(?:nothing|nobody|no)\b[^,;.]*")

# "Staging" in "Staging is done", or in "Staging: done".
_SUBJECT = re.compile(
    r"(?i)(?P<subject>[^\W\d][\w ./'’-]{0,80}?)"
    rf"(?:(?: (?:is|are|was|were|has been|have been|got))(?: \w+)? |: ?){_DONE}"
)
# As a subject, these stand for the whole todo.
_THE_WHOLE = (
    "it this that these they all both everything now status state update"
    " todo task ticket issue item work bug problem fix change pr"
)

# "Once it is fixed" and "Is it fixed?" do not say that it is.
_CONDITION = re.compile(
    r"(?i)\b(?:when|once|until|if|after|before|unless|whether|should|must|will|sure|ensure|check)\b"
    r"|\?"
)
_TICKED_BOX = re.compile(r"(?mi)^ *[-*] \[x\]")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?;])\s+|\n")


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in scope.records():
        if record.type != "todo" or record.has_expired:
            continue
        if record.finished:
            evidence = "status: done"
        else:
            evidence = says_it_is_done(record.title, query.body(scope.db, record))
        if evidence:
            message = Message("It seems finished: {evidence}", evidence=quoted(evidence))
            yield age.nominate(scope, record, "finished-todo", message)


def says_it_is_done(title: str, body: str) -> str:
    """Return the words that say that a todo is done, or "" if none do or later ones deny it."""
    text = prose.outside_code(f"{title}\n{body}")
    if re.search(_EMPTY_BOX, text, re.MULTILINE):
        return ""

    evidence = ""
    for sentence in _SENTENCE_BREAK.split(text):
        if _STILL_OPEN.search(sentence) or _tells_of_more_to_come(sentence):
            evidence = ""
        elif _is_finished(sentence) and not _is_about_a_part(sentence, title):
            evidence = sentence
    if evidence:
        return evidence

    if _TICKED_BOX.search(text) and not _STILL_OPEN.search(text):
        return Message("every box is ticked")
    return ""


def _tells_of_more_to_come(sentence: str) -> bool:
    done = _FINISHED.search(sentence)
    start = done.end() if done else 0
    return bool(_MORE_TO_COME.search(_NOTHING_TO_COME.sub("", sentence[start:])))


def _is_about_a_part(sentence: str, title: str) -> bool:
    """Say whether the sentence names what is done, and that is not what the title asks for."""
    match = _SUBJECT.search(sentence.replace("**", ""))
    if not match:
        return False
    named = _stems(match["subject"]) - _stems(_THE_WHOLE)
    if not named:
        return False
    # Each of the things that a title lists must be named.
    parts = [_stems(part) for part in re.split(r",| and | & ", title)]
    return not all(named & part for part in parts if part)


def _stems(text: str) -> set[str]:
    words = [word for word in terms.words(text) if not word[0].isdigit()]
    return {terms.stem(word) for word in words if word not in terms.STOP_WORDS}


def _is_finished(sentence: str) -> bool:
    match = _FINISHED.search(sentence.replace("**", ""))
    if not match:
        return False
    # One character more takes in a question mark.
    return not _CONDITION.search(sentence[: match.end() + 1])


KINDS = [Kind("finished-todo", Message("a todo that is done"), plan_one=plans.retire)]
