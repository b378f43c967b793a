"""Captions are read as the meeting programs write them."""

import pytest
from extremes import refusal

from teamlore.sources import formats
from teamlore.sources.document import Passage

SAID = "Q&A exports now time out after 90 seconds."
TIMES = "00:00:01.000 --> 00:00:02.000"
SRT_TIMES = TIMES.replace(".", ",")
WITH_A_SPEAKER = {
    "zoom.vtt": (
        f"WEBVTT\n\n1\n{TIMES}\nZoë Marsh (she/her): Q&A exports now time out\n\n"
        f"2\n{TIMES}\nZoë Marsh (she/her): after 90 seconds.\n"
    ),
    "zoom-chosen-name.vtt": (
        f"WEBVTT\n\n1\n{TIMES}\nMarsh, Zoë | Acme: Q&A exports now time out\n\n"
        f"2\n{TIMES}\nMarsh, Zoë | Acme: after 90 seconds. [MUSIC PLAYING]\n"
    ),
    "zoom.txt": (
        "[Zoë Marsh] 10:02:11\nQ&A exports now time out\n\n"
        "[Zoë Marsh] 10:02:14\nafter 90 seconds.\n"
    ),
    "teams.vtt": (
        f"WEBVTT\n\n5f1c/12-0\n{TIMES}\n<v Marsh, Zo&#235; (Ops)>Q&amp;A exports now\n"
        f"time out</v>\n\n5f1c/12-1\n{TIMES}\n<v Marsh, Zo&#235; (Ops)>after 90&nbsp;seconds.</v>\n"
    ),
    "teams.txt": f"0:0:1.0 --> 0:0:2.50\n<v Zoë Marsh>{SAID}</v>\n",
    "meet.sbv": (
        "0:00:01.000,0:00:02.000\n(Zoë Marsh)\nQ&A exports now time out\n\n"
        "0:00:02.000,0:00:03.000\nafter 90 seconds.\n"
    ),
    "meet.srt": f"1\n{SRT_TIMES}\n(Zoë Marsh)\n{SAID}\n \n2\n{SRT_TIMES}\n[Music]\n",
    "growing.vtt": f"WEBVTT\n\n{TIMES}\n<v Zoë Marsh>Q&A exports\n\n{TIMES}\n<v Zoë Marsh>{SAID}\n",
}


def passages(name, text):
    return formats.parsed(name, text.encode()).passages


@pytest.mark.parametrize("name", WITH_A_SPEAKER)
@pytest.mark.parametrize("is_piped", [False, True])
def test_each_programs_captions_read_alike(name, is_piped):
    read = passages("The input" if is_piped else name, WITH_A_SPEAKER[name])
    assert read == [Passage(SAID, "Zoë Marsh")]


def test_youtubes_rolling_lines_are_read_once():
    cues = [
        " \n&gt;&gt; Exports<00:00:01.200><c> now</c><00:00:01.400><c> time</c>",
        "&gt;&gt; Exports now time\n ",
        "&gt;&gt; Exports now time\nout<00:00:02.200><c> after</c><c> 90</c>",
        "out after 90\n ",
        "out after 90\nseconds",
        "seconds\n&gt;&gt; Good.",
    ]
    text = "WEBVTT\nKind: captions\nLanguage: en\n"
    text += "".join(f"\n{TIMES} align:start position:0%\n{cue}\n" for cue in cues)
    assert passages("a.vtt", text) == [
        Passage("Exports now time out after 90 seconds"),
        Passage("Good."),
    ]


def test_an_interruption_splits_no_sentence_and_two_people_may_say_the_same():
    cues = ["<v Ana>Keep it &lt; 90", "<v Omar>Yes.", "<v Ana>seconds.", "<v Ana>Yes.<v Omar>Yes."]
    text = "WEBVTT\n" + "".join(f"\n{TIMES}\n{cue}\n" for cue in cues)
    assert passages("a.vtt", text) == [
        Passage("Keep it < 90 seconds.", "Ana"),
        Passage("Yes.", "Omar"),
        Passage("Yes.", "Ana"),
        Passage("Yes.", "Omar"),
    ]


def test_captions_without_a_cue_are_refused():
    assert "no cue" in refusal(formats.parsed, "a.srt", SAID.encode()).message
