import pytest
from hypothesis import strategies

# Pairs that a likeness of words takes for one text.
TITLES = [
    "Retry webhooks",
    "Retry webhooks, except refunds",
    "Keep PDFs 7 years",
    "Keep PDFs 10 years",
    "Use ls -r",
    "Use ls -R",
]
BODIES = [
    None,
    "Retry when the status is >= 500.",
    "Retry when the status is < 500.",
    "The gateway calls the ledger.",
    "The ledger calls the gateway.",
    "```yaml\nretry:\n  limit: 3\n```",
    "```yaml\nretry:\nlimit: 3\n```",
]


def some(*values):
    return strategies.lists(strategies.sampled_from(values), min_size=1, max_size=2, unique=True)


@pytest.fixture(scope="session")
def drafts():
    """The record flags. They come from small sets, so that repeats and near repeats are common."""
    return strategies.fixed_dictionaries(
        {"title": strategies.sampled_from(TITLES), "body": strategies.sampled_from(BODIES)},
        optional={
            "type": strategies.sampled_from(["bug", "decision"]),
            "description": strategies.sampled_from(["Otters say so.", "Herons say so."]),
            "applies_when": strategies.sampled_from(["on call", "at month end"]),
            "outcome": strategies.sampled_from(["tradeoff", "surprise"]),
            "severity": strategies.sampled_from(["standard", "critical", "security"]),
            "tags": some("badger", "walrus"),
            "errors": some("HTTP 502", "disk is full"),
            "paths": some("billing/**", "*.sql"),
            "sources": some("retro", "standup"),
            "cites": some("limits.py", "limits.py#retries"),
            "links": some("depends_on:anchor", "contradicts:anchor"),
        },
    )


@pytest.fixture
def new_project(new_repo):
    def make():
        repo = new_repo()
        repo.write("limits.py", "def retries():\n    return 3\n")
        repo.record("anchor", "Narwhal", date="2026-01-01")
        return repo

    return make
