import datetime

import pytest


@pytest.fixture
def ago():
    return lambda days: (
        datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days=days)
    ).isoformat()


@pytest.fixture
def flagged(repo):
    """The records, or else the files, that have a finding with this code."""
    return lambda code: [
        finding.record or finding.path for finding in repo.memory.check() if finding.code == code
    ]


@pytest.fixture
def tidied(repo):
    """Runs tidy, accepts all that it proposes from last to first, and returns the proposals."""

    def tidy(*flags):
        proposals = repo.json("tidy", *flags)["proposals"]
        if proposals:
            repo.run("accept", *(proposal["id"] for proposal in reversed(proposals)), "--yes")
        return proposals

    return tidy
