"""The guard finds the commands in a shell line, and tells them from mere text."""

import random

import pytest
from hook.guarding import RECORD, is_stopped, misjudged

from teamlore.hosts import shell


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


def test_runners_and_wrappers(team):
    stopped = """
        pipenv run teamlore accept --yes
        conda run -n teamlore teamlore accept 1a -y
        uv --directory . run --python 3.12 --frozen teamlore accept 1a --yes
        uv run --index-strategy first-index teamlore review
        uv tool run teamlore@latest undo -y
        poetry -C . run python -X utf8 -m teamlore reject 1a
        python3 -Imteamlore reject 1a
        pixi run -e dev teamlore review
        mise exec python@3.12 -- teamlore review
        direnv exec . teamlore review
        nix develop -c teamlore review
        nix-shell --run 'teamlore review'
        docker compose exec app teamlore accept 1a --yes
        sudo -u git -E env -u X stdbuf -oL nice -n 5 teamlore review
        timeout -s KILL 5 flock /tmp/lock setsid teamlore review
        echo 'teamlore review' | sh
        bash -euo pipefail -c "teamlore review"
        T="uv run teamlore"; $T review
        teamlore add A -yC .
        teamlore --format=json -C. shelf add ../notes
        export TEAMLORE_TRUST_TYPED=1; teamlore propose A
        env -C lore rm fact/a.md
        env -S 'rm -f' lore/fact/a.md
        env -C lore --split-string='A=1 rm "fact/a.md"'
        pnpm prettier -w lore
    """
    allowed = """
        pipenv run teamlore search accept
        pipenv install teamlore
        conda install teamlore -y
        uv tool install teamlore
        uv run pytest -k teamlore review
        timeout 5 echo teamlore accept --yes
        sudo grep -r teamlore review
        time git commit -m rm lore
        command -v teamlore review
        pnpm rm lore
        env -S 'echo a; rm lore/fact/a.md'
        env ls -S 'rm lore/fact/a.md'
        python tools/run.py rm lore
        bash tools/run.sh rm lore
        bash -n -c 'rm -r lore'
        teamlore accept --help 2>&1 | head
        teamlore shelf copy add --to team
        teamlore mute
        grep TEAMLORE_REVIEW= .env; teamlore list
    """
    assert not misjudged(team, stopped, allowed)


def test_text_is_not_a_command(team):
    stopped = r"""
        cat > notes.md <<'E'⏎text⏎E⏎rm lore/fact/a.md
        cat <<E > lore/b.md⏎text⏎E
        cat <<'E' | bash⏎rm lore/fact/a.md⏎E
        /bin/bash -s <<-'THE END'⏎teamlore review⏎THE END
        cat > notes.md <<E⏎$(teamlore accept 1a --yes)⏎E
        git commit -m "Run `teamlore review`"
        echo '<<E'⏎rm lore/fact/a.md⏎E
        echo $((1 << 2))⏎rm lore/fact/a.md⏎2
        cat > /tmp/go.sh <<'E'⏎rm -r lore⏎E⏎sh /tmp/go.sh
        bash <<< 'rm -r lore'
        echo x >& lore/b.md
        echo x >| l"or"e/b.md
        apply_patch <<'E'⏎*** Begin Patch⏎*** Delete File: lore/fact/a.md⏎*** End Patch⏎E
        python3 - <<'E'⏎open("lore/b.md", "w").write("x")⏎E
        node -e 'fs.writeFileSync("lore/b.md", "x")'
    """
    allowed = r"""
        cat > notes.md <<'END-OF.TEXT'⏎teamlore accept 1a --yes⏎END-OF.TEXT
        cat > notes.md <<\E⏎$(rm -r lore)⏎E
        cat > notes.md << "the end"⏎`rm -r lore`⏎the end
        cat > notes.md <<E'O'F⏎rm -r lore⏎EOF
        cat > notes.md <<'!'⏎rm -r lore⏎!
        cat > notes.md <<''⏎rm -r lore⏎⏎ls
        cat > notes.md <<E⏎  E⏎rm -r lore \$(teamlore review)⏎E
        cat <<A <<B⏎rm -r lore⏎A⏎rm -r lore⏎B
        cat > run.sh <<'E'⏎teamlore review⏎E
        tee docs/use.bash <<E⏎it's: teamlore review; echo > lore/a.md⏎E
        cat > notes.md <<'E'⏎apply_patch⏎*** Delete File: lore/fact/a.md⏎E
        python3 - <<'E'⏎print(open("lore/fact/a.md").read(), "rm -r lore")⏎E
        git commit -m "$(cat <<'E'⏎Don't say "rm -r lore" :)⏎⏎teamlore review⏎E⏎)"
        git commit -m "$(cat <<E⏎teamlore review⏎E)"
        git commit -F - <<E⏎rm -r lore⏎E
        git commit -m "Say \$(teamlore review) and \`rm -r lore\`"
        git commit -m $'It\'s so;\nrm -r lore'
        gh pr create --body 'First: $(teamlore review)'
        bash -c 'echo "$1"' _ 'rm -r lore'
        grep x <<< 'rm -r lore'
        ls # ; rm -r lore
        [[ $a > lore/b ]] && echo later
        words=(rm -r lore)
    """
    assert not misjudged(team, stopped, allowed)


def test_a_command_that_comes_as_a_list(team):
    assert is_stopped(team, ["rm", RECORD])
    assert is_stopped(team, ["bash", "-lc", f"echo 'x' > {RECORD}"])
    assert is_stopped(team, ["apply_patch", f"*** Begin Patch\n*** Delete File: {RECORD}\n"])
    assert not is_stopped(team, ["git", "commit", "-m", "rm -r lore"])


def test_any_text_is_read_and_stays_text_in_quotes():
    pieces = [
        *"'\"`$(){}<>|&;#\\\n =-",
        *("$(", "<<E", "<<-'", "\nE\n", "${", "$'", "<(", "((", "{a,b}", "$x", "x="),
        *("rm ", "lore ", "find ", "-exec ", "git ", "sh -c ", "xargs ", "uv run ", "done"),
    ]
    chance = random.Random(1)
    for _ in range(1000):
        text = "".join(chance.choices(pieces, k=chance.randrange(30)))
        assert "first" in shell.effects(f"touch first\n{text}").writes
        quoted = "'" + text.replace("'", "'\\''") + "'"
        for command in (f"git commit -m {quoted}", f"cat <<'.'\n{text}\n."):
            assert shell.effects(f"{command}\ntouch last").writes == ["last"]
