"""Which turns hold a fact worth keeping."""

import pytest

from teamlore.hook import durable


@pytest.mark.parametrize(
    ("text", "is_durable"),
    [
        ("We’re going with Postgres for the ledger.", True),
        ("No, we use uv here, not pip.", True),
        ("Never deploy on a Friday, please.", True),
        ("The platform team now owns billing.", True),
        ("Our payment provider is deprecating the v1 API.", True),
        ("The latency budget is 200 ms for search.", True),
        ("No, use pnpm, not npm.", True),
        ("We always squash before merging.", True),
        ("We killed the mobile app project yesterday.", True),
        ("Raj moved to the Growth team last week.", True),
        ("The pilot showed a 12% lift in activation.", True),
        ("Capture that for the team please", True),
        ("We killed the process and it moved to the queue.", False),
        ("We always get a timeout when running this", False),
        ("The header is now the wrong colour after your change", False),
        ("The bug is the new parser crashing on tabs", False),
        ("Have we decided on a database?", False),
        ("Maybe we never needed this cache.", False),
        ("Fix the failing test and run it again.", False),
        ("Explain this:\n```\n# we decided to skip it here\n```\n> we agreed to ship it", False),
    ],
)
def test_what_counts_as_a_durable_fact(text, is_durable):
    assert durable.from_a_person(text) == is_durable
