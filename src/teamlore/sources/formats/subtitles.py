"""A meeting's transcript: captions in WebVTT, SRT or SBV, or those that Zoom saves as text."""

import html
import io
import re
from collections.abc import Iterable, Iterator

from teamlore.sources.document import Document, Passage
from teamlore.sources.formats import plain_text

ENDINGS = (".vtt", ".srt", ".sbv")
_TIME = r"(?:\d+:)?\d\d?:\d\d?[.,]\d{1,3}"
# For example: "00:00:01,000 --> 00:00:02,000", or in SBV "0:00:01.000,0:00:02.000".
_TIMING = rf"{_TIME}(?: *--> *|,){_TIME}"
_FIRST_CUE = re.compile(rf"(?:\d+ *\n)?{_TIMING}")
# YouTube starts a cue with a line of one space, which does not end it.
_TIMING_LINE = re.compile(rf"(?m)^ *{_TIMING}.*(?:\n (?=\n.))?")
_VTT_TIMING_LINE = "00:00.000 --> 00:00.001"
_TRAILING_SPACES = re.compile(r"(?m)(?<![ \t])[ \t]+$")
# For example: "[Ana Ruiz] 10:02:11".
_ZOOM_TURN = re.compile(r"(?m)^\[([^\[\]\n]{1,80})\] \d\d:\d\d:\d\d *$")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?[ \t]([^<>]*)>")
# For example: "</v>", "<c.yellow>", "<00:00:01.200>" or "{\an8}".
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_SOUND = re.compile(
    r"(?i)\[(?:(?:music|applause|laugh|inaudible|silence|crosstalk|blank_)[a-z ]{0,20}|\s*_+\s*)\]"
)
# Meet has the speaker on a line of its own, such as "(Ana Ruiz)".
_MEET_SPEAKER = re.compile(r"\(([^\W\d_a-z][^()]{0,60})\)")
# Zoom starts a cue with whatever name its speaker has chosen, such as "ana ruiz | Acme: ".
_LABEL = re.compile(r"([^\W\d_][^:<>\n]{0,60}): ")
_LEAST_LABELLED = 2
_LABELLED_SHARE = 0.75
# Broadcast captions, and YouTube's, start another speaker's words with this.
_NEW_SPEAKER = ">>"
_UNNAMED = "\0"
# Captions that roll repeat no more than this many lines.
_MOST_REPEATED_LINES = 4


def looks_like(start: str) -> bool:
    return start.startswith("WEBVTT") or bool(_FIRST_CUE.match(start) or _ZOOM_TURN.match(start))


def parse(text: str) -> Document:
    people: list[str] = []
    lines: list[Passage] = []
    cues = _cues(text.strip())
    are_labelled = _are_labelled(cues)
    for cue in cues:
        speaker = ""
        if are_labelled and (label := _LABEL.match(cue)):
            speaker = _name_in(label[1])
            cue = cue[label.end() :]
        _add_new_lines(lines, list(_spoken_lines(cue, speaker, people)))
    return Document(_join_sentences(lines), list(dict.fromkeys(people)))


def _cues(text: str) -> list[str]:
    """Return the text of each cue. The dialects differ in their times, which are not needed."""
    import webvtt

    if _ZOOM_TURN.match(text):
        text = _ZOOM_TURN.sub(rf"\n{_VTT_TIMING_LINE}\n<v \1>", text)
    has_a_header = text.startswith("WEBVTT")
    text, timings = _TIMING_LINE.subn(_VTT_TIMING_LINE, text)
    if text and not timings and (not has_a_header or "-->" in text):
        raise ValueError("captions, but no cue with its times")
    if not has_a_header:
        text = f"WEBVTT\n\n{text}"
    file = io.StringIO(_TRAILING_SPACES.sub("", text) + "\n")
    return ["\n".join(cue.lines) for cue in webvtt.from_buffer(file).captions]


def _are_labelled(cues: list[str]) -> bool:
    """Say whether the cues start with their speakers, as Zoom's do. A few may have none."""
    labelled = sum(1 for cue in cues if _LABEL.match(cue))
    return labelled >= _LEAST_LABELLED and labelled > len(cues) * _LABELLED_SHARE


def _name_in(label: str) -> str:
    """Return the name without what people add to it, as in "Ana Ruiz | Acme"."""
    name = re.split(r" [|–-] | \[", html.unescape(label))[0]
    return plain_text.first_name_first(name)


def _spoken_lines(cue: str, cue_speaker: str, people: list[str]) -> Iterator[Passage]:
    """Yield each line with its speaker, if the cue has one. Add to `people` those that it tags."""
    voices_and_words = ["", *_VOICE.split(cue)]
    for voice, words in zip(voices_and_words[::2], voices_and_words[1::2], strict=True):
        speaker = plain_text.first_name_first(html.unescape(voice))
        if speaker:
            people.append(speaker)
        speaker = speaker or cue_speaker
        words = _SOUND.sub("", html.unescape(_MARKUP.sub("", words)))
        for line in words.split("\n"):
            line = " ".join(line.split())
            if named := _MEET_SPEAKER.fullmatch(line):
                speaker = named[1]
                continue
            if line.startswith(_NEW_SPEAKER):
                speaker = _UNNAMED
                line = line.lstrip("> ")
            label, said = plain_text.split_speaker(line.removeprefix("- "))
            if label and not voice and not cue_speaker:
                speaker = label
                line = said
            if line:
                yield Passage(line, speaker)


def _add_new_lines(lines: list[Passage], cue: list[Passage]) -> None:
    """Add a cue's lines, without those that it only shows again as the captions roll."""
    for count in range(min(len(cue), len(lines), _MOST_REPEATED_LINES), 0, -1):
        if all(map(_is_shown_again, lines[-count:], cue)):
            # The last of them may have grown.
            lines[-1] = lines[-1]._replace(text=cue[count - 1].text)
            lines += cue[count:]
            return
    lines += cue


def _is_shown_again(earlier: Passage, later: Passage) -> bool:
    if later.speaker not in ("", _UNNAMED, earlier.speaker):
        return False
    return f"{later.text} ".startswith(f"{earlier.text} ")


def _join_sentences(lines: Iterable[Passage]) -> list[Passage]:
    """Join each sentence that runs over several lines, even if somebody else speaks in between.

    A line with no speaker has the last one.
    """
    sentences: list[tuple[str, list[str]]] = []
    speaker = ""
    for line in lines:
        speaker = line.speaker or speaker
        pieces = _unfinished(sentences, speaker, line)
        if pieces is None:
            sentences.append((speaker, [line.text]))
        else:
            pieces.append(line.text)
    return [Passage(" ".join(pieces), name.strip(_UNNAMED)) for name, pieces in sentences]


def _unfinished(
    sentences: list[tuple[str, list[str]]], speaker: str, line: Passage
) -> list[str] | None:
    """Return the pieces of the sentence that this line goes on with, if there is one."""
    is_mid_sentence = not line.text[0].isupper()
    if line.speaker == _UNNAMED and not is_mid_sentence:
        return None
    recent = sentences[-2:] if is_mid_sentence else sentences[-1:]
    for name, pieces in reversed(recent):
        if name == speaker:
            return None if pieces[-1].endswith((".", "?", "!")) else pieces
    return None
