"""The checks of a team's episode files, and the repair of their links."""

import json

import pytest

FOLDER = ".agents/memory/episodes"


def write_episode(repo, *events, **fields):
    """Write an episode of the team's. An event is its type, its time, and what it leads to."""
    episode = {
        "id": "episode-a",
        "session": "a",
        "task": "Work",
        "timestamp": "2026-01-01T00:00:00Z",
        "outcome": "success",
        "events": [],
    }
    for number, (kind, time, leads_to) in enumerate(events, 1):
        event = {
            "id": f"e{number:03}",
            "type": kind,
            "timestamp": f"2026-01-01T{time}Z",
            "content": kind,
            "leads_to": leads_to,
        }
        episode["events"].append(event)
    return repo.write(f"{FOLDER}/episode-a.json", json.dumps(episode | fields))


def test_tidy_turns_a_backwards_link_round_and_stamps_it(repo):
    file = write_episode(
        repo,
        ("test", "10:00:00", ["e002"]),
        ("commit", "09:00:00", []),
        ("milestone", "00:00:00", []),
    )
    assert repo.findings() == [("episode-links", f"{FOLDER}/episode-a.json", None)]
    repo.run("tidy")
    repo.run("accept", *(proposal.id for proposal in repo.memory.inbox()), "--yes")
    episode = json.loads(file.read_text())
    # Midnight is only a day, so it says nothing about the order against a commit.
    assert [event["leads_to"] for event in episode["events"]] == [[], ["e001"], ["e001"]]
    assert episode["causal_order_version"] == 2
    assert repo.findings() == []


@pytest.mark.parametrize(
    "events, fields, words",
    [
        ([("test", "10:00:00", ["e009"])], {}, "e009"),
        ([("nap", "10:00:00", [])], {}, "e001 has a type"),
        ([("test", "soon", [])], {}, "no timestamp"),
        ([], {"outcome": "fine"}, "outcome"),
        ([], {"task": None}, "`task`"),
        ([], {"events": "none"}, "not a list"),
    ],
)
def test_an_episode_off_the_schema_is_reported_and_still_readable(repo, events, fields, words):
    write_episode(repo, *events, **fields)
    (finding,) = repo.memory.check()
    assert finding.code == "invalid-episode"
    assert words in finding.message
    assert repo.json("show", "episode-a")["record"]["type"] == "episode"


def test_real_episodes_are_repaired_without_losing_anything_else(repo, real):
    def without_links(data):
        episode = json.loads(data)
        for event in episode.get("events", ()):
            event.pop("caused_by", None)
            event.pop("leads_to", None)
        return episode | {"causal_order_version": 2}

    real("episodes")
    before = repo.files()
    assert {code for code, _, _ in repo.findings()} == {"invalid-episode", "episode-links"}
    repo.run("tidy")
    repo.run("accept", *(proposal.id for proposal in repo.memory.inbox()), "--yes")
    changed = {path: data for path, data in repo.files().items() if data != before[path]}
    assert changed
    for path, data in changed.items():
        assert without_links(data) == without_links(before[path])
    assert not changed.keys() & {path for _, path, _ in repo.findings()}
