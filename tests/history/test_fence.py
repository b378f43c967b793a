"""Which edits cross a fence."""

import pytest
from hook.fixes import CODE, FIXED, GUARD, REASON, commit_a_fix

from teamlore.history import fence
from teamlore.history.losses import Edit
from teamlore.system.project import Project

FIX = "Fix empty files after a crash"


def crossed(repo, after, path="store.py"):
    """Return the subject and line number of each fence that writing this text would cross."""
    edit = Edit(path, repo.read(path), after)
    found = fence.crossed_by(Project(str(repo.root)), edit, [])
    return [(one.commit.subject, one.number) for one in found]


def test_only_losing_what_the_fix_brought_crosses_it(repo):
    commit_a_fix(repo)
    crossing = {
        "removed": CODE,
        "file deleted": "",
        "commented out": FIXED.replace("flush_to_disk", "# flush_to_disk"),
        "another argument": FIXED.replace('"data"', '"metadata"'),
        "another function": FIXED.replace("flush_to_disk", "touch"),
    }
    harmless = {
        "added": FIXED + "print(1)\n",
        "another line": FIXED.replace("len(data)", "0"),
        "reformatted": FIXED.replace(
            '(draft, "data")', "(\n        draft,\n        'data',\n    )"
        ),
        "comment": FIXED.replace('"data")', '"data")  # Slow.'),
        "moved": f"{CODE}\n\ndef finish(draft):\n{GUARD}",
        "renamed": FIXED.replace("draft", "scratch"),
        "extended": FIXED.replace('"data")', '"data", retries=2)'),
    }
    for name, text in crossing.items():
        assert crossed(repo, text) == [(FIX, 7)], name
    for name, text in harmless.items():
        assert crossed(repo, text) == [], name


def test_a_fix_is_found_behind_a_rename_reformatting_and_uncommitted_lines(repo):
    commit_a_fix(repo)
    repo.git("mv", "store.py", "tienda ñ.py")
    repo.commit("Rename")
    restyled = FIXED.replace('"', "'")
    repo.write("tienda ñ.py", restyled)
    repo.commit("Settle on one kind of quote")
    repo.write("tienda ñ.py", f"A = 1\nB = 2\n{restyled}")
    assert crossed(repo, CODE, "tienda ñ.py") == [(FIX, 9)]


def test_a_line_that_has_moved_to_another_file_is_not_lost(repo):
    commit_a_fix(repo)
    repo.write("disk.py", f"def finish(draft):\n{GUARD}")
    assert crossed(repo, CODE) == []


def test_putting_back_what_a_fix_took_out_of_a_line_crosses_it(repo):
    repo.write("store.py", "key = name.strip().lower()\n")
    repo.commit()
    repo.write("store.py", "key = name.strip()\n")
    repo.commit("Fix lost keys\n\nLowering breaks look-ups, because names are case-sensitive.")
    assert crossed(repo, "key = name.strip().lower()\n") == [("Fix lost keys", 1)]


def test_in_a_larger_fix_only_the_lines_about_its_reason_count(repo):
    repo.write("store.py", CODE)
    repo.commit()
    colours = "".join(f"COLOUR_{number} = {number}\n" for number in range(20))
    repo.write("store.py", FIXED + colours)
    repo.commit(f"{FIX}\n\n{REASON}")
    assert crossed(repo, FIXED) == []
    assert crossed(repo, CODE + colours) == [(FIX, 7)]


@pytest.mark.parametrize(
    "message", ["Fix saving", "Add flushing\n\nWe flush here because the manual recommends it."]
)
def test_it_takes_both_a_fix_and_a_reason(repo, message):
    commit_a_fix(repo)
    repo.git("commit", "--quiet", "--amend", "--message", message)
    assert crossed(repo, CODE) == []


def test_the_end_of_a_shallow_clone_is_not_blamed(repo, tmp_path):
    commit_a_fix(repo)
    assert crossed(repo.clone(tmp_path / "shallow", "--depth=1"), CODE) == []


def test_a_reason_that_is_not_called_a_fix_stands_against_the_line_that_it_replaced(repo):
    code = "def page(command):\n    return start(command, shell=True)\n"
    subject = "Start the pager without a shell"
    repo.write("store.py", code)
    repo.commit("Add a pager")
    repo.write("store.py", code.replace("True", "False"))
    repo.commit(f"{subject}\n\nA shell drops the arguments, because the command is a list.")
    assert crossed(repo, code) == [(subject, 2)]
    assert crossed(repo, code.replace("True", "wanted")) == []
