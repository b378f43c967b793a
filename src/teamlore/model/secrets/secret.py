"""What a rule finds."""

from typing import NamedTuple


class Secret(NamedTuple):
    """A span of a text. One that is not certain is scrubbed from transcripts, but not refused."""

    kind: str
    start: int
    end: int
    is_certain: bool = True
