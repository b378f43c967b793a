"""Notes are titled, typed and described as the tools that made them show them."""

import json


def test_a_vault_s_note_is_not_titled_by_a_section(repo):
    repo.write("notes/Ada Lovelace.md", '---\ntype: ["[[People]]", "[[X]]"]\n---\n## Books\n')
    repo.write("notes/setup.md", "## Install\n\nRun it.\n\n## Upgrade\n")
    repo.write("notes/ci.md", "## Caching in CI\n\n_Last updated: 2026-01-02._\n\nBy lock file.\n")
    repo.write("notes/Plan.md", "# The year ahead\n\n# Risks\n")
    repo.run("shelf", "add", "notes")
    titles = [repo.memory.get(record_id).title for record_id in sorted(repo.ids())]
    assert titles == ["Ada Lovelace", "The year ahead", "Caching in CI", "Setup"]
    assert repo.memory.get("notes:Ada Lovelace").type == "person"
    assert repo.memory.get("notes:ci").description == "By lock file."


def test_an_auto_memory_is_not_titled_by_a_section(repo):
    repo.write(".claude/memory/MEMORY.md", "")
    repo.write(".claude/memory/a.md", "---\nname: dev-setup\n---\n## Flags\nA.\n## Phones\nB.\n")
    assert repo.memory.get("auto:a").title == "Dev setup"


def test_an_embedded_file_may_move_between_folders(repo):
    repo.write("Books.base", "views: [table]\n")
    repo.write("notes/a.md", "![[Books.base]]\n")
    repo.commit()
    repo.git("mv", "Books.base", "notes/Books.base")
    repo.commit()
    repo.run("shelf", "add", "notes")
    assert repo.findings() == []


def test_an_observation_may_be_an_object(repo):
    observation = {"text": "Runs on port 80", "timestamp": "2026-01-02T03:04:05Z", "version": "1"}
    entity = {"name": "Proxy", "entityType": "service", "observations": [observation]}
    repo.write("memory.jsonl", json.dumps(entity))
    assert repo.memory.get("graph:Proxy").body == "- Runs on port 80"
