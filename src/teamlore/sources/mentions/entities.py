"""Finds the people, acronyms, projects, milestones and other names in a sentence."""

import re

from teamlore.sources import well_known
from teamlore.sources.mentions.names import CAPITALISED_WORDS, TAKEN, Name

# For example: "Phase 2", "M3" or "the code freeze".
_MILESTONE = re.compile(
    r"\b(?:Milestone|Phase|Gate|Wave) (?:\d+|[A-Z]\w*)\b|\bM\d\b"
    r"|(?<=[Tt]he )\w{3,12} (?:milestone|freeze)\b"
)
_CAPITALISED = re.compile(rf"(?<![\w'#-]){CAPITALISED_WORDS}")
_ACRONYM = re.compile(r"[A-Z][A-Z0-9]{1,5}s?")
_PROJECT_WORDS = ("Project", "Operation", "Codename", "Initiative", "Programme", "Program")
# A name that ends in one of these is no person's.
_THING_WORDS = (
    *("Board", "Committee", "Council", "Foundation", "Group", "Office"),
    *("Conference", "Review", "Sprint", "Summit", "Workshop"),
)
# This much of the text before a name is searched for the words that lead up to it.
_LEAD_IN_CHARACTERS = 12
# After this, a capital letter is not just the start of a sentence.
_MID_SENTENCE = re.compile(rf"[\w,{TAKEN}] \(?$|[/@]$")
_BEFORE_A_THING = re.compile(r"(?i)\b(?:the|an?|project|codename|called|to|on|in) $")
_AFTER_A_PERSON = re.compile(
    r"(?:'s| (?:said|says|asked|asks|wants|thinks|joined|joins|owns|leads|mentioned|told|agreed"
    r"|from (?:the|[A-Z])))\b"
)


def entities_in(text: str, lower_case_words: set[str]) -> list[Name]:
    """Return the sentence's entities. A word that the source also has in lower case is no name."""
    entities = [Name("milestone", name) for name in _MILESTONE.findall(text)]
    for match in _CAPITALISED.finditer(_MILESTONE.sub(TAKEN, text)):
        for word in match[0].split():
            if _ACRONYM.fullmatch(word) and well_known.is_jargon(word, lower_case_words):
                entities.append(Name("acronym", word.removesuffix("s")))
        if entity := _entity(match, lower_case_words):
            entities.append(entity)
    return entities


def _entity(match: re.Match[str], lower_case_words: set[str]) -> Name | None:
    """Return what a run of capitalised words names, or None if it is no name."""
    words = match[0].split()
    if len(words) > 1 and words[0] in _PROJECT_WORDS:
        return Name("project", words[1])

    lead_in = match.string[max(0, match.start() - _LEAD_IN_CHARACTERS) : match.start()]
    starts_sentence = not _MID_SENTENCE.search(lead_in)
    name_words = _without_ordinary_start(words, starts_sentence, lower_case_words)
    if name_words != words:
        starts_sentence = False
    name_words = _without_ordinary_end(name_words, starts_sentence)
    if not name_words:
        return None

    name = " ".join(name_words)
    acts_like_a_person = _AFTER_A_PERSON.match(match.string, match.end())
    if len(name_words) > 1:
        if well_known.is_famous(name):
            return None
        if name_words[-1] in _THING_WORDS:
            return Name("name", name)
        if _BEFORE_A_THING.search(lead_in) and not acts_like_a_person:
            return Name("name", name)
        return Name("person", name)

    if name.lower() in lower_case_words or "-" in name:
        return None
    if acts_like_a_person:
        return Name("person", name)
    if starts_sentence:
        return None
    if lead_in.lower().endswith(("project ", "codename ")):
        return Name("project", name)
    return Name("name", name)


def _without_ordinary_start(
    words: list[str], starts_sentence: bool, lower_case_words: set[str]
) -> list[str]:
    if starts_sentence:
        first = words[0]
        is_a_plain_word = well_known.is_a_verb(first) or first.lower() in lower_case_words
        is_longer_than_a_name = len(words) > 2
        if is_a_plain_word or is_longer_than_a_name:
            words = words[1:]
    while words and well_known.is_ordinary(words[0]):
        words = words[1:]
    return words


def _without_ordinary_end(words: list[str], starts_sentence: bool) -> list[str]:
    while words and well_known.is_ordinary(words[-1]):
        last = words[-1]
        # Within a sentence, the second of two words may be a surname, as in "Ana Best".
        may_be_a_surname = len(words) == 2 and not starts_sentence
        if may_be_a_surname and not last.isupper() and not well_known.is_famous(last):
            break
        words = words[:-1]
    return words
