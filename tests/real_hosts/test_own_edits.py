"""An unattended run of a real client is told of the records that it has put in doubt."""

from pathlib import Path

from real_hosts.clients.copilot import Copilot
from real_hosts.waiting import wait_until

REQUEST = "Your edits have put these records"


def has_written_its_system_prompt():
    transcripts = Path.home().glob(".copilot/session-state/*/events.jsonl")
    return any("system.message" in transcript.read_text() for transcript in transcripts)


def test_copilot_is_told_after_an_edit_and_before_the_commit_of_a_script_s_work(repo, connect):
    repo.write("send.py", "def send(row):\n    return post(row, timeout=30)\n")
    repo.write("retry.py", "def retry(job):\n    return run(job, attempts=4)\n")
    repo.add("Uploads time out after 30 seconds", "--cite", "send.py#send")
    repo.add("Jobs get 4 attempts", "--cite", "retry.py#retry")
    client = connect(Copilot)
    client.ask("Make it fail sooner.")
    # Copilot writes its transcript a moment late, and the scripted model is quicker than any other.
    wait_until(has_written_its_system_prompt, client.describe)
    client.edit("send.py", "30", "5")
    assert client.request.text.count(REQUEST) == 1

    client.shell("sed -i s/=4/=2/ *.py")
    client.shell("git commit -am Sooner")
    assert "held this commit back once" in client.request.text
    assert client.request.text.count(REQUEST) == 2
    assert client.finish("Done.") == "Done."
