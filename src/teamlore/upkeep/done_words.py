"""Whether the words of a todo say that it is done."""

import re

from teamlore.index import terms
from teamlore.markdown import prose
from teamlore.model.messages import Message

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
    r"|reverted|rolled back|came back|regressed|by mistake|as stale"
    r"|(?:broke|broken|fails?|failed|happens|happened|do it) again"
    r"|phase \d|step \d|upstream|we can now|next:"
    r"|still (?:open|needs?|to do|fails|happens|broken))\b"
)
# The heading or the label of what is left.
_OPEN_PART = r"^\W*(?:open|left|later|doing|backlog)[*_]*(?::|$)"
_STILL_OPEN = re.compile(f"{_NOT_DONE}|{_WORK_REMAINS}|{_OPEN_PART}", re.IGNORECASE | re.MULTILINE)
# After "done", an order is more work: "Deploy it on Monday."
_ORDER = re.compile(
    r"(?i)\W*(?:now |then |please )?(?:deploy|release|roll out|verify|check|test|try|repeat|do"
    r"|remove|delete|update|enable|ask|remember to) (?:it|th\w+|an?|again|on|in|to|with)\b"
)
_OPEN_STATUS = re.compile(r"(?im)^\W*status\W+(?:open|to ?do|in[ -]progress|blocked|wip)\b")
_STATUS_OR_OBSERVATION = re.compile(r"(?i)\W*(?:status\b|update\b|\d{4}-)")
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
# "The runbook" in "We finished the runbook".
_OBJECT = re.compile(rf"(?i)\b(?:we|i)(?: \w+)? {_DONE} (?P<subject>[^\W\d][\w ./'’-]{{0,80}})")
_END_OF_A_NAME = re.compile(r"(?i)(?:^| )(?:in|on|for|by|with|at|that|which|last|and)\b")
# "Done for 3 of 5", "Completed 50%", or "Blocked by #12, which was closed".
_SOME_OR_ANOTHER = re.compile(
    r"(?i)\b(?:in|on|for) (?:some|most|half|(?:\d+|one|two|three) (?:out )?of)\b"
    rf"|{_DONE}\W+\d\d?%|\bwhich (?:\w+ ){{1,2}}{_DONE}"
)
# "Done for Europe", but not "Done for good".
_DONE_FOR = re.compile(
    rf"(?i){_DONE} for (?!all|every|both|good|real|v?\d)(?P<subject>\w[\w -]{{0,80}})"
)
# Work reaches these one by one.
_STAGES = (
    "staging dev development qa uat sandbox preview canary local locally"
    " linux windows macos ios android frontend backend"
)
_LAST_STAGE = re.compile(r"(?i)\b(?:prod|production|everywhere)\b")
# "It is done by hand every quarter" tells how, and not that.
_HABIT = re.compile(
    rf"(?i)\b(?:is|are) {_DONE} "
    r"(?:by hand|by \w+ing|with|using|via|through|manually|every|each|in \w+ (?:steps|stages))\b"
)
# "Rotation" and "rotate" have different stems, but begin alike.
_TELLING_LETTERS = 5
# As a subject, these stand for the whole todo.
_THE_WHOLE = (
    "it this that these they all both everything now status state update"
    " todo task ticket issue item work bug problem fix change pr"
)

# "Once it is fixed" does not say that it is.
_CONDITION = re.compile(
    r"(?i)\b(?:when|once|until|if|after|before|unless|whether|should|must|will|sure|ensure|check)\b"
)
_BULLET = r"(?:[-*+]|\d+[.)])"
_TICKED_BOX = re.compile(rf"(?mi)^ *{_BULLET} \[x\].*")
_OTHER_BOX = re.compile(rf"(?m)^[ \t>]*{_BULLET} \[[ ~/>?-]?\](?!\()")
# An item without a box, straight after a ticked one and at its depth.
_ITEM_WITHOUT_A_BOX = re.compile(rf"(?mi)^( *){_BULLET} \[x\].*\n\1{_BULLET} (?!\[)")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?;])\s+|\n")


def says_it_is_done(title: str, body: str) -> str:
    """Return the words that say that a todo is done, or "" if none do or later ones deny it."""
    text = prose.outside_code(f"{title}\n{body}")
    if _OTHER_BOX.search(text) or _ITEM_WITHOUT_A_BOX.search(text):
        return ""

    evidence = ""
    for sentence in _SENTENCE_BREAK.split(text):
        if _STILL_OPEN.search(sentence) or _tells_of_more_to_come(sentence):
            evidence = ""
        elif _is_finished(sentence) and not _is_about_a_part(sentence, title):
            evidence = sentence

    # Only a later status overrules one that says "open".
    if _OPEN_STATUS.search(text) and not _STATUS_OR_OBSERVATION.match(evidence):
        return ""
    if evidence:
        return evidence

    _, *after_boxes = _TICKED_BOX.split(text)
    if after_boxes and not _STILL_OPEN.search(text) and not _tells_of_more_to_come(after_boxes[-1]):
        return Message("every box is ticked")
    return ""


def _tells_of_more_to_come(sentence: str) -> bool:
    if _ORDER.match(sentence):
        return True
    done = _FINISHED.search(sentence)
    start = done.end() if done else 0
    return bool(_MORE_TO_COME.search(_NOTHING_TO_COME.sub("", sentence[start:])))


def _is_about_a_part(sentence: str, title: str) -> bool:
    """Say whether the sentence names what is done, and that is not what the title asks for."""
    sentence = sentence.replace("**", "")
    if _SOME_OR_ANOTHER.search(sentence) or _is_about_one_stage(sentence, title):
        return True
    match = _SUBJECT.search(sentence) or _OBJECT.search(sentence) or _DONE_FOR.search(sentence)
    if not match:
        return False
    # The last word says what a thing is: "the database backup" is not the database.
    name = _END_OF_A_NAME.split(match["subject"])[0]
    if _stems(name.rstrip(". ").rpartition(" ")[2]) - _stems(f"{title} {_THE_WHOLE}"):
        return True
    named = _stems(match["subject"]) - _stems(_THE_WHOLE)
    if not _stems(name) & named:
        return False
    # Each of the things that a title lists must be named.
    parts = [_stems(part) for part in re.split(r",| and | & ", title)]
    return not all(named & part for part in parts if part)


def _is_about_one_stage(sentence: str, title: str) -> bool:
    stages = set(_STAGES.split())
    reached = stages.intersection(terms.words(sentence))
    if not reached:
        return False
    wanted = stages.intersection(terms.words(title))
    if not wanted <= reached:
        return True
    needs_the_last = not wanted or bool(_LAST_STAGE.search(title))
    return needs_the_last and not _LAST_STAGE.search(sentence)


def _stems(text: str) -> set[str]:
    words = [word for word in terms.words(text) if not word[0].isdigit()]
    return {terms.stem(word)[:_TELLING_LETTERS] for word in words if word not in terms.STOP_WORDS}


def _is_finished(sentence: str) -> bool:
    sentence = sentence.replace("**", "")
    match = _FINISHED.search(sentence)
    if not match or sentence.rstrip().endswith("?") or _HABIT.search(sentence):
        return False
    return not _CONDITION.search(sentence[: match.end()])
