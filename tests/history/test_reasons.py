import pytest

from teamlore.history.commits import Commit
from teamlore.history.reasons import reason_in

WHY = "The lock must be taken first, because the reader deadlocks otherwise."


def reason(subject, body="", author="Dev"):
    return reason_in(Commit("a" * 40, ("b" * 40,), 0, "2020-01-01", author, subject, body))


@pytest.mark.parametrize(
    "body",
    [
        WHY.replace("because ", "because\n"),
        f"{WHY}\n\nFixes #12\nSigned-off-by: Dev <dev@example.com>",
        f"{WHY} Also, update the changelog.",
        f"<!-- Say why, because we must know. -->\n## Why\n\n{WHY}\n\n- [x] Tests must pass",
        f"{WHY}\n\n```\nthe build failed because it would crash\n```",
        f"{WHY}\n\n    panic: it would fail because of this",
        f"* wip\n\n* Take the lock\n\n{WHY}\n\n* fix test because it failed",
        f"{WHY} It looked like this:\n\n    $ run",
        WHY.replace(", ", ",\r\n"),
    ],
)
def test_only_the_reason_is_quoted(body):
    assert reason("Fix the reader", body).quote == WHY


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Add a flag", "This adds the flag to the parser and to the manual."),
        ("Bump lock from 1.0 to 1.1", WHY),
        ("chore(deps): newer lock", WHY),
        ("Fix a typo", WHY),
        ("Release 2.0", WHY),
        ("Readers (#4)", "* fix crash because of the lock\n\n* avoid a race"),
        ("Readers", f"## Test plan\n\n{WHY}"),
        ("Readers", "- [ ] I must not break the build, because others would suffer"),
        ("Readers", "BenchmarkRead would fail because it is slow 100 12 ns/op"),
        ("Fix the reader", "Fix regression from #12 and #13"),
        ("", ""),
    ],
)
def test_a_message_without_a_reason(subject, body):
    assert reason(subject, body) is None


def test_a_bot_gives_no_reason():
    assert reason("Fix the reader", WHY, author="helper[bot]") is None


def test_the_subject_may_be_the_reason():
    assert reason(WHY).quote == WHY


def test_a_cause_with_its_harm_is_stronger_than_a_cause():
    plain = reason("Use a list", "We use a list here because it keeps the order.")
    harmful = reason("Fix the reader", WHY)
    assert 0 < plain.strength < harmful.strength <= 1
    assert (plain.is_fix, harmful.is_fix) == (False, True)


def test_a_long_message_is_cut_at_sentences():
    filler = "The reader has a buffer of its own. " * 30
    quote = reason("Fix the reader", f"{filler}\n\n{WHY} {filler}").quote
    assert quote.startswith(WHY)
    assert quote.endswith("its own.")
    assert len(quote) <= 600


def test_a_wrapped_line_that_looks_like_a_trailer_stays_in_its_sentence():
    body = "The reader would crash on the names that are not plain but\nnon-ascii: it reads bytes."
    assert reason("Fix the reader", body).quote == body.replace("\n", " ")
