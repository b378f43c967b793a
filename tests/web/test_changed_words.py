import random

import pytest

from teamlore.web import changed_words, render, side_by_side


def marked(pieces):
    return "".join(f"[{piece.text}]" if piece.is_changed else piece.text for piece in pieces)


@pytest.mark.parametrize(
    "old, new",
    [
        ("Keep PDFs [7] years.", "Keep PDFs [10] years."),
        ("Do retry.", "Do[ not] retry."),
        ("Use [the old] queue for jobs", "Use [a new] queue for jobs"),
        ("begin('[IMMEDIATE]')", "begin('[DEFERRED]')"),
        ("发票保存[七]年。", "发票保存[十]年。"),
        ("請求書は[7]年間保存する", "請求書は[10]年間保存する"),
        ("यह [किताब] अच्छी है", "यह [कहानी] अच्छी है"),
        ("[  ]return total", "[    ]return total"),
        ("Otters swim", "Herons fly"),
    ],
)
def test_the_changed_words_are_marked(old, new):
    plain = [text.replace("[", "").replace("]", "") for text in (old, new)]
    assert [marked(pieces) for pieces in changed_words.compare(*plain)] == [old, new]


def test_nothing_is_lost_or_added():
    chance = random.Random(1)
    words = ["a", "b", "long", " ", " ", "\n", ".", "字"]
    for _ in range(300):
        old = chance.choices(words, k=chance.randrange(200))
        new = [word if chance.random() < 0.9 else chance.choice(words) for word in old[3:]]
        texts = ["".join(old), "".join(new)]
        sides = changed_words.compare(*texts)
        assert ["".join(piece.text for piece in side) for side in sides] == texts


@pytest.mark.parametrize("filler", ["same ", "字", "a, b. "])
def test_both_ends_of_a_very_long_line_are_marked_and_no_more(filler):
    middle = filler * 50_000
    old, new = changed_words.compare(f"one {middle} two", f"three {middle} four")
    assert [piece.text for piece in old if piece.is_changed] == ["one", "two"]
    assert [piece.text for piece in new if piece.is_changed] == ["three", "four"]


def test_a_word_is_found_on_whichever_line_it_moved_to():
    diff = "@@ -1 +1,2 @@\n-keep it for 7 years\n+A first line\n+keep it for 10 years"
    rows = [[marked(side.pieces) for side in row] for row in side_by_side.rows(diff)]
    assert rows == [["keep it for [7] years", "[A first line]"], ["", "keep it for [10] years"]]


def test_the_macro_keeps_text_as_text():
    parts = render._templates().get_template("parts.html").module
    html = parts.rewording("Say <b> to them", "Say <i> to\u202e them")
    assert "Say &lt;<del>b</del>&gt; to them" in html
    assert "Say &lt;<ins>i</ins>&gt; to<ins>\\u202e</ins> them" in html
