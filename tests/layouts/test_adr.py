"""Architecture decision records, in the forms that their tools and their writers give them."""

import pytest

from teamlore.layouts.contract import layout_of
from teamlore.model.shelf import Shelf

NEW = "[ADR-2](0002-new.md)"


def reading(text, name="0001-old.md"):
    return layout_of(Shelf("adr", "adr", "doc/adr")).read(f"doc/adr/{name}", text)


def record(text, name="0001-old.md"):
    (only,) = reading(text, name).records
    return only


def with_header(header):
    return record(f"# 1. Use queues\n\n{header}\n\n## Decision\n\nWe queue.\n")


def targets(adr, relation):
    return [link.target for link in adr.links if link.relation == relation]


@pytest.mark.parametrize(
    "status",
    [
        "Accepted\n\nThe first wording was\nsuperseded by a clearer one.",
        "Accepted\n\nDeprecated flags are listed below.",
        "Accepted. Rejected options are in the appendix.",
        "Accepted\n\nRejected: polling, which was too slow.",
        "Accepted. We tried polling. It was rejected because of its cost.",
        "Accepted\n\nDeprecated in Python 3.12, the old module had to go.",
        "Accepted\n\n| Queue | Status |\n|-|-|\n| Mail | Active |\n| Fax | Deprecated |",
        "Accepted\n\nThe fax queue is gone.\n**Retired** by ADR-2.",
        "Proposed on 2026-01-05\n\nAccepted on 2026-02-01",
        "- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded",
        "☐ Proposed ☑ Accepted ☐ Rejected",
        "Proposed | **Accepted** | Deprecated",
        "~~Rejected~~ Accepted",
        "<!--\nDeprecated\n-->\nAccepted",
        "Accepted\n\nSuperseded by: N/A",
        "Accepted\n\n- Supersedes: none\n- Superseded by: —",
        f"Superseded in part by {NEW}",
        f"Superseded (partially) by {NEW}",
        f"Partially\nsuperseded by {NEW}",
        f"Superseded by {NEW} (retries only)",
        f"Superseded by {NEW} for retries. The rest still applies.",
        f"Accepted; superseded by {NEW} for the mail queue",
        f"Accepted. The retry rule is superseded by {NEW}.",
        f"Accepted\n\nAmended by {NEW}",
        "Deprecated 2026-01-05\n\nReinstated 2026-03-01",
        "Rejected 2026-01-05\n\nAccepted 2026-03-01",
        f"Superseded by {NEW} with respect to retries",
        f"Superseded for mail only by {NEW}",
        f"Superseded (retry section) by {NEW}",
        "- ⬜ Proposed\n- ✅ Accepted\n- ⬜ Deprecated",
        "( ) Proposed (x) Accepted ( ) Rejected",
        "Accepted ✅",
        "Accepted\n\nDropped messages are retried.",
    ],
)
def test_a_decision_that_is_in_force(status):
    adr = with_header(f"## Status\n\n{status}")
    assert adr.status == "stable"
    assert targets(adr, "superseded_by") == []


@pytest.mark.parametrize(
    "header",
    [
        f"## Status\n\nAccepted\n\nSuperceded by {NEW}",
        f"## Status\n\nAccepted\nSuperseded by {NEW}",
        f"## Status\n\nAccepted (2026-01-05), superseded by {NEW}",
        f"## Status\n\nSuperseded by\n{NEW}",
        f"## Status\n\nSuperseded by:\n\n- {NEW}",
        f"## Status\n\nSuperseded\n\nby {NEW}",
        f"## Status\n\nSuperseded by {NEW} as part of the move. It only ever served mail.",
        f"## Status\n\nSuperseded by {NEW} for reasons of cost",
        f"## Status\n\nThis ADR has been superseded by {NEW}.",
        f"## Status\n\n- [ ] Accepted\n- [x] Superseded by {NEW}",
        f"## Status\n\n| Date | Status |\n|-|-|\n| 2026-01-05 | Done |\n| | Replaced by {NEW} |",
        f"## Status: Superseded by {NEW}",
        f"Status\n------\n\n⛔ Superseded by {NEW}",
        f"**Status**\n\nSuperseded by {NEW}",
        f"* Status: superseded by\n  {NEW}\n* Deciders: Ann",
        f"**Date:** 2026-01-05 | **Status:** Superseded by {NEW}",
        f"| Owner | Status |\n|-|-|\n| Ann | Superseded by {NEW} |",
        f"Owner | Status\n--- | ---\nAnn | Superseded by {NEW}",
        f"| Status | Approved |\n|-|-|\n| Approved by | Ann |\n| Superseded by: | {NEW} |",
        f"> [!WARNING]\n> This decision is superseded by {NEW}.\n\n## Status\n\nAccepted",
        f"## Status\n\nAccepted\n\n## Superseded by\n\n{NEW}",
        f"## 1. Status\n\nOverridden by {NEW}",
        f"## Status\n\nSuperseded by {NEW} (kept for history only)",
        f"## Status\n\nSuperseded by {NEW}: Partial indexes",
        f"## Status\n\nAccepted\n\nThis has been superseded by {NEW}",
        f"## Status\n\nAccepted on 1 March 2026, superseded by {NEW}",
        f"State: Superseded by {NEW}",
        f"- **Status** - Superseded by {NEW}",
        f"**Date:** 2026-01-05<br>**Status:** Superseded by {NEW}",
        '<table>\n<tr>\n<th>Status</th>\n<td>Superseded by <a href="0002-new.md">2</a></td>\n</tr>',
    ],
)
def test_a_decision_with_a_successor(header):
    adr = with_header(header)
    assert adr.status == "deprecated"
    assert targets(adr, "superseded_by") == ["0002-new.md"]


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("## Status\n\nReverted after the outage.\n\nAccepted practice is to poll.", "deprecated"),
        ("Status: Accepted → Deprecated", "deprecated"),
        ("Status: Rejected for now, partly because of cost", "deprecated"),
        ("## Status\n\nProposed\n\nAccepted once the trial is over.", "draft"),
        ("## Status\n\nProposed\n\nApproved by: Ann", "draft"),
        ("## Status\n\n- [ ] Accepted\n- [ ] Rejected", "draft"),
        ("| Status | Review |\n|-|-|\n| Superseded by | N/A |", "draft"),
        ("Status: accepted\n\n## Options\n\n### Polling\n\n### Status\n\nRejected", "stable"),
        ("## Options\n\n| Option | Status |\n|-|-|\n| Polling | Rejected |", "stable"),
        (f"Status: accepted\n\n## Context\n\n**Superseded by {NEW}:** the limit.", "stable"),
    ],
)
def test_whose_status_it_is(header, status):
    assert with_header(header).status == status


@pytest.mark.parametrize(
    ("line", "replaced"),
    [
        ("Supersedes ADR-3 and ADR-4. See also ADR-5.", ["ADR-3", "ADR-4"]),
        ("Supersedes 3, 4 and 5", ["ADR-3", "ADR-4", "ADR-5"]),
        ("Supersedes:\n\n- [Three](3.md)\n- [Four](4.md)", ["3.md", "4.md"]),
        ("This ADR supersedes the decision in ADR-3.", ["ADR-3"]),
        ("Supersedes the retry rule of ADR-3", []),
        ("Supersedes ADR-3's retry rule", []),
        ("Supersedes ADR-3 §2", []),
        ("Partially supersedes ADR-3", []),
        ("Supersedes nothing. Builds on ADR-3.", []),
        ("ADR-9 supersedes ADR-3", []),
    ],
)
def test_only_a_whole_record_is_replaced(line, replaced):
    assert targets(with_header(f"## Status\n\nAccepted\n\n{line}"), "supersedes") == replaced


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("20260325-queues.md", ""),
        ("2026-03-25-queues.md", ""),
        ("1-queues.md", "| Status | Date |\n|-|-|\n| Accepted | 2026-03-25 |"),
        ("1-queues.md", "| | |\n|-|-|\n| **Date** | March 25, 2026 |"),
        ("1-queues.md", "## Status\n\n**Accepted** 2026-03-25"),
        ("1-queues.md", "## Date\n\n2026-03-25"),
    ],
)
def test_where_the_date_is(name, header):
    assert record(f"# Use queues\n\n{header}\n", name).date == "2026-03-25"


@pytest.mark.parametrize(
    ("name", "text", "is_a_record"),
    [
        ("SHOP-ADR-0000-template.md", "# Our form\n\nStatus: Approved\n", False),
        ("blank.md", "# {short title of the problem}\n", False),
        ("form.adoc", "= NUMBER. TITLE\n\n== Status\n\nSTATUS\n", False),
        ("our-template.md", "# Form\n\nStatus: proposed / accepted / rejected\n", False),
        ("0012-mail-template.md", "# Use one mail template\n\nStatus: accepted\n", True),
    ],
)
def test_a_form_is_no_record(name, text, is_a_record):
    assert bool(reading(text, name).records) == is_a_record


ASCIIDOC = """\
= 1. Use queues
:revdate: 2026-03-25
:toc:

// Status: rejected
== Status

Superseded by xref:0002-new.rst[the outbox]

== Decision

Use https://example.org/mq[a broker], as <<0003-mail.adoc#,mail>> does.

[source,text]
----
== Status
----
"""
RESTRUCTURED = """\
#################
2. Use an outbox
#################

:Date: 2026-04-01

Status
******

**Accepted** *2026-04-01*

.. Rejected at first.

Decision
********

Write to ``outbox`` in `one
transaction`_, as :doc:`mail <0003-mail>` does::

    Status: rejected

.. _one transaction: https://example.org/tx
"""


def test_asciidoc_and_restructured_text_are_records(repo):
    repo.write("doc/adr/0001-old.adoc", ASCIIDOC)
    repo.write("doc/adr/0002-new.rst", RESTRUCTURED)
    repo.write("doc/adr/index.rst", "Decisions\n=========\n")
    old = repo.memory.get("0001-old")
    new = repo.memory.get("0002-new")
    assert (old.title, old.date, old.superseded_by) == ("Use queues", "2026-03-25", [new.id])
    assert old.description.startswith("Use [a broker](https://example.org/mq), as [mail](0003-")
    assert (new.title, new.date, new.status) == ("Use an outbox", "2026-04-01", "stable")
    assert "Write to `outbox` in [one\ntransaction](https://example.org/tx)" in new.body
    assert "```\n    Status: rejected\n```" in new.body
    assert repo.ids() == [new.id]
    assert repo.findings() == [("broken-link", "doc/adr/0002-new.rst", 18)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("1-a.adoc", "= A\n:status: rejected\n"),
        ("1-a.adoc", "= A\n\nStatus:: Rejected\n"),
        ("1-a.adoc", "= A\n\n|===\nh|Status\n|Rejected\n\nh|Owner\n|Ann\n|===\n"),
        ("1-a.adoc", "= A\n\n|===\n|Owner |Status\n\n|Ann\n|Rejected\n|===\n"),
        ("1-a.rst", "A\n===\n\n:Status: Rejected\n"),
        ("1-a.rst", "A\n===\n\n.. list-table::\n\n   * - Status\n     - Rejected\n"),
        ("1-a.rst", "A\n===\n\n======  ========\nStatus  Rejected\n======  ========\n"),
        ("1-a.rst", "A\n===\n\n.. warning::\n\n   This ADR is obsolete.\n"),
    ],
)
def test_a_status_in_each_format_s_own_markup(name, text):
    assert record(text, name).status == "deprecated"


def test_sections_that_are_terms_of_a_list():
    adr = record("=== 1. A\n\nStatus::\n\nProposed\n\nDecision::\n\nWe queue.\n", "1-a.adoc")
    assert (adr.title, adr.status, adr.description) == ("A", "draft", "We queue.")


def test_a_record_that_calls_itself_partly_replaced_outlives_a_plain_supersedes(repo):
    spared = [
        "Partly superseded by ADR-50",
        "Partially superseded",
        "Amended",
        "Superseded in part by [the new one](0050-new.md)",
        "Accepted\n\nAmended by [50. New](0050-new.md)",
        "Accepted, amended by\nADR-0050",
        "Accepted. The retry rule is superseded by ADR-50.",
        "Superseded by ADR-50 for retries. The rest still applies.",
    ]
    retired = [
        "Accepted",
        "Accepted (amended 2026-01-05)",
        "Partly superseded by ADR-1",
        "Accepted\n\nAmended by ADR-1",
        "Accepted. It will be superseded by ADR-50.",
        "Amended by ADR-50\n\nSuperseded by ADR-50",
    ]
    for number, status in enumerate([*spared, *retired], 1):
        repo.write(f"doc/adr/{number:04}-old.md", f"# Old\n\n## Status\n\n{status}\n")
    every = ", ".join(f"ADR-{number + 1}" for number in range(len(spared + retired)))
    repo.write("doc/adr/0050-new.md", f"# New\n\n## Status\n\nAccepted\n\nSupersedes {every}\n")
    live = [f"adr:{number + 1:04}-old" for number in range(len(spared))]
    assert sorted(repo.ids()) == [*live, "adr:0050-new"]

    repo.write("doc/adr/0001-old.md", "# Old\n\n## Status\n\nAccepted\n")
    repo.add("Ours", "--supersedes", "adr:0002-old")
    assert not {"adr:0001-old", "adr:0002-old"} & set(repo.ids())


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# [Superseded] Use queues", "deprecated"),
        ("# Use queues (deprecated)", "deprecated"),
        ("# Drop the first API (deprecated)\n\nStatus: accepted", "stable"),
        ("# Keep queues (deprecated ones too)", "stable"),
        ("# Queues\n\n![](https://badges.example/badge/status-rejected-red)", "deprecated"),
        ("# Queues\n\nStatus: Accepted, then reverted in #12", "deprecated"),
        ("# Queues\n\nState: kept in the broker\n\nStatus: proposed", "draft"),
    ],
)
def test_a_status_in_a_title_or_a_badge(text, status):
    assert record(f"{text}\n\n## Decision\n\nWe queue.\n").status == status


def test_a_record_on_another_shelf_may_name_an_adr_by_its_number(repo):
    repo.write("doc/adr/0007-queues.md", "# Queues\n\nStatus: accepted\n")
    relations = "- **related_to**: [ADR-007]\n- **depends_on**: [ADR-8]\n"
    repo.write(".serena/memories/mail.md", f"# Mail\n\n## Relations\n\n{relations}")
    assert [link.record for link in repo.memory.get("serena:mail").links] == [
        "adr:0007-queues",
        None,
    ]
