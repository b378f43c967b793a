"""Tells what a record asserts from what it only recounts. The phrases are English."""

import re

# A record says what it is about in this many characters, which are some five lines of prose.
_OPENING_CHARACTERS = 500
# The lead is the title and the first sentence or two.
_LEAD_CHARACTERS = 200

# These patterns are compiled on first use, since few records name anything that is lost.
_TELLS_OF_REMOVAL = r"""(?ix) \b (?:
    (?: remov | delet | dropp | retir | renam | replac | migrat | supersed | deprecat | abandon
      | discontinu | port | mov | switch | consolidat | inlin ) ed
    | rewritten | rewrote | gone | obsolete | former(?:ly)? | previously | used\ to
    | no\ longer | no\ more | any\ ?more | (?:not|n't|never)\ exist(?:ed)? | got\ rid\ of
    | re-?introduce | re-?add | bring\ back | still\ true\ after
) \b | \(now\b"""
# Such a word says nothing as part of another name, as in `removed.txt`.
_FILE_NAME = r"(?<![\w-])[\w-]+\.[a-z]{1,4}\b"
# After these, such a word says what the code does: "old keys are removed", "it is used to sign".
_DESCRIBES_BEHAVIOUR = r"""(?ix)
    \b (?: are | be | being | gets? | for | of | all | any | soft | up ) [ -] \w+ed \b
    | \b (?: is | are | be ) \ used\ to \b
"""
# What follows these is the new thing, and not the one that went: "cron was replaced by `x.py`".
_LEADS_TO_THE_NEW = r"(?i)\b(?:(?<!change )to|into|with|by|favou?r of|use|run|call|see) [`*]*$"
# What follows these is the old thing.
_LEADS_TO_THE_OLD = r"""(?ix) \b
    (?: instead\ of | (?:the|an|our)\ old | removal\ of | (?:away|migration|migrating)\ from
      | there\ is\ no | used\ to\ \w+ | (?:not|n't|never|no\ longer)\ (?:use|run|call) )
    \ (?:\w+\ )? [`*]* $
    | \b (?: was | were ) \ (?: called | named ) \ [`*]* $"""
# A sentence that starts so goes on about what the one before it named.
_REFERS_BACK = r"(?i)(?:it|they|both|th(?:is|at|ese|ose)(?: \w+)?) (?:is|was|were|has|have|no)\b"
# What follows these is an example, or belongs to another system.
_LEADS_TO_OTHERS = r"""(?ix) \b (?:
    e\.g | for\ example | for\ instance | example\W*: | such\ as | upstream | third-party | their
    | (?:another|other|separate|external)\ (?:repo|repository|repositories|project|projects)
) (?!\w)"""
# A label or a heading under which a record says how it came about, or what else to read.
_BACKGROUND = (
    r"(?i)(?:evidence|sources?|references?|related|see also|history|origin|provenance|timeline"
    r"|background|incidents?|changelog|validated|discovered|learned from|before|next steps)\b"
)
# The title of an account of one occasion, which stays true whatever the code does later.
_ACCOUNT = r"""(?ix)
    \b (?: session \W{0,2} \d+ | session\ (?:log|summary|notes) | retrospective | post-?mortem
         | changelog | release\ (?:notes|history) | meeting\ notes | episode ) \b
    | \b \d{4}-\d\d-\d\d \b
"""
_BANNER = r"(?im)^(?:> |\W*status\W+)\W*(?:superseded|obsolete|deprecated|historical|retired)\b"
_MARKUP = "-*+>|_ \t"


class Statement:
    """A sentence or a line of code. `offset` counts the characters of those before it."""

    def __init__(self, text: str, offset: int, is_code: bool) -> None:
        self.text = text
        self.is_code = is_code
        self.is_in_lead = offset < _LEAD_CHARACTERS
        self.is_in_opening = offset < _OPENING_CHARACTERS

        # The next sentence, if it goes on about the same thing.
        self.sequel = ""

    def tells_of_removal(self, name: str) -> bool:
        """Say whether the sentence knows that the thing of this name is gone."""
        before, after = self._around(name)
        if re.search(_LEADS_TO_THE_OLD, before):
            return True
        if re.search(_LEADS_TO_THE_NEW, before):
            before = ""
        rest = re.sub(_DESCRIBES_BEHAVIOUR, " ", f"{before} it {after} {self.sequel}")
        return bool(re.search(_TELLS_OF_REMOVAL, re.sub(_FILE_NAME, " ", rest)))

    def is_about_others(self, name: str) -> bool:
        """Say whether the name is only an example, or is said to be another system's."""
        return bool(re.search(_LEADS_TO_OTHERS, self._around(name)[0]))

    def _around(self, name: str) -> tuple[str, str]:
        before, _, after = self.text.replace("\\", "/").lower().partition(name.lower())
        return before.removesuffix("./"), after


def is_account(text: str) -> bool:
    """Say whether the record is an episode or a piece of history, by its title or a banner."""
    title = text.partition("\n")[0]
    return bool(re.search(_ACCOUNT, title) or re.search(_BANNER, opening(text)))


def opening(text: str) -> str:
    """Return a part of the text that holds its opening, without the cost of reading it."""
    return text[: 2 * _OPENING_CHARACTERS]


def statements(text: str, with_background: bool = False) -> list[Statement]:
    """Return what the record says, by default without the parts that are its background."""
    found: list[Statement] = []
    characters = 0
    title = text.partition("\n")[0].strip()
    blocks = _blocks(text) if with_background else _blocks_in_the_foreground(text)
    for block, is_code in blocks:
        if found and block.lstrip("# ") == title:
            continue  # The body repeats the title.
        for sentence in re.split(r"(?<=[.!?]) +(?=[A-Z`*])", block):
            if found and re.match(_REFERS_BACK, sentence):
                found[-1].sequel = sentence
            found.append(Statement(sentence, characters, is_code))
            characters += len(sentence)
    return found


def _blocks_in_the_foreground(text: str) -> list[tuple[str, bool]]:
    kept = []
    # The depth of the heading whose section is being passed over, or 0.
    skipped_depth = 0
    # A background label that ends with a colon takes the list after it along.
    is_in_skipped_list = False
    for block, is_code in _blocks(text):
        depth = len(block) - len(block.lstrip("#"))
        if depth and not is_code:
            if not skipped_depth or depth <= skipped_depth:
                is_background = re.match(_BACKGROUND, block.lstrip("# "))
                skipped_depth = depth if is_background else 0
        if is_in_skipped_list and block.startswith(("- ", "* ")):
            continue
        has_label = _has_background_label(block)
        is_in_skipped_list = has_label and block.rstrip("*").endswith(":")
        if not skipped_depth and not has_label:
            kept.append((block, is_code))
    return kept


def _has_background_label(block: str) -> bool:
    label, colon, _ = block.lstrip(_MARKUP).partition(":")
    return bool(colon) and label.count(" ") <= 2 and bool(re.match(_BACKGROUND, label))


def _blocks(text: str) -> list[tuple[str, bool]]:
    """Return each line, and whether it is code. A wrapped sentence is joined again."""
    blocks: list[tuple[str, bool]] = []
    is_code = False
    is_unfinished = False
    for number, raw in enumerate(text.splitlines()):
        line = raw.lstrip("> \t").rstrip()
        is_fence = line.startswith(("```", "~~~"))
        if is_fence:
            is_code = not is_code
        elif is_unfinished and (line[:1].isalpha() or line.startswith(("`", "("))):
            blocks[-1] = (f"{blocks[-1][0]} {line}", False)
        elif line:
            blocks.append((line, is_code))
        is_title = number == 0 or line.startswith("#")
        is_unfinished = bool(line) and not (is_code or is_fence or is_title)
    return blocks
