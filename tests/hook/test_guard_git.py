"""The guard stops a git command only if it would change or lose a record."""

import os

from hook.guarding import RECORD, is_stopped, misjudged

from teamlore.system import git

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
