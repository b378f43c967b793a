"""The real clients with a person in front of them."""

import pytest
from real_hosts import project
from real_hosts.clients import Claude, Codex, Copilot, Gemini
from real_hosts.project import DECISION, STOP_REQUEST


def end_turn(client, answer):
    """Give the model's last answer, and wait until Claude Code shows that the turn is over."""
    client.answer(text=answer)
    client.terminal.wait_for(f"{answer} .* · done")


def choose_save(terminal):
    """Fill in the form. A key is pressed only when the screen shows the effect of the last one."""
    terminal.press("Right")
    terminal.wait_for("❯ ◯ save")
    terminal.press("Space")
    terminal.wait_for("▸ save")
    terminal.press("Enter")
    terminal.wait_for("❯ Accept")
    terminal.press("Enter")


def approved_titles(repo):
    return [record.title for record in repo.memory.records() if record.review == "approved"]


def test_a_person_in_claude_code_is_asked_saves_in_the_form_and_types_a_decision(repo, connect):
    repo.add("Builds are nightly")
    client = connect(Claude)
    terminal = client.open_terminal(DECISION)

    client.answer(text="Tuesdays it is.")
    client.receive()
    assert client.request.text.count(STOP_REQUEST) == 1
    terminal.wait_for(STOP_REQUEST)
    assert f"Stop hook says: {STOP_REQUEST}" in terminal.screen()

    client.idle_until("mcp__teamlore__propose")
    proposal = {"title": "Releases go out on Tuesdays", "body": "Support is thin on Fridays."}
    client.answer(tool="mcp__teamlore__propose", arguments=proposal)
    terminal.wait_for("requests your input .* Accept Decline")
    form = terminal.screen().partition("requests your input")[2]
    assert proposal["title"] in form
    assert proposal["body"] in form
    assert "more lines" not in form
    assert approved_titles(repo) == ["Builds are nightly"]
    choose_save(terminal)
    client.receive()
    assert proposal["title"] in approved_titles(repo)
    end_turn(client, "It is saved.")

    terminal.enter("##decision: The job queue lives in Postgres")
    client.receive()
    end_turn(client, "Postgres it is.")
    assert "The job queue lives in Postgres" in approved_titles(repo)
    assert repo.memory.inbox() == []
    assert "problem" not in terminal.screen()


def test_a_sub_agents_report_in_claude_code_is_not_taken_for_the_persons_words(repo, connect):
    project.create(repo)
    client = connect(Claude)
    terminal = client.open_terminal("Look around.")
    with client.sub_agent(project.TASK, project.REPORT):
        # Once the turn has ended, the report comes as a prompt of its own.
        terminal.wait_for("Waiting for the report")
    assert project.REPORT in client.request.text
    assert project.PAYROLL_NOTE not in client.request.text
    end_turn(client, "Nothing is wrong.")
    assert STOP_REQUEST not in terminal.screen()
    assert repo.memory.inbox() == []


@pytest.mark.parametrize("host", [Codex, Gemini, Copilot])
def test_other_hosts_ask_for_a_proposal_when_a_person_is_there(repo, connect, host):
    repo.add("Builds are nightly")
    client = connect(host)
    client.open_terminal(DECISION)
    client.answer(text="Tuesdays it is.")
    client.receive()
    assert client.request.text.count(STOP_REQUEST) == 1
