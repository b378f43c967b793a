"""The official TypeScript client, in both protocol generations."""

import json
import subprocess
from pathlib import Path

import pytest


def filled(**content):
    return {"action": "accept", "content": content}


@pytest.mark.parametrize("generation", ["2025-11-25", "2026-07-28"])
@pytest.mark.parametrize(
    ("answers", "titles"),
    [
        ([filled(decision="save")], ["Otters guard the queue"]),
        (
            [filled(decision="edit"), filled(title="Seals guard it"), filled(decision="save")],
            ["Seals guard it"],
        ),
        ([filled(decision="skip")], []),
        ([{"action": "cancel"}], []),
    ],
    ids=["save", "edit", "skip", "cancel"],
)
def test_a_person_decides_in_the_form(repo, clients, generation, answers, titles):
    client = Path(__file__).with_name("client.mjs")
    command = ["node", client, clients, generation, json.dumps(answers)]
    result = json.loads(subprocess.check_output(command, cwd=repo.root, timeout=120))
    assert result["version"] == generation
    assert len(result["forms"]) == len(answers)
    assert "Since May." in result["forms"][0]["message"]
    saved = [(record.title, record.review) for record in repo.memory.records()]
    assert saved == [(title, "approved") for title in titles]
    is_pending = not titles
    assert ("is pending" in result["reply"]) == is_pending
    assert (len(repo.memory.inbox()) == 1) == is_pending
