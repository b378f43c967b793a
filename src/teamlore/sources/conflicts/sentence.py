"""A sentence, with what the rules need to know of it: its keywords, values, owners and choices."""

import re
from dataclasses import dataclass
from functools import cached_property

from teamlore.sources.keywords import keywords
from teamlore.sources.values import MONTHS, WEEKDAYS, Value, values_in

# A rule gives this verdict when the statement only says the claim again.
SAME = "same"

NAME = r"[A-ZÀ-Þ][\w'-]+"
OWNS = (
    r"(?:owns?|owning|leads?|leading|maintains?|maintaining|manages?|managing|runs|heads|handles"
    r"|approves|edits|looks? after|looking after|responsible for|in charge of"
    r"|(?:owner|lead|maintainer|head|contact) (?:of|for|on)"
    r"|(?:takes?|took|taken|taking) (?:over|on)|inherit\w+)"
)
_FULL_NAME = rf"{NAME}(?: {NAME})?"
_OWNER = re.compile(
    # "Ana Ruiz is now responsible for"
    rf"(?P<subject>\bI\b|{_FULL_NAME})"
    rf"(?:'m|'ve|'ll|,? (?:who|is|am|has|have|will|be|now|the|our|new|also|still))* {OWNS}\b"
    # "maintained by Ana Ruiz", or "handed billing to Ana Ruiz"
    r"|(?:(?:owned|led|maintained|managed|run|handled) by|(?:belongs|reports) to"
    r"|(?:owner|lead|maintainer) is(?: now)?"
    r"|\b(?:hand\w*|pass\w+|transferr?\w+|moved|moves|goes|go|went)\b[^.,;]{0,50}? to"
    rf"|sits with) (?P<object>me\b|{_FULL_NAME})"
    # "is now Ana's"
    r"|\b(?:is|are) (?:now )?(?P<possessor>mine|[A-Z]\w+(?: [A-Z]\w+)?(?='s))"
)
NEGATION = re.compile(
    r"(?i)\b(?:not(?! only| just)|never|no(?! chang|,)|nobody|nothing|none|cannot"
    r"|stop(?:ped|ping)?|optional|forbidden|banned|prohibited|disabled|dropp(?:ed|ing)"
    r"|scrapp(?:ed|ing)|abandon\w+|cancell?ed)\b|n't\b"
)
# The option that is turned down: "Bazel" in "We build with Make, not Bazel".
REJECTION = re.compile(
    r"(?i)(?:\b(?:, not|never|no|against|instead of|rather than|dropped|rejected|ruled out|avoid"
    r"|away from|moved off)|, not"
    r"|(?:\bnot|n't) (?:use|offer|support|allow|accept|do|sell|have|run|build)"
    r"|\b(?:chose|prefer|picked) .{1,40}? over) (?P<option>[^.,;]{2,40})"
)
# The option that is picked: "Redis" in "kept in Redis", or "pytest" in "we use pytest".
_CHOICE = re.compile(
    r"\b(?i:use[sd]?|using|on|in|with|through|via|to|by|is) (?:the )?"
    r"(?P<option>[A-Z][\w.+#]*\w|[a-z]+(?=\W*$|,| for| as))"
)
# A version such as "3.11" is one word.
_WORD = re.compile(r"\w+(?:\.\d+)*")
_CALENDAR_NAMES = frozenset(MONTHS + WEEKDAYS)


@dataclass(frozen=True)
class Sentence:
    """This is a record's sentence with its title as `topic`, or what a statement asserts."""

    text: str
    topic: str = ""
    speaker: str = ""

    @cached_property
    def keywords(self) -> frozenset[str]:
        return keywords(self.text) | self.topic_keywords

    @cached_property
    def topic_keywords(self) -> frozenset[str]:
        return keywords(self.topic)

    @cached_property
    def bare_text(self) -> str:
        """Return the words in lower case, with a space on both sides of each, and nothing else."""
        words = _WORD.findall(self.text.casefold())
        return " ".join(["", *words, ""])

    @cached_property
    def values(self) -> list[Value]:
        return values_in(self.text)

    @cached_property
    def owners(self) -> list[str]:
        """Return the people whom the sentence puts in charge of something."""
        owners = []
        for match in _OWNER.finditer(self.text):
            name = match["subject"] or match["object"] or match["possessor"]
            if name in ("I", "me", "mine"):
                name = self.speaker
            if keywords(name) and name not in _CALENDAR_NAMES:
                owners.append(name)
        return owners

    @cached_property
    def choices(self) -> list[str]:
        """Return the named things that it picks, such as Redis in "Sessions are kept in Redis"."""
        choices = []
        for match in _CHOICE.finditer(REJECTION.sub("", self.text)):
            option = match["option"]
            follows_use = match[0].lower().startswith("us")
            if not option[0].isupper() and not follows_use:
                continue
            if keywords(option) and option.rstrip("s") not in _CALENDAR_NAMES:
                choices.append(option)
        return choices
