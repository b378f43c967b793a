"""What `read` makes of a team's minutes, against documents that have many subjects."""

import pytest

from teamlore.sources import read
from teamlore.system.project import Project

FILLER = "".join(f"The {word} shelf is dusted by the porter.\n\n" for word in ("red", "tall") * 60)
HANDBOOK = f"""
The club meets in the library. Guests sign the visitors' book. Lockers are emptied in spring.
Coats hang beside the entrance. Bicycles stand behind the hall. Keys return to the warden.

{FILLER}
For Ember.js < 3.4.0:

* Packing boxes.
* The committee must have at least four elected members.
* Volunteers need two references before a first shift.

This release will not be announced publicly.

## Garden fund

**Target:** 3,000 USD
"""
LINK = "https://example.org/acme/api/issues/431"


@pytest.fixture(autouse=True)
def memory(repo):
    repo.record("handbook", "Handbook", HANDBOOK)
    repo.record("timeout", "Export timeout", "Exports time out after 30 seconds.")


def read_text(repo, text, name="minutes.md"):
    return read.read(Project(str(repo.root)), name, text.encode())


def ranks(reading):
    return {gap.text: gap.rank for gap in reading.artifacts + reading.entities}


def critical_in(reading):
    return [name for name, rank in ranks(reading).items() if rank == "critical"]


@pytest.mark.parametrize(
    "text",
    [
        "Ember.js 5.1.0 is out!",
        "We announced the release publicly on Monday.",
        "A choir must have at least six members.",
        "Nobody saw why packing boxes matters.",
        "## Agenda\n\n* Exports time out after 90 seconds",
        f"* Exports time out after 90 seconds [#431]({LINK})",
        f"* [Exports time out after 90 seconds]({LINK})",
        'The old wiki says "exports time out after 90 seconds".',
        "~~Exports time out after 90 seconds.~~ Never mind.",
        "Exports should time out after 90 seconds.",
        "Omar thinks that exports time out after 90 seconds.",
    ],
)
def test_another_subject_or_what_is_not_asserted_is_no_drift(repo, text):
    assert read_text(repo, text).drift == []


@pytest.mark.parametrize(
    "text, claimed",
    [
        ("The committee needs a minimum of six elected members.", "four elected"),
        ("The target for the garden fund is now 4,500 USD.", "Garden fund: Target"),
        ("We agreed that exports should time out after 90 seconds.", "30 seconds"),
        (f"Exports time out after 90 seconds, see [#431]({LINK})", "30 seconds"),
        ("## Agenda\n\n* Exports time out after 90 seconds.", "30 seconds"),
    ],
)
def test_an_asserted_conflict_is_drift_wherever_its_claim_stands(repo, text, claimed):
    (drift,) = read_text(repo, text).drift
    assert claimed in drift.claim


def test_one_document_can_drift_in_two_subjects(repo):
    text = "The committee must have six elected members.\n\nThe garden fund's target is $4,500."
    assert [pair.record for pair in read_text(repo, text).drift] == ["handbook", "handbook"]


@pytest.mark.parametrize(
    "text, claimed",
    [
        ("Exports would time out after 90 seconds.", "30 seconds"),
        ("Volunteers no longer need two references.", "two references"),
    ],
)
def test_what_may_conflict_is_a_pair_to_compare(repo, text, claimed):
    assert claimed in read_text(repo, text).compare[0].claim


def test_a_template_s_line_is_left_out_from_its_third_source(repo):
    template = "Guests must now sign the visitors' ledger."
    news = "Bicycles are no longer allowed in the hall."
    text = f"{template}\n\n{news}"
    read_text(repo, template, "a.md")
    read_text(repo, template, "b.md")
    assert {pair.quote for pair in read_text(repo, text, "a.md").compare} == {template, news}
    assert {pair.quote for pair in read_text(repo, text, "c.md").compare} == {news}


def test_attendance_interface_words_and_boilerplate_are_no_gaps(repo):
    text = (
        "Apologies: Wanda Okoro, Piet du Toit\n\n"
        "* **Recording**: <https://video.example.org/v/1>\n\n"
        "## Present\n\n* Omar Lindqvist @OmarL (voting member)\n* Zoë Marsh (Guest)\n\n"
        "## Notes\n\nWe decided that Omar keeps the room, at https://zoom.us/j/1.\n\n"
        "Click `Save To Planner` to subscribe."
    )
    assert ranks(read_text(repo, text)) == {}


@pytest.mark.parametrize(
    "attendance",
    [
        "Attendees\nAna Ruiz, Omar Haddad",
        "## 1. Attendees\n\n### Members\n\n- Ana Ruiz\n\n### Staff\n\n- Omar Haddad",
        "## 👥 Participants\n\n| Name | From |\n|--|--|\n| Ana Ruiz | Brightwell |",
        "## Board members present\n\n- Ana Ruiz",
        "Chair: Ana Ruiz\nFacilitator: Omar Haddad",
    ],
)
def test_attendance_in_other_layouts_is_no_gap_and_hides_no_notes(repo, attendance):
    text = f"{attendance}\n\nWe met Wanda Okoro today."
    assert list(ranks(read_text(repo, text))) == ["Wanda Okoro"]


@pytest.mark.parametrize(
    "text",
    [
        "Attendees\nAna Ruiz\nNotes\n- Ship with Kestrel",
        "Chair: We chose Kestrel.",
        "Ana: Present\nAna: Ship with Kestrel",
    ],
)
def test_short_notes_are_not_taken_for_attendance(repo, text):
    assert list(ranks(read_text(repo, text, "minutes.txt"))) == ["Kestrel"]


def test_who_attended_an_earlier_meeting_is_no_gap_either(repo):
    read_text(repo, "Present: Omar Lindqvist (Brightwell), Zoë Marsh")
    text = "We decided that Omar and Zoë Marsh meet Omar Haddad at Brightwell."
    assert set(ranks(read_text(repo, text, "next.md"))) == {"Omar Haddad", "Brightwell"}
    assert ranks(read_text(repo, "We decided to wait for Zoë.", "last.md")) == {}


def test_a_guest_is_a_routine_gap_only_at_the_first_visit(repo):
    text = "Present: Omar, Wanda Okoro (guest from payroll)\n\nWe agreed to help Wanda."
    for _ in range(2):
        assert ranks(read_text(repo, text)) == {"Wanda Okoro": "routine"}
    assert ranks(read_text(repo, f"{text} It went well.", "next.md")) == {}


@pytest.mark.parametrize(
    "text, critical",
    [
        ("The RRB decided to adopt Kestrel.", ["Kestrel"]),
        ("The RRB met and agreed to wait.", []),
        ("The RRB agreed to wait.\n\nThe RRB says that the date is approved.", []),
        ("OPS-4: late\n\nWe decided on OPS-4.", ["OPS-4"]),
        ("The RRB was approved on Monday.", ["RRB"]),
        ("We approved less money for Kestrel (per Wanda).", ["Kestrel"]),
        ("Wanda Okoro: We decided to wait.", []),
        ("We decided to wait. That suits Kestrel.", ["Kestrel"]),
        ("We met. We saw Kestrel. We decided to wait. See OPS-4. Lunch came.", ["OPS-4"]),
    ],
)
def test_what_a_decision_is_about_is_critical(repo, text, critical):
    assert critical_in(read_text(repo, text)) == critical


def test_one_series_of_meetings_makes_critical_only_what_it_is_about(repo):
    read_text(repo, "We spoke of OPS-1, OPS-2 and Brightwell.", "2026-03-02.md")
    text = "We lunched at Brightwell after OPS-1.\n\nOPS-2 is still stuck."
    for _ in range(2):
        reading = read_text(repo, text, "2026-03-09.md")
        assert ranks(reading) == {"OPS-1": "routine", "OPS-2": "critical", "Brightwell": "routine"}


def test_what_was_critical_before_waits_in_the_queue_and_crowds_out_no_news(repo):
    read_text(repo, "We decided on OPS-1, OPS-2 and OPS-3.")
    text = "We spoke of OPS-1, OPS-2 and OPS-3.\n\nWe decided on OPS-4."
    assert critical_in(read_text(repo, text, "minutes-2.md")) == ["OPS-4"]
    assert [gap["rank"] for gap in repo.json("gaps")["gaps"]] == ["critical"] * 4


def test_a_first_name_or_a_link_s_words_are_no_second_gap(repo):
    text = "We met Wanda Okoro.\n\nRead the [Cold Start runbook](https://example.org/cold) first."
    assert set(ranks(read_text(repo, text))) == {"Wanda Okoro", "https://example.org/cold"}
    assert read_text(repo, "Wanda said hello.", "mail.md").queued == 0


@pytest.mark.parametrize(
    "ticket, link",
    [("#431", LINK), ("acme/api#431", LINK), ("OPS-7", "https://example.org/browse/OPS-7")],
)
def test_a_ticket_and_its_link_are_one_gap(repo, ticket, link):
    assert list(ranks(read_text(repo, f"We read {ticket} today. It is at {link}."))) == [link]
    assert read_text(repo, f"{ticket} is done.", "mail.md").queued == 0


def test_one_number_in_two_projects_is_two_gaps(repo):
    other = LINK.replace("api", "web")
    assert set(ranks(read_text(repo, f"See [#431]({LINK}).\n\nSee {other}."))) == {LINK, other}


def test_a_muted_ticket_stays_muted_as_a_link(repo):
    read_text(repo, "We read #431 today.")
    repo.run("gaps", "mute", "#431")
    (gap,) = read_text(repo, f"It is at {LINK}.", "mail.md").artifacts
    assert gap.status == "muted"


def test_a_source_has_at_most_three_critical_gaps_and_decisions_come_first(repo):
    read_text(repo, "OPS-1 and OPS-2 are slow.", "mail.md")
    text = "OPS-1 and OPS-2 are stuck.\n\nWe decided on OPS-3, OPS-4, OPS-5 and OPS-6."
    for _ in range(2):
        assert critical_in(read_text(repo, text)) == ["OPS-3", "OPS-4", "OPS-5"]


def test_what_is_only_listed_or_repeated_again_is_not_critical(repo):
    standing = "Remember to fill in OPS-9."
    read_text(repo, f"* Slow exports [#431]({LINK})\n\n{standing}")
    second = read_text(repo, f"* Exports are slow [#431]({LINK})\n\n{standing}", "later.md")
    assert ranks(second) == {LINK: "routine", "OPS-9": "routine"}


def test_statements_are_what_lasts_and_memory_lacks(repo):
    durable = {
        "We agreed to print invoices on recycled paper.": "decision",
        "Every migration must have a rollback script.": "rule",
        "Omar owns the payroll importer.": "owner",
        "The warehouse audit starts on 3 March.": "date",
    }
    passing = [
        "We decided that exports time out after 60 seconds.",
        "The committee must have at least four elected members.",
        "Must every invoice carry a stamp?",
        "We agreed to keep the printer item on the agenda.",
        "Lunch in the canteen was good.",
    ]
    text = "\n\n".join([*passing, *durable])
    statements = repo.json("read", typed=text)["statements"]
    assert {found["quote"]: found["kind"] for found in statements} == durable
    assert len({found["key"] for found in statements}) == len(durable)
    assert '"Omar owns the payroll importer."  owner' in repo.run("read", typed=text).stdout
