"""A finding about what memory lacks, which waits in a queue until somebody decides."""

import re
from dataclasses import dataclass, field

from teamlore.model import names

RANKS = ("critical", "routine", "noise")
# A gap that has been skipped this often is muted.
SKIPS_TO_MUTE = 3
_KEY_CHARACTERS = 8
_URL_START = r"^https?://(?:www\.)?|^www\."
_LAST_SLASH_AND_ANCHOR = r"/?(?:#.*)?$"


@dataclass
class Gap:
    """Something that a source says and memory lacks.

    - `text` and `quote` are the source's words.
    - `route` is the file or topic that it would go to.
    - `link` is where it can be read.
    - `save` is a line from the repository that explains it.
    - `closed_by` is `proposal` or `record`, with its id in `answer`, or `mute`, `skips` or `list`.
    - `open_status` is the status that a closed gap goes back to.
    - `traces` are hashes by which its answer is recognised.
    - `passed_over` are those of answers in spite of which a person reopened it.
    """

    key: str
    kind: str
    text: str
    status: str = "pending"
    rank: str = "routine"
    why: str | None = None
    note: str = ""
    quote: str = ""
    sources: list[str] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    route: str | None = None
    record: str | None = None
    link: str | None = None
    save: str | None = None
    proposal: str | None = None
    skips: int = 0
    closed_by: str | None = None
    answer: str | None = None
    open_status: str | None = None
    traces: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)

    @property
    def is_muted_by_next_skip(self) -> bool:
        return self.closed_by is None and self.skips + 1 >= SKIPS_TO_MUTE


def key_for(text: str, record: str = "") -> str:
    """Return a gap's key. It is the same for a link without its scheme, anchor or last slash."""
    if re.match(_URL_START, text):
        text = re.sub(f"{_URL_START}|{_LAST_SLASH_AND_ANCHOR}", "", text)
    words = " ".join(text.casefold().split())
    return names.short_hash("gap", record, words)[:_KEY_CHARACTERS]


def is_a_url(text: str) -> bool:
    return bool(re.match(r"https?://\S+$", text))
