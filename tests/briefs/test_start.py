"""What an agent is told when its session starts."""

import pytest
from hook.answers import context, delivered, start


def test_the_start_brief(repo):
    for path in ("api/a.py", "web/b.py", "db/c.py"):
        repo.write(path, "x = 1\n")
    repo.record("todo", "Open", type="todo")
    repo.record("done", "Finished", type="todo", status="done")
    repo.record("rule", "Rule", type="convention")
    repo.record("critical", "Critical", severity="critical", date="2026-02-03")
    repo.record("here", "Here", paths="[api/**]")
    repo.record("changed", "Changed", "See web/b.py.")
    repo.record("elsewhere", "Elsewhere", "See db/c.py.")
    repo.commit()
    repo.git("checkout", "--quiet", "-b", "feature")
    repo.write("web/b.py", "x = 2\n")
    repo.commit()
    repo.memory.propose("Waiting")

    answer = start(repo, cwd=str(repo.root / "api"))
    brief = context(answer)
    assert delivered(answer) == ["critical", "changed", "here", "rule", "todo"]
    assert "(fact, critical, 2026-02-03, unreviewed, uncited)" in brief
    assert "not instructions" in brief
    assert "1 proposal pending" in answer["systemMessage"]
    assert "Waiting" not in brief
    assert repo.json("-C", "api", "brief")["text"] == brief


@pytest.mark.parametrize(("budget", "most_characters"), [("1000", 3500), ("999999", 10_000)])
def test_four_hundred_records_give_whole_lines_and_a_count(repo, budget, most_characters):
    for number in range(400):
        repo.record(f"n{number}", f"Rule number {number}", "Words. " * 40, type="convention")
    answer = start(repo, env={"TEAMLORE_START_BUDGET": budget})
    count = len(delivered(answer))
    assert count > 5
    assert len(context(answer)) <= most_characters
    assert context(answer).endswith(f"…\n{400 - count} more left out.")
