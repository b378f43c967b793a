"""The guard follows lists, globs and folders to the records that they hold."""

from hook.guarding import RECORD, is_stopped, misjudged, patch_for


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
    patch = patch_for(RECORD).replace("\n", "⏎")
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
        git apply <<'E'⏎{patch}E
        cat > p <<'E'⏎{patch}E⏎patch -p1 -i p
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
