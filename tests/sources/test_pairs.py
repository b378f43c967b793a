"""Which pairs `read` gives to compare, when a remark has few of a long document's words."""

import pytest

from teamlore.sources import read
from teamlore.system.project import Project

FILLER = "".join(f"Rack {letter * 3} holds spare paddles.\n\n" for letter in "bcdfghjklmpqrvwxz")
BYLAWS = f"""
{FILLER}
## Officers

The chairperson is elected for a term of one year. The chairperson opens the annual dinner.
Portraits of each chairperson hang upstairs. Each term of office is listed on the wall.

## Spending

A disbursement is approved if nobody has an objection within 72 hours.

## Regatta

Entries close 10 days ahead.

## Winter camp

Entries close 30 days ahead.

## Roof appeal

**Target:** 8,000 USD

Rain comes through the boathouse tiles.

## Kitchen appeal

**Target:** 2,000 USD

The oven is broken.
"""


@pytest.fixture(autouse=True)
def memory(repo):
    repo.record("bylaws", "Bylaws", BYLAWS)


def pairs_in(repo, text):
    reading = read.read(Project(str(repo.root)), "minutes.md", text.encode())
    return reading.drift + reading.compare


@pytest.mark.parametrize(
    "text, claimed",
    [
        ("Ana: we are back to three years for the chair.", "one year"),
        ("Ana: people get a week to veto a payout.", "72 hours"),
        ("Ana: the boathouse tiles take $12k.", "8,000"),
        ("Ana: the oven takes $12k.", "2,000"),
        ("## Regatta\n\nAna: entries are taken up to two days before.", "10 days"),
        ("* Winter camp #4\n  * Ana: entries are taken up to two days before.", "30 days"),
    ],
)
def test_a_loosely_worded_remark_is_first_beside_its_rule(repo, text, claimed):
    assert claimed in pairs_in(repo, text)[0].claim


def test_a_stated_practice_comes_before_talk_of_the_same_subject(repo):
    practice = "Portraits can't hang in the stairwell anymore."
    text = f"I think the annual dinner was lovely.\n\n{practice}"
    assert pairs_in(repo, text)[0].quote == practice


@pytest.mark.parametrize(
    "text",
    [
        "I think someone will come and open it.",
        "Is the chairperson elected for two years?",
        "* Elect the chairperson for two years #12",
    ],
)
def test_chatter_questions_and_titles_are_not_paired(repo, text):
    assert pairs_in(repo, text) == []


def test_one_remark_does_not_fill_the_list(repo):
    assert len(pairs_in(repo, "Spare paddles must now be oiled, and only by a coach.")) == 4
