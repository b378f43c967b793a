import os
import random
import shutil

import pytest

from teamlore.hook import tools
from teamlore.hook.turn import Turn
from teamlore.hosts import codex, shell
from teamlore.system import git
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


RECORD = "lore/fact/a.md"
PATCH = "--- a/{0}\n+++ b/{0}\n@@ -1 +1 @@\n-old\n+new\n"


@pytest.fixture
def team(repo, tmp_path):
    """A committed record, and patches, copies and archives with and without one."""
    repo.record("fact/a", "Retry webhooks", "Use the worker queue.")
    repo.write("src/app.py", "old_name = 1\n")
    repo.write("docs/guide.md", "A guide.\n")
    repo.commit()
    for name, path in (("records", RECORD), ("code", "src/app.py")):
        (tmp_path / f"{name}.diff").write_text(PATCH.format(path))
        (tmp_path / name / path).parent.mkdir(parents=True)
        (tmp_path / name / path).write_text("new\n")
        for form in ("gztar", "zip"):
            shutil.make_archive(tmp_path / name, form, tmp_path / name)
    repo.ids()
    return repo


def lines(text):
    """Return one command a line. `⏎` stands for a line break inside one."""
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]


def misjudged(repo, stopped="", allowed=""):
    missed = [command for command in lines(stopped) if not is_stopped(repo, command)]
    refused = [command for command in lines(allowed) if is_stopped(repo, command)]
    return {"missed": missed, "refused": refused} if missed or refused else None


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


def test_programs_that_write(team):
    stopped = """
        sed -Ei.bak s/a/b/ lore/fact/a.md
        sed -i '' -e s/a/b/ lore/fact/a.md
        perl -0777 -Mstrict -pi -e s/a/b/ lore/fact/a.md
        ruby -pi -e 'gsub(/a/, "b")' lore/fact/a.md
        awk -i inplace '{print}' lore/fact/a.md
        yq --front-matter=process -i .a=1 lore/fact/a.md
        sd old new lore/fact/a.md
        vim -es -c wq lore/fact/a.md
        printf '1d\\nw' | ed -s lore/fact/a.md
        sort lore/fact/a.md | sponge lore/fact/a.md
        sort -uo lore/fact/a.md lore/fact/a.md
        uniq notes.md lore/b.md
        dd if=/dev/null of=lore/fact/a.md
        curl -fsSLo lore/b.md https://example.invalid/b
        curl -O --output-dir lore https://example.invalid/b.md
        wget -qP lore https://example.invalid/b.md
        pandoc a.docx -o lore/b.md
        exporter --output=lore/b.md
        npx prettier --write 'lore/**/*.{md,json}'
        npx -y markdownlint-cli --fix lore
        mdformat lore/fact/a.md
        deno fmt lore/fact/a.md
        gzip lore/fact/a.md
        shred -u lore/fact/a.md
        install -m 644 a.md lore/b.md
        cp -vt lore/fact a.md
        cp a.md lore/b.md --verbose
        mv --target-directory=lore a.md
        cp ../.teamlore.toml .
        rsync -av --exclude x /tmp/notes/ lore/
        rsync -a --remove-source-files lore/ /tmp/notes/
        scp host:a.md lore/
        tar xzf notes.tgz -C lore
        unzip -od lore notes.zip
        patch lore/fact/a.md fix.diff
        patch -d lore -p1 < fix.diff
    """
    allowed = """
        perl -Mstrict -ne 'print if /x/' lore/fact/a.md
        perl -Ilib -MList::Util -lane print lore/fact/a.md
        perl tools/count.pl -i lore/fact/a.md
        ruby -rtime -ne print lore/fact/a.md
        sed --quiet -es/i/j/p lore/fact/a.md
        sed -i lore/d notes.md
        awk -v i=1 '$1 > 2' lore/fact/a.md
        grep -i -o x lore/fact/a.md
        yq .title lore/fact/a.md
        vim -R lore/fact/a.md
        touch -r lore/fact/a.md stamp
        sort -o sorted.md lore/fact/a.md
        dd if=lore/fact/a.md of=/tmp/a.md
        curl -T lore/fact/a.md -o /dev/null https://example.invalid/
        prettier --check lore
        mdformat --check lore
        gzip -c lore/fact/a.md > a.gz
        cp -t /tmp lore/fact/a.md
        cp -r lore /tmp/backup
        cp module.py lore/
        rsync -a lore/ /tmp/notes/
        rsync -avn /tmp/notes/ lore/
        rsync -a docs/ host:lore/
        tar czf /tmp/notes.tgz -C lore .
        tar -xOf notes.tar lore/fact/a.md
        zip -r notes.zip lore
        patch --dry-run lore/fact/a.md fix.diff
        rm -f lore/*.pyc lore/.DS_Store
        cd lore && cat fact/a.md > "$TMPDIR/a.md" 2> "$(mktemp)"
    """
    assert not misjudged(team, stopped, allowed)


def test_scripts_on_the_command_line(team):
    stopped = r"""
        python -c "p='lore/x.md'; open(p,'w')"
        python - <<'E'⏎p = Path("lore/fact/a.md")  # It's old.⏎p.write_text(p.read_text())⏎E
        python -c "p='lore/x.md'; q=pathlib.Path(p); q.open('a'); p='notes.md'"
        python -c "p='lore/fact/a.md'; Path(p).unlink()"
        python -c "import pathlib; pathlib.Path('lore/x.md').write_text('x')"
        python -c "__import__('pathlib').Path('lore/x.md').write_text('x')"
        node -e 'const p = `lore/x.md`; require("fs").writeFileSync(p, "x")'
        node -e 'fs.rmSync("lore/fact/" + name)'
        awk '{print > "lore/x.md"}' notes.md
        awk -F, '$1 > 2 { printf "%s;", $2 >> ("lore/fact/" $1 ".md") }' notes.csv
        sed -n 'w lore/x.md' notes.md
        sed -e 1d -e '/a/,$ s|a|b|gw lore/x.md' notes.md
    """
    allowed = r"""
        python -c "p='lore/fact/a.md'; print(open(p).read(), open(p, 'rb'), Path(p).open('r'))"
        python -c "p='lore/fact/a.md'; out='copy.md'; open(out,'w').write(open(p).read())"
        python -c "p='lore/fact/a.md'; text=open(p).read(); p=sys.argv[1]; open(p,'w')"
        python -c "p='lore/fact/a.md'.replace('lore', 'docs'); open(p,'w')"
        python -c "p='lore'; p+='-notes.md'; open(p,'w')"
        python -c "p='lore/fact/a.md'⏎for p in outputs: open(p,'w')"
        python -c "p='lore/fact/a.md'⏎def save(text, p): open(p,'w')"
        python -c "p='lore/fact/a.md'  # open(p,'w')"
        python - <<'E'⏎open("t.py", "w").write("p='lore/x.md'; open(p,'w')")⏎E
        node -e 'const p = "lore/fact/a.md"; fs.writeFileSync("copy.md", fs.readFileSync(p))'
        awk '{print > "titles.md"}' lore/fact/a.md
        awk '$1 > "lore/a.md" {print "> " "lore/a.md"}' notes.md
        awk '{print > "lore" ".txt"}' notes.md
        sed -n 'w copy.md' lore/fact/a.md
        sed 's|old|new lore/x.md|; /w lore/d' notes.md
        sed '1a w lore/x.md' notes.md
    """
    assert not misjudged(team, stopped, allowed)


def test_formatters_and_replacers(team):
    whole_tree = "deno fmt\n npx dprint fmt"
    stopped = """
        deno fmt --line-width 100 lore
        dprint fmt '**/*.md' --excludes docs
        npx replace-in-file old new lore/fact/a.md
        replace-in-file /old/g new 'src/app.py,**/*.{md,txt}' --isRegex
    """
    allowed = """
        deno fmt --check
        deno fmt src
        deno fmt - < lore/fact/a.md
        deno fmt --ignore=build,lore
        deno test && deno lint --fix
        dprint check
        dprint fmt '**/*.ts'
        dprint fmt --excludes docs lore
        dprint fmt --stdin lore/fact/a.md
        replace-in-file old new lore/fact/a.md --dry
        replace-in-file lore/fact/a.md lore/fact/b.md docs/guide.md
        replace-in-file old new '**/*.md' --ignore='lore/**'
    """
    assert not misjudged(team, whole_tree + stopped, allowed)

    team.write("deno.json", '{"lint": {"exclude": ["lore"]}}')
    team.write("dprint.json", '{"excludes": ["build"], "plugins": ["markdown.wasm"]}')
    assert not misjudged(team, stopped=whole_tree)
    team.write("deno.json", '{"fmt": {"exclude": ["lore/"]}}')
    team.write("dprint.json", '{"excludes": ["lore"], "plugins": ["markdown.wasm"]}')
    assert not misjudged(team, allowed=whole_tree)
    team.write("deno.json", '{"fmt": {"include": ["src/"]}}')
    team.write("dprint.json", '{"plugins": ["typescript.wasm"]}')
    assert not misjudged(team, allowed=whole_tree)


def test_teamlore_s_own_list_of_records(team):
    stopped = """
        teamlore list --json | jq -r '.records[].path' | xargs rm
        rm $(uv run teamlore --json search queue | jq -r '.hits[] | .path')
        teamlore list --json | jq -r '.records[] | "lore/" + .id + ".md"' | xargs rm
    """
    allowed = """
        teamlore list --json | jq -r '.records[].path' | xargs wc -l
        teamlore list --json | jq -r '.records[].path' | xargs -I{} cp {} /tmp/
        teamlore list --json | jq -r '.records[].citations[].path' | xargs sed -i s/a/b/
        teamlore list --json | jq -r '.records[].id' | xargs -n1 teamlore retire
        teamlore list --shelf serena --json | jq -r '.records[].path' | xargs rm
        cat build.json | jq -r '.[].path' | xargs rm
    """
    assert not misjudged(team, stopped, allowed)


def test_lists_of_files(team):
    stopped = r"""
        find lore -name '*.md' -exec sed -i s/a/b/ {} +
        find lore -type f -exec sh -c 'echo >> "$1"' _ {} \;
        find lore -exec grep -q x {} \; -exec mv {} /tmp \;
        find . -name '*.md' -exec perl -pi -e s/a/b/ {} +
        find . \( -name '*.txt' -o -name 'a.*' \) -delete
        find . -type d -name fact -exec rm -rf {} +
        find . -name '*.md' -print0 | sort -z | xargs -0 -n 1 rm
        find lore -name '*.md' | while read -r f; do rm "$f"; done
        while read f; do rm "$f"; done < <(find lore -type f)
        for f in lore/*/*.md; do echo >> "$f"; done
        for d in src lore; do rm -r "$d/fact"; done
        files=$(grep -rl queue .); sed -i s/a/b/ $files
        files=(notes.md lore/fact/a.md); rm "${files[@]}"
        grep -rl 'nothing\|worker' . | xargs -I% sed -i s/a/b/ %
        rg -l worker | xargs sd worker other
        git grep -l worker | xargs sed -i s/a/b/
        git ls-files '*.md' | xargs prettier --write
        fd -e md -x sed -i s/a/b/
        sed -i s/a/b/ **/*.md
        rm {src,lore}/fact/a.md
        rm l*/*/a.md
        rm "$(git rev-parse --show-toplevel)/lore/fact/a.md"
        cd src && rm "$CLAUDE_PROJECT_DIR/lore/fact/a.md"
        pushd lore && rm fact/a.md
    """
    allowed = r"""
        find lore -exec grep -i rm {} +
        find lore -name '*.md' -exec sed -n 1p {} \; -exec cp {} /tmp/ \;
        find lore -type f -exec sh -c 'wc -l "$1" >> /tmp/counts' _ {} \;
        find lore -name rm -o -name -delete
        find lore -name '*.orig' -delete
        find lore -name '*.md' | xargs grep -il x | xargs -I{} cp {} /tmp
        find . -name '*.pyc' -delete
        find . -type d -name __pycache__ -exec rm -rf {} +
        find . -type d -empty -delete
        find . -maxdepth 1 -name '*.md' -delete
        find . -name '*.md' -not -path './lore/*' -exec sed -i s/a/b/ {} +
        find . -path ./lore -prune -o -name '*.md' -print | xargs sed -i s/a/b/
        find . -name '*.tmp' | while read f; do rm -rf "./$f"; done
        for f in lore/*/*.md; do head -1 "$f" >> /tmp/titles; done
        grep -rl old_name . | xargs sed -i s/old_name/new_name/
        grep -rl worker . --exclude-dir=lore | xargs sed -i s/a/b/
        grep -rl worker --include='*.py' | xargs sed -i s/a/b/
        git ls-files | grep '\.py$' | xargs sed -i s/a/b/
        git ls-files '*.md' ':!lore' | xargs sed -i s/a/b/
        git ls-files | xargs eslint --fix
        ls | grep build | xargs rm -rf
        cat lore/fact/a.md | xargs rm
        sed -i s/a/b/ *.md
        pushd lore && ls && popd && touch b.md
    """
    assert not misjudged(team, stopped, allowed)


def test_a_folder_above_the_shelf_counts_if_a_record_would_change(team):
    stopped = f"""
        rm -rf .
        rm -rf ./*
        cd src && rm -fR ../../project
        mv ../project ../elsewhere
        prettier --write .
        cp -r ../records/. .
        cp -a ../records/* ../project
        rsync -a ../records/ .
        rsync -a --delete ../code/ .
        tar -xzf ../records.tar.gz
        unzip -o ../records.zip
        git archive HEAD~1 lore | tar x
        patch -p1 < ../records.diff
        cat ../records.diff | patch -Rp1
        git apply --3way ../records.diff
        git am ../records.diff
        git show HEAD -- lore | git apply -R
        git apply <<'E'⏎{PATCH.format(RECORD).replace(chr(10), "⏎")}E
        cat > p <<'E'⏎{PATCH.format(RECORD).replace(chr(10), "⏎")}E⏎patch -p1 -i p
    """
    allowed = """
        rm -rf build docs src/*
        rm -f *
        rm -rf "$BUILD"/*
        cd "$(dirname "$0")/.." && rm -rf *
        mv notes.md .
        ruff format . && black . && eslint --fix .
        prettier --write src '**/*.ts'
        prettier --write . '!lore/**'
        cp -r ../code/. .
        cp -r ../records .
        rsync -a ../code/ .
        rsync -a --delete --exclude lore --exclude .git ../code/ .
        tar xzf ../code.tar.gz
        tar xzf ../records.tar.gz -C /tmp
        tar xzf ../records.tar.gz --exclude lore
        tar xf ../code.diff
        unzip ../code.zip
        unzip -l ../records.zip
        patch -p1 < ../code.diff
        git apply ../code.diff
        git apply --check ../records.diff
        git apply --exclude='lore/*' ../records.diff
    """
    assert not misjudged(team, stopped, allowed)
    team.write(".prettierignore", "# Reviewed text.\n/lore\n")
    assert not is_stopped(team, "prettier --write .")


def test_a_default_shelf_deep_in_the_tree(team):
    team.write(".teamlore.toml", 'shelf = "team"\n')
    team.write("docs/harness/memory/decisions/a.md", "# A\n")
    stopped = "rm -r docs\n git rm -r docs/harness/memory\n mv docs/harness /tmp\n rm .teamlore.*"
    assert not misjudged(team, stopped, allowed="rm docs/guide.md\n mv notes.md docs")


ORDINARY_GIT = """
    git switch main && git checkout main && git checkout -
    git checkout lore/tidy
    git checkout -b lore/next
    git pull --rebase && git merge lore/tidy && git rebase -i main && git cherry-pick 1a
    git stash -u && git stash push -- lore && git stash pop
    git add -A lore && git commit -am 'git restore lore'
    git restore --staged lore/fact/a.md && git restore -S .
    git reset HEAD lore/fact/a.md && git reset --soft HEAD~1
    git checkout HEAD -- src && git restore src/app.py && git clean -fd src
    git restore -- . ':!lore'
    git clean -nd && git clean -fdX && git clean -fd -e lore
    git rm -n lore/fact/a.md && git rm -r --cached . && git rm '*.py'
    git -C lore log -p -- fact/a.md && git diff main -- lore
"""
DISCARDING = """
    git checkout -- .
    git checkout .
    git restore .
    git -C src restore :/
    git restore -SW '*.md'
    git reset --hard
    git checkout -f main
    git switch --discard-changes main
"""


def test_git(team):
    team.git("branch", "lore/tidy")
    stopped = """
        git restore lore/fact/a.md
        git restore --source=HEAD~1 --staged --worktree lore
        git checkout main -- lore/
        git checkout main lore/fact/a.md
        git checkout lore/fact/a.md
        git checkout --theirs lore/fact/a.md
        git -C . rm lore/fact/a.md
        git -C lore -c core.x=1 --no-pager rm -rf fact
        git --git-dir .git --work-tree=. mv lore notes
        git -C src checkout main -- :/lore
        git rm '*.md'
        git clean -fd lore
        git diff --output=lore/b.md
    """
    harmless_now = f"{DISCARDING} git clean -fdx\n git checkout lore/tidy -- ."
    assert not misjudged(team, stopped, ORDINARY_GIT + harmless_now.lstrip())

    team.record("fact/a", "Retry webhooks", "Accepted, and not yet committed.")
    team.record("fact/b", "A new record")
    index = (team.root / ".git/index").read_bytes()
    assert not misjudged(team, DISCARDING + "git clean -fd", ORDINARY_GIT)
    assert (team.root / ".git/index").read_bytes() == index

    team.commit()
    stopped = "git checkout lore/tidy -- .\n git restore -s HEAD~1 .\n git reset --hard lore/tidy"
    assert not misjudged(team, stopped, DISCARDING)


def test_a_reset_is_stopped_where_it_would_lose_a_record(team):
    team.git("branch", "before")
    team.record("fact/b", "A new record")
    team.commit()
    team.write("src/app.py", "new_name = 1\n")
    team.commit()
    stopped = """
        git reset --hard HEAD~2
        git fetch && git -C src reset -q --hard before
        git reset --keep before
    """
    allowed = """
        git reset --hard HEAD~1
        git reset --hard "$BASE"
        git reset --soft before
        git checkout before
        git switch before && git reset --hard before
        git branch kept && git reset --hard before
    """
    assert not misjudged(team, stopped, allowed)

    for holder in ("refs/heads/kept", "refs/remotes/origin/main", "refs/tags/kept"):
        team.git("update-ref", holder, "HEAD")
        assert not misjudged(team, allowed=stopped)
        team.git("update-ref", "-d", holder)

    team.git("switch", "--create", "squashed", "before")
    team.git("merge", "--squash", "main")
    team.record("fact/c", "A teammate's record")
    team.commit("Squashed")
    team.git("switch", "main")
    assert not is_stopped(team, "git reset --hard squashed")


def test_a_revert_is_stopped_where_it_would_change_a_record(team):
    team.git("switch", "--create", "feature")
    team.record("fact/b", "A new record")
    team.write("src/new.py", "new = 1\n")
    team.commit()
    team.git("switch", "main")
    team.git("merge", "--no-ff", "--no-edit", "feature")
    team.write("src/app.py", "new_name = 1\n")
    team.commit()
    stopped = """
        git revert --no-edit feature
        git switch -c undo && git revert -n HEAD feature
        git revert -m 1 HEAD~1
        git revert HEAD~2..HEAD
        git show feature | git apply -R
    """
    allowed = """
        git revert HEAD
        git revert HEAD~1..HEAD
        git revert --abort
        git revert "$BAD"
        git commit -am Try && git revert -m 1 HEAD~1
        git show | git apply -R
        git show feature | git apply -R --exclude='lore/*'
    """
    assert not misjudged(team, stopped, allowed)


def test_lists_and_patches_from_git_count_if_a_record_is_in_them(team):
    discarding = """
        git diff --name-only | xargs git checkout --
        git diff --name-only -z HEAD | xargs -0 git checkout
        git checkout -- $(git diff --name-only)
        for f in $(git ls-files -m); do git restore "$f"; done
        git ls-files --others --exclude-standard | xargs rm
        rm -r $(git ls-files -o --directory)
        git diff | git apply -R
        git diff HEAD | patch -Rp1
    """
    allowed = r"""
        git diff --name-only | xargs git add
        git diff --name-only | xargs wc -l
        git diff --name-only | xargs ruff format
        git diff --name-only | grep '\.py$' | xargs git checkout --
        git diff --name-only | grep -v ^lore/ | xargs git restore
        git diff --name-only --cached | xargs git checkout --
        git diff --name-only --diff-filter=U | xargs git checkout --theirs
        git checkout -- $(git diff --name-only src)
        git restore $(git diff --name-only -- . ':!lore')
        git ls-files --others --exclude-standard src | xargs rm
        git ls-files -o -x lore | xargs rm
        git ls-files -oi --exclude-standard | xargs rm
        git ls-files --deleted | xargs git rm
        git diff -- src | git apply -R
        git diff | git apply -R --check
        git diff | git apply -R --exclude='lore/*'
        git diff | git -C ../code apply
    """
    team.write("src/app.py", "new_name = 1\n")
    team.write("scratch.txt", "")
    os.utime(team.root / RECORD, (1, 1))
    index = (team.root / ".git/index").read_bytes()
    assert not misjudged(team, allowed=discarding.rstrip() + allowed)

    team.record("fact/a", "Retry webhooks", "Accepted, and not yet committed.")
    team.record("fact/b", "A new record")
    assert not misjudged(team, discarding, allowed)
    assert (team.root / ".git/index").read_bytes() == index


def test_git_is_not_started_for_a_command_that_cannot_concern_a_record(team, monkeypatch):
    started = []
    monkeypatch.setattr(git, "run", lambda project, *arguments, **_: started.append(arguments))
    allowed = """
        git diff --name-only | xargs wc -l
        git diff --name-only src | xargs git checkout --
        git diff -- src | git apply -R
        git ls-files -o '*.pyc' | xargs rm
        git show HEAD && git reset --soft HEAD~1 && git revert --continue
    """
    assert not misjudged(team, allowed=allowed)
    assert not started


def test_no_number_of_paths_or_characters_hides_a_record(team):
    many = " ".join(f"src/{number}.py" for number in range(2000))
    assert is_stopped(team, f"rm {many} {RECORD}")
    text = "rm -r lore\n" * 20_000
    assert is_stopped(team, f"cat > notes.md <<E\n{text}E\nrm {RECORD}")
    assert not is_stopped(team, f"cat > notes.md <<E\n{text}E")


def test_every_worktree_is_guarded_whichever_path_comes_first(team, tmp_path):
    team.worktree(tmp_path / "other")
    stopped = f"""
        rm notes.md ../other/{RECORD}
        rm ../other/notes.md {RECORD}
        git -C ../other restore lore
    """
    assert not misjudged(team, stopped)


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
