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
    | rewritten | rewrote | gone | obsolete | former(?:ly)? | previously | legacy | used\ to
    | no\ longer | no\ more | any\ ?more | removal | (?:not|n't|never)\ exist(?:ed)?
    | (?:re-?introduce | re-?add | re-?create | bring\ back) | instead\ of | in\ favou?r\ of
    | still\ true\ after
    | (?:the|an|our)\ old | migrat(?:ion|ing)\ (?:away\ )?from
) \b | \(now\b"""
_IS_ABOUT_OTHERS = r"""(?ix) \b (?:
    e\.g | for\ example | for\ instance | such\ as | upstream | third-party | their
    | (?:another|other|separate|external)\ (?:repo|repository|repositories|project|projects)
) \b"""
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
_MARKUP = "-*+>|_ \t"


class Statement:
    """A sentence or a line of code. `offset` counts the characters of those before it."""

    def __init__(self, text: str, offset: int, is_code: bool) -> None:
        self.text = text
        self.is_code = is_code
        self.is_in_lead = offset < _LEAD_CHARACTERS
        self.is_in_opening = offset < _OPENING_CHARACTERS

    @property
    def tells_of_removal(self) -> bool:
        return bool(re.search(_TELLS_OF_REMOVAL, self.text))

    @property
    def is_about_others(self) -> bool:
        """Say whether it gives an example, or speaks of another system."""
        return bool(re.search(_IS_ABOUT_OTHERS, self.text))


def is_account(text: str) -> bool:
    """Say whether the title makes the record an episode or a piece of history."""
    return bool(re.search(_ACCOUNT, text.partition("\n")[0]))


def opening(text: str) -> str:
    """Return a part of the text that holds its opening, without the cost of reading it."""
    return text[: 2 * _OPENING_CHARACTERS]


def statements(text: str) -> list[Statement]:
    """Return what the record says, without the lines and sections that are its background."""
    found = []
    characters = 0
    for block, is_code in _blocks_in_the_foreground(text):
        for sentence in re.split(r"(?<=[.!?]) +(?=[A-Z`*])", block):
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
        line = raw.strip()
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
