import subprocess

SCRIPT = """
eval "$(_TEAMLORE_COMPLETE=bash_source teamlore)"
COMP_WORDS=(teamlore "$@"); COMP_CWORD=$#
_teamlore_completion teamlore
printf '%s\\n' "${COMPREPLY[@]}"
"""


def offered(repo, *words):
    """Return what bash offers when Tab is pressed after the last word."""
    done = subprocess.run(
        ["bash", "-c", SCRIPT, "bash", *words], cwd=repo.root, capture_output=True, text=True
    )
    assert done.stderr == ""
    return done.stdout.split()


def test_bash_completes_commands_flags_and_names(repo):
    repo.record("fact/otters", "Otters")
    repo.record("fact/$(false)", "A name that a shell would run")
    proposal = repo.memory.propose("Use uv").proposal
    assert offered(repo, "re") == ["report", "retire", "review", "reject", "read", "reflect"]
    assert offered(repo, "shelf", "sy") == ["sync"]
    assert offered(repo, "check", "--st") == ["--strict"]
    assert offered(repo, "show", "fa") == ["fact/otters"]
    assert offered(repo, "show", "ott") == ["fact/otters"]
    assert offered(repo, "add", "T", "--type", "de") == ["decision"]
    assert offered(repo, "accept", "") == [proposal]
    assert offered(repo, "propose", "T", "--shelf", "pe") == ["personal"]
    assert offered(repo, "tidy", "--code", "dead") == ["dead-path"]
    repo.write(".teamlore.toml", "broken")
    assert offered(repo, "show", "") == []
