"""Which command lines run what a `forbid_command` names."""

import pytest

from teamlore.constraints import commands
from teamlore.constraints.constraint import Constraint
from teamlore.hosts import shell


def runs(text, line):
    return any(commands.matches(text, call) for call in shell.effects(line, "/project").programs)


@pytest.mark.parametrize(
    "line",
    [
        "npm install",
        "npm install left-pad --save",
        "cd web && npm install",
        "ls; npm install",
        "FOO=1 npm install",
        "PM=npm; $PM install",
        "sudo -u me npm install",
        "env CI=1 timeout 60 npm install 2>&1 | tail",
        "yes | npm install",
        "bash -lc 'cd web && npm install'",
        'echo "$(npm install)"',
        "echo a b | xargs npm install",
        "/usr/local/bin/npm install",
        "npm.exe install",
        "npm.cmd install",
        "npm --silent install",
        "npm --prefix web install",
        "if ! npm install; then exit 1; fi",
        "for d in a b; do (cd $d && npm install); done",
        "sh <<EOF\nnpm install\nEOF",
    ],
)
def test_a_command_is_found_wherever_it_runs(line):
    assert runs("npm install", line)


@pytest.mark.parametrize(
    "line",
    [
        "pnpm install",
        "npm run install",
        "npm --silent run install",
        "npm install-test",
        "npm view install",
        "git commit -m 'Stop using npm install'",
        "git commit -m \"$(cat <<'EOF'\nnpm install is gone\nEOF\n)\"",
        "echo npm install",
        "grep -rn 'npm install' .",
        "cat > README <<'EOF'\nnpm install\n`npm install`\nEOF",
        "ls # npm install",
        "command -v npm install",
        'teamlore propose "Use pnpm" --forbid-command "npm install"',
    ],
)
def test_a_mention_or_another_command_is_not(line):
    assert not runs("npm install", line)


@pytest.mark.parametrize(
    ("text", "found", "passed"),
    [
        ("git push --force", "git -C x push origin main --force", "git push --force-with-lease"),
        ("git push", "git --no-pager push", "git --no-pager stash push"),
        ("git commit --no-verify", "git commit -m x --no-verify", "git commit -m --no-verify"),
        ("git commit -n", "git commit -anm x", "git commit -am -n"),
        ("git add .", "git add ./", "git add ./src"),
        ("rm -rf", "rm -f -r build", "rm -r -- -f"),
        ("go test -v", "go test ./... -v", "go test -vet off"),
        ("pip install", "python3 -m pip install x", "uv pip install x"),
        ("pip install", "poetry run pip3 install x", "pipx install x"),
        ("python -m pip", "python3 -m pip list", "python -m pytest"),
        ("python", "python x.py", "python3 x.py"),
        ("pytest", "python -m pytest -q", "uv run pytest -q"),
        ("pytest", "uv run ruff && pytest", "uv run python -m pytest"),
        ("sudo", "ls | sudo tee x", "echo sudo"),
        ("npx", "npx jest", "pnpm dlx jest"),
        ("kubectl delete --context prod", "kubectl --context=prod delete x", "kubectl delete prod"),
        ("./deploy.sh prod", "bash scripts/deploy.sh prod", "cat deploy.sh prod"),
    ],
)
def test_options_and_wrappers(text, found, passed):
    assert runs(text, found)
    assert not runs(text, passed)


@pytest.mark.parametrize(
    ("paths", "inside", "outside"),
    [
        (["apps/web/**"], ["", "apps", "apps/web", "apps/web/src"], ["apps/api", "docs", None]),
        (["web/"], ["", "web/src"], ["api"]),
        (["{web,app}/package.json"], ["", "app"], ["api", "web/src"]),
        (["!legacy/**"], ["", "web", None], ["legacy", "legacy/old"]),
    ],
)
def test_paths_name_the_folders_in_which_a_command_is_forbidden(paths, inside, outside):
    constraint = Constraint("forbid_command", "npm install", paths=paths)
    folders = [*inside, *outside]
    assert [folder for folder in folders if commands.applies_in(constraint, folder)] == inside
