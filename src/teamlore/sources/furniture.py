"""Recognises what a source has around its content: attendance, boilerplate and titles."""

import re
from typing import Literal

from teamlore.sources.document import Passage

# A sentence is one of these. Only content can assert something.
Role = Literal["content", "attendance", "boilerplate", "title"]

_ATTENDANCE_LABEL = re.compile(
    r"(?i)[\W\d]{0,8}(?:(?:also|(?:\w+ )?members|guests|people|others|not|meeting|list of) )?"
    r"(?:present|attendees|attendance|attending|in attendance|participants|absent|absentees"
    r"|apologies|regrets|excused|guests|observers|invitees|invited|roll call|who(?:'s| is) here"
    r"|note ?takers?|scribes?)(?: list)?(?: \(.*\))?:?"
)
# These stand before a name in the head of minutes, but before what is said in a transcript.
_ROLE_LABEL = re.compile(r"(?i)(?:chair|facilitator|moderator)s?")
_SECTION_LABEL = re.compile(
    r"(?i)[\W\d]{0,8}(?:\w+ )?(?:agenda|notes|minutes|transcript|discussion|summary|topics|updates"
    r"|decisions|actions|items)"
)
# A list of attendance may have parts, such as "Voting members", or be a table with a "Name".
_PART_OF_ATTENDANCE = re.compile(
    r"(?i)(?:[\w-]+ ){0,2}(?:members|staff|directors|officers|maintainers|remote|in person):?"
    r"|(?:[^,]+, )*name(?:, [^,]+)*"
)
# Prose may follow the names under the same heading. A list of names has few words in lower case.
_MOST_LOWER_CASE_WORDS = 2
_LOWER_CASE_WORD = re.compile(r"(?<!\S)(?!(?:and|from|of|the)\b)[a-z]{2,}\b")
_REMARK = re.compile(r"\([^()]*\)")
_LOGISTICS_LABEL = re.compile(
    r"(?i)(?:\S+ )*"
    r"(?:recording|replay|live ?stream|dial[- ]in|passcode|meeting (?:id|link)|calendar)s?:?"
)
# For example: "Click Join Now", "Sent from my phone" or "Watch the replay".
_BOILERPLATE = re.compile(
    r"(?i)^(?:please |just |then )?(?:(?:double-|right-)?click|tap) "
    r"|^(?:please |then )?(?:press|select|hit) .{1,40} (?:button|tab|menu|to \w+)"
    r"|^sent from (?:my|outlook|mail for) |^get outlook for "
    r"|^(?:watch|view) the (?:replay|recording)"
    r"|^join (?:\w+ ){0,3}(?:meeting|call|by phone)\W*(?:$|http)"
    r"|^[\w. ]{0,30}\bcalendar: http|\bto unsubscribe\b|\ball rights reserved\b"
    r"|\byou (?:are receiving|received) this\b|\bintended recipients?\b"
)
_AGENDA_LABEL = re.compile(r"(?i)(?:\w+(?:'s)? )?(?:agenda|topics)(?: items)?:?")
# For example: "Raise the limit #12", or a link's words before its target.
_ENDS_IN_A_REFERENCE = re.compile(r"(?:#\d+\)?|\(https?://\S+\))$")
# With this, the reference only backs up what is said.
_REFERS = re.compile(r"(?i)\b(?:see|per|in|at|under|via|by|details:?) (?:\S+ ){0,2}(?:#\d|\(http)")
_FULL_STOP = (".", "!", "。")


def role_of(sentence: str, speaker: str, heading: str) -> Role:
    """Return what the sentence is, from its words and the labels above and before it."""
    if _is_attendance(sentence, speaker, heading):
        return "attendance"
    is_logistics = _LOGISTICS_LABEL.fullmatch(speaker) and not sentence.endswith(_FULL_STOP)
    if is_logistics or _BOILERPLATE.search(sentence):
        return "boilerplate"
    if _ENDS_IN_A_REFERENCE.search(sentence) and not _REFERS.search(sentence):
        return "title"
    # Notes are often typed under the agenda, but as whole sentences or after a speaker's name.
    is_a_note = sentence.endswith(_FULL_STOP) or bool(speaker)
    if _AGENDA_LABEL.fullmatch(speaker) or (_AGENDA_LABEL.fullmatch(heading) and not is_a_note):
        return "title"
    return "content"


def heading_after(heading: str, text: str, passage: Passage) -> str | None:
    """Return the heading that holds after a passage with this text, or None if it is no heading."""
    is_in_attendance = _ATTENDANCE_LABEL.fullmatch(heading)
    if passage.is_heading:
        if is_in_attendance and _PART_OF_ATTENDANCE.fullmatch(text):
            return heading
        return text
    if passage.speaker:
        return None
    # Plain text, and many Word files, do not mark the headings around a list of attendance.
    if _ATTENDANCE_LABEL.fullmatch(text) or (is_in_attendance and _SECTION_LABEL.fullmatch(text)):
        return text
    return None


def _is_attendance(sentence: str, speaker: str, heading: str) -> bool:
    if _ROLE_LABEL.fullmatch(speaker):
        return sentence.istitle() and not sentence.endswith(_FULL_STOP)
    if not _ATTENDANCE_LABEL.fullmatch(speaker) and not _ATTENDANCE_LABEL.fullmatch(heading):
        return False
    without_remarks = _REMARK.sub("", sentence)
    if re.search(r"\b\d|://", without_remarks):
        return False
    lower_case_words = _LOWER_CASE_WORD.findall(without_remarks)
    if sentence.endswith((*_FULL_STOP, "?")) and not _ATTENDANCE_LABEL.fullmatch(speaker):
        return not lower_case_words
    return len(lower_case_words) <= _MOST_LOWER_CASE_WORDS
