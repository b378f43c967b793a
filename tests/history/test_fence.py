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


def test_a_moved_file_is_found_among_many(repo):
    commit_a_fix(repo)
    for number in range(60):
        repo.write(f"src/module_{number}.py", "pass\n")
    repo.write("src/store.py", FIXED)
    assert crossed(repo, "") == []


def fix(repo, before, after, path="store.py"):
    repo.write(path, before)
    repo.commit()
    repo.write(path, after)
    repo.commit(f"{FIX}\n\n{REASON}")


# Each has the code before a fix, the fix, the same in other words, and an edit that loses it.
SPELLINGS = {
    "a constant": (
        "start()\n",
        'start()\nflush(draft, "data")\n',
        'MODE = "data"\nstart()\nflush(draft, MODE)\n',
        'MODE = "names"\nstart()\nflush(draft, MODE)\n',
    ),
    "a constant in a moved line": (
        "start()\nend()\n",
        'flush(draft, "data", 1)\nstart()\nend()\n',
        'start()\nend()\nMODE = "data"\nflush(draft, MODE, 1)\n',
        'start()\nend()\nMODE = "names"\nflush(draft, MODE, 1)\n',
    ),
    "a cast": (
        "start()\nend()\n",
        "start()\nflush(jobs[0], 1)\nend()\n",
        'file = cast("File", jobs[0])\nstart()\nflush(file, 1)\nend()\n',
        'file = cast("File", spare)\nstart()\nflush(file, 1)\nend()\n',
    ),
    "an imported name": (
        "from kinds import TEXT\n",
        "from kinds import TEXT\nflush(draft, TEXT)\n",
        "flush(draft, (str, bytes))\n",
        "flush(draft, (str, int))\n",
    ),
    "an annotation": (
        "def save(path): ...\n",
        "def save(path, flush: Optional[bool] = True): ...\n",
        "def save(path, flush: bool | None = True): ...\n",
        "def save(path, flush: bool | None = False): ...\n",
    ),
    "a loop": (
        "def rows():\n    start()\n",
        "def rows():\n    start()\n    for row in rest:\n        yield row\n",
        "def rows():\n    start()\n    yield from rest\n",
        "def rows():\n    start()\n    yield from first\n",
    ),
    "an attribute": (
        "start()\n",
        'start()\nif hasattr(file, "flush"):\n    file.flush()\n',
        'start()\nif method := getattr(file, "flush", None):\n    method()\n',
        'start()\nif method := getattr(file, "flush"):\n    method()\n',
    ),
    "other brackets": (
        "if [ $drafts -ne 0 ]; then\n",
        "if [ ${drafts[*]} -ne 0 ]; then\n",
        "if ((${drafts[*]} != 0)); then\n",
        "if (($drafts != 0)); then\n",
    ),
}


@pytest.mark.parametrize("kind", SPELLINGS)
def test_another_spelling_of_a_fix_does_not_cross_it(repo, kind):
    before, fixed, the_same, another = SPELLINGS[kind]
    repo.write("kinds.py", "TEXT = (str, bytes)\n")
    fix(repo, before, fixed)
    assert crossed(repo, the_same) == []
    assert crossed(repo, another)
    assert crossed(repo, before)


def test_a_name_in_a_list_of_imports_is_no_fence(repo):
    before = "from disk import (\n    write_all,\n)\nwrite_all(draft)\n"
    imported = before.replace("all,\n", "all,\n    flush,\n")
    fix(repo, before, f"{imported}flush(draft)\n")
    assert crossed(repo, "from disk import *\nwrite_all(draft)\nflush(draft)\n") == []
    assert crossed(repo, before) == [(FIX, 6)]


def test_a_removed_handler_is_shown_instead_of_its_try(repo):
    fix(repo, "save()\n", "try:\n    save()\nexcept OSError:\n    pass\n")
    assert crossed(repo, "save()\n") == [(FIX, 3)]
