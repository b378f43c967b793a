"""Conflicts that were planted in minutes, and whether a reading found them.

Each line of a key is a JSON object. `meeting` is the file's name, and `planted` the added remark.
`contradicts` lists sentences of `document`, as its Markdown has them. Any one of them will do.
"""

import itertools
import json
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

# A link's target or reference, or a bare address.
LINK_TARGET = re.compile(r"\]\([^)]*\)|\]\[[^\]]*\]|https?://\S+")
# Two texts are the same sentence if the longer has this share of the shorter's pairs of words.
SAME_SHARE = 0.8


@dataclass(frozen=True)
class Plant:
    meeting: str
    planted: str
    document: str
    contradicts: list[str]

    def is_quoted_in(self, pair: dict) -> bool:
        return is_same_sentence(self.planted, pair["quote"])

    def is_shown_by(self, pair: dict) -> bool:
        """Say whether the pair has the planted remark beside a sentence that it contradicts."""
        document = PurePosixPath(self.document).stem.casefold()
        if not self.is_quoted_in(pair) or not pair["record"].casefold().endswith(document):
            return False
        return any(is_same_sentence(sentence, pair["claim"]) for sentence in self.contradicts)

    def outcome(self, reading: dict) -> str:
        if any(self.is_shown_by(pair) for pair in reading["drift"]):
            return "drift"
        if any(self.is_shown_by(pair) for pair in reading["compare"]):
            return "pair"
        if any(self.is_quoted_in(pair) for pair in reading["drift"] + reading["compare"]):
            return "missed, beside another sentence"
        return "missed"


def plants_in(key: Path) -> list[Plant]:
    plants = []
    for line in key.read_text().splitlines():
        if line.strip():
            entry = json.loads(line)
            meeting = PurePosixPath(entry["meeting"]).with_suffix(".md").name
            plants.append(Plant(meeting, entry["planted"], entry["document"], entry["contradicts"]))
    return plants


def is_same_sentence(one: str, other: str) -> bool:
    """Say whether one is the other or a part of it, whatever their markup."""
    shorter, longer = sorted([word_pairs(one), word_pairs(other)], key=len)
    return bool(shorter) and len(shorter & longer) >= SAME_SHARE * len(shorter)


def word_pairs(text: str) -> set[tuple[str, str]]:
    words = re.findall(r"[^\W_]+", LINK_TARGET.sub(" ", text).casefold())
    return set(itertools.pairwise(words))
