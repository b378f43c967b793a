"""A meeting's transcript, as WebVTT or SRT subtitles."""

import html
import io
import re
from collections.abc import Iterable

from teamlore.sources.document import Document, Passage
from teamlore.sources.formats import plain_text

ENDINGS = (".vtt", ".srt")
# For example: "1", then on the next line "00:00:01,000 --> ".
_FIRST_SRT_CUE = re.compile(r"\d+ *\n[\d:,.]+ *--> ")
_TRAILING_SPACES = re.compile(r"(?m)(?<![ \t])[ \t]+$")


def looks_like(start: str) -> bool:
    return start.startswith("WEBVTT") or bool(_FIRST_SRT_CUE.match(start))


def parse(text: str) -> Document:
    import webvtt

    text = _TRAILING_SPACES.sub("", text).strip()
    if not text:
        return Document()
    dialect = "vtt" if text.startswith("WEBVTT") else "srt"
    cues = webvtt.from_buffer(io.StringIO(text + "\n"), format=dialect).captions
    fragments: list[Passage] = []
    for cue in cues:
        fragments += plain_text.passages_in(html.unescape(cue.text), cue.voice or "")
    people = [cue.voice for cue in cues if cue.voice]
    return Document(_join_sentences(fragments), people)


def _join_sentences(fragments: Iterable[Passage]) -> list[Passage]:
    """Join each sentence that runs over several cues. A cue with no speaker has the last one."""
    passages = []
    speaker = ""
    pieces: list[str] = []
    for fragment in fragments:
        next_speaker = fragment.speaker or speaker
        if pieces and (next_speaker != speaker or _ends_a_sentence(pieces[-1])):
            passages.append(Passage(" ".join(pieces), speaker))
            pieces = []
        speaker = next_speaker
        is_repeated = pieces and pieces[-1] == fragment.text
        if not is_repeated:
            pieces.append(fragment.text)
    passages.append(Passage(" ".join(pieces), speaker))
    return passages


def _ends_a_sentence(text: str) -> bool:
    return not text or text.endswith((".", "?", "!"))
