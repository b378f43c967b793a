"""A finding about what memory lacks, which waits in a queue until somebody decides."""

import re
from dataclasses import dataclass, field

from teamlore.model import names

RANKS = ("critical", "routine", "noise")


@dataclass
class Gap:
    """`text` and `quote` are a source's words. `save` is a line from the repository that explains it.

    `route` is the file or topic that it would go to, and `link` where it can be read.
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


def key_for(text: str, record: str = "") -> str:
    """The same for a link with or without its scheme, anchor or last slash."""
    if re.match(r"https?://|www\.", text):
        text = re.sub(r"^https?://(?:www\.)?|^www\.|/?(?:#.*)?$", "", text)
    return names.short_hash("gap", record, " ".join(text.casefold().split()))[:8]


def is_a_url(text: str) -> bool:
    return bool(re.match(r"https?://\S+$", text))
