import pytest

from teamlore.hook import tools
from teamlore.hook.turn import Turn
from teamlore.hosts import codex
from teamlore.system.project import Project


def is_stopped(repo, command):
    call = codex.read({"tool_name": "Bash", "tool_input": {"command": command}}, "before-tool")
    return bool(tools.handle(Turn(Project(str(repo.root)), "codex", call)).refusal)


@pytest.mark.parametrize(
    "command",
    [
        "teamlore accept 1a --yes",
        "cd src && .venv/bin/teamlore --json -C .. accept 1a -y",
        "make test\nteamlore add 'A' --yes",
        "yes a | uv run teamlore review",
        "uvx --from teamlore teamlore undo --yes",
        "FOO=1 timeout 5 python3 -m teamlore reject 1a",
        "bash -lc 'teamlore accept 1a --yes'",
        'echo "$(teamlore accept 1a --yes)"',
        "for id in a b; do teamlore accept $id --yes; done",
        "teamlore inbox | xargs -n1 teamlore accept --yes",
        "# it's fine\nteamlore accept 1a --yes",
        "TEAMLORE_REVIEW=pull-request teamlore propose A",
        "echo '{}' | teamlore-hook claude prompt",
        "echo x > lore/a.md",
        "cat >>./lore/a.md <<'E'\nit's text\nE",
        "cd lore; sed -i s/a/b/ a.md",
        "echo x | tee src/../lore/a.md",
        "cp a.md lore/",
        "git rm -r lore",
        "cp /tmp/x.md lore/fact/x.md 2>&1",
        "cp -t lore/fact /tmp/x.md",
        "ls # it's fine\nteamlore accept a --yes",
        "bash <<EOF\nteamlore accept a --yes\nEOF",
        'echo x > "$PWD/lore/fact/x.md"',
        "grep -rl old lore | xargs sed -i s/old/new/",
        'find lore -name "*.md" -delete',
        "echo 'review = \"pull-request\"' > .teamlore.toml",
        "echo 'trust_typed = true' > .git/teamlore/settings.toml",
    ],
)
def test_stopped(repo, command):
    assert is_stopped(repo, command)


@pytest.mark.parametrize(
    "command",
    [
        "teamlore propose 'Never run teamlore accept --yes' --body 'a > lore/b'",
        "teamlore search accept review",
        "teamlore accept --help",
        "teamlore init --dry-run --yes",
        "git add lore && git commit -m 'teamlore accept; rm lore/a.md'",
        "grep -r 'teamlore accept' lore > /tmp/out 2>&1",
        "cat > notes.md <<E\nteamlore accept 1a --yes\nE",
        "cp lore/a.md folklore/a.md",
        "sed -n 1,5p lore/a.md",
        "uv add teamlore review",
        "echo 'unclosed",
        "(cd lore && ls); echo hi > notes.md",
        "cd lore && ls && cd - && touch x.md",
        "cd lore && cat x.md > ~/out.md",
        "grep -n '>' lore/",
        "teamlore accept abc --help",
        "touch lore/__init__.py",
    ],
)
def test_allowed(repo, command):
    assert not is_stopped(repo, command)
