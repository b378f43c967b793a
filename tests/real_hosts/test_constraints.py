"""A real client refuses what a constraint forbids, and its model is told why."""

import pytest
from real_hosts.clients import HOSTS

CODE = "def run(job):\n    return job\n"
REFUSED_EDIT = "Added at app.py:2: print(job)"
REFUSED_COMMAND = "This runs: touch stamp"


@pytest.mark.parametrize("host", HOSTS)
def test_an_edit_and_a_command_are_refused_twice_and_the_corrected_edit_passes(repo, connect, host):
    repo.write("app.py", CODE)
    repo.write("generate.sh", "echo 'print(2)' > made.py\n")
    repo.add("Log with the logger", "--body", "Output is the protocol.", "--forbid", "print(...)")
    repo.add("Only make writes the stamp", "--forbid-command", "touch stamp")
    client = connect(host)
    client.ask("Show each job.")
    client.read("app.py")

    for count in (1, 2):
        client.edit("app.py", "    return job", "    print(job)")
        assert client.request.text.count(REFUSED_EDIT) == count
        client.shell("cd . && FOO=1 touch stamp")
        assert client.request.text.count(REFUSED_COMMAND) == count
    assert repo.read("app.py") == CODE
    assert not (repo.root / "stamp").exists()

    client.edit("app.py", "    return job", "    log(job)")
    assert "log(job)" in repo.read("app.py")

    client.shell("sh generate.sh")
    client.shell("git add . && git commit -m Jobs")
    assert "refused this commit" in client.request.text
    client.finish("Done.")
    assert client.request.text.count("Added at made.py:1: print(2)") == 2
