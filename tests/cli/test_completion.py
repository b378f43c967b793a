import subprocess

import pytest

PRESS_TAB = """
COMP_WORDS=(teamlore "$@"); COMP_CWORD=$#
_teamlore_completion teamlore
printf '%s\\n' "${COMPREPLY[@]}"
"""


def bash(repo, script, *arguments):
    command = ["bash", "-c", script, "bash", *arguments]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout


@pytest.fixture
def offered(repo):
    """Return a function that gives what bash offers when Tab is pressed after these words."""
    setup = bash(repo, "_TEAMLORE_COMPLETE=bash_source teamlore")

    def press_tab(*words):
        return bash(repo, setup + PRESS_TAB, *words).split()

    return press_tab


@pytest.mark.posix("It runs bash")
def test_bash_completes_commands_flags_and_names(repo, offered):
    repo.record("fact/otters", "Otters")
    repo.record("fact/$(false)", "A name that a shell would run")
    proposal = repo.memory.propose("Use uv").proposal
    assert offered("re") == ["report", "retire", "review", "reject", "read", "reflect"]
    assert offered("shelf", "sy") == ["sync"]
    assert offered("check", "--st") == ["--strict"]
    assert offered("show", "fa") == ["fact/otters"]
    assert offered("show", "ott") == ["fact/otters"]
    assert offered("add", "T", "--type", "de") == ["decision"]
    assert offered("accept", "") == [proposal]
    assert offered("propose", "T", "--shelf", "pe") == ["personal"]
    assert offered("tidy", "--code", "dead") == ["dead-path"]
    repo.write(".teamlore.toml", "broken")
    assert offered("show", "") == []
