"""What a change breaks, and what is old or has only moved."""

import pytest

from teamlore.constraints import breaches
from teamlore.constraints.breaches import Change
from teamlore.constraints.constraint import Constraint
from teamlore.model import citation

NO_PRINT = Constraint("forbid", "print(...)", paths=["src/**", "!src/cli/**"])
OLD = """\
def load(name):
    data = read(name)
    print(data)
    return data


def save(data):
    check(data)
    write(data)
"""
LEDGER = """\
def post(entry, book):
    with book.lock:
        book.append(entry)


def void(entry, book):
    with book.lock:
        book.remove(entry)
"""
UNLOCKED = LEDGER.replace("    with book.lock:\n        book.append", "    book.append")


def change(old, new, path="src/a.py"):
    old, new = (None if text is None else text.encode() for text in (old, new))
    return Change.of(path, old, new)


def broken(constraint, *changes, earlier=()):
    found = breaches.of_code([constraint], changes, earlier)
    return [(breach.path, breach.line, breach.code) for breach in found]


def locks(place):
    return Constraint("require", "with book.lock:", cites=[citation.parse(place)])


@pytest.mark.parametrize(
    "new",
    [
        OLD.replace("check(data)", "check(data, 1)"),
        OLD.replace("print(data)", "print(\n        data,\n    )"),
        OLD.replace("print(data)", "print('loaded', data)"),
        OLD.replace("data", "rows"),
        OLD.replace("    print(data)\n", "") + "    print(data)\n",
        OLD + "    # print(data)\n    log('print(data)')\n",
    ],
    ids=["elsewhere", "wrapped", "edited", "renamed", "moved", "mentioned"],
)
def test_an_old_match_passes(new):
    assert broken(NO_PRINT, change(OLD, new)) == []


def test_a_match_that_keeps_its_name_is_old_whatever_changes_around_it():
    optional = Constraint("forbid", "Optional[...]")
    old = "import a\ndef f(a, b, when: Optional[int], c):\n    pass\n"
    assert not broken(optional, change(old, "def g(when: Final[Optional[int]]) -> A:\n    go()\n"))
    assert broken(optional, change(old, "def g(other: Optional[int]) -> A:\n    go()\n"))


def test_a_second_copy_is_new_and_its_own_line_is_named():
    new = "def first(data):\n    print(data)\n\n\n" + OLD
    assert broken(NO_PRINT, change(OLD, new)) == [("src/a.py", 2, "print(data)")]


def test_among_equal_matches_the_added_one_is_named():
    body = "    load(a, b, c)\n    print(a)\n    save(a, b, c)\n"
    first, second, third = (f"def {name}():\n{body}" for name in ("f", "g", "h"))
    added = change(first + third, first + "\n" + second + third)
    assert broken(NO_PRINT, added) == [("src/a.py", 8, "print(a)")]


def test_removing_one_match_does_not_pay_for_another():
    new = OLD.replace("    print(data)\n", "") + "    print('saved')\n"
    assert broken(NO_PRINT, change(OLD, new)) == [("src/a.py", 9, "print('saved')")]


def test_code_that_was_a_comment_or_a_string_is_new():
    assert broken(NO_PRINT, change("# print(1)\n", "print(1)\n"))
    assert broken(NO_PRINT, change("'''\nprint(1)\n'''\n", "\nprint(1)\n\n"))


def test_code_may_move_to_another_file_at_once_or_in_two_steps():
    cut = change(OLD, None)
    pasted = change(None, OLD, "src/b.py")
    assert broken(NO_PRINT, pasted)
    assert broken(NO_PRINT, cut, pasted) == []
    assert broken(NO_PRINT, pasted, earlier=[cut]) == []


def test_code_that_moves_in_from_an_exception_is_new():
    assert broken(NO_PRINT, change(OLD, None, "src/cli/a.py"), change(None, OLD))


@pytest.mark.parametrize(
    ("paths", "path", "is_covered"),
    [
        (["src/**", "!src/cli/**"], "src/cli/a.py", False),
        (["!src/cli/**", "src/**"], "src/cli/a.py", False),
        (["src/**"], "tests/a.py", False),
        (["!tests/"], "src/a.py", True),
        (["!tests/"], "tests/a.py", False),
        ([], "any/where.py", True),
        ([], "README.md", False),
        ([], "requirements.txt", True),
        (["docs/"], "docs/a.md", True),
    ],
)
def test_paths_say_where_code_is_forbidden(paths, path, is_covered):
    constraint = Constraint("forbid", "print(...)", paths=paths)
    assert bool(broken(constraint, change(None, "print(1)\n", path))) == is_covered


@pytest.mark.parametrize("place", ["src/a.py#post", "src/a.py:2-3"])
def test_required_code_may_not_leave_its_place_though_the_file_has_it_elsewhere(place):
    assert broken(locks(place), change(LEDGER, UNLOCKED)) == [("src/a.py", 2, "with book.lock:")]
    commented = UNLOCKED.replace("    book.append", "    # with book.lock:\n    book.append")
    assert broken(locks(place), change(LEDGER, commented))


@pytest.mark.parametrize("place", ["src/a.py#post", "src/a.py:2-3", "src/a.py"])
def test_required_code_may_be_changed_around_renamed_and_moved(place):
    required = locks(place)
    assert not broken(required, change(LEDGER, LEDGER.replace("append", "add")))
    assert not broken(required, change(LEDGER, "import os\n\n\n\n" + LEDGER))
    assert not broken(required, change(LEDGER, LEDGER.replace("post", "record")))
    moved = change(None, LEDGER, "src/b.py")
    assert not broken(required, change(LEDGER, None), moved)
    assert not broken(required, change(LEDGER, None), earlier=[moved])
    assert broken(required, change(LEDGER, None)) == [("src/a.py", None, "with book.lock:")]


def test_a_place_that_had_lost_the_code_before_is_not_blamed_on_the_change():
    assert not broken(locks("src/a.py#post"), change(UNLOCKED, UNLOCKED.replace("entry", "row")))


def test_a_file_that_does_not_parse_for_a_moment_keeps_its_required_code():
    half_edited = LEDGER.replace("def post(entry, book):", "def post(entry, book, (:")
    assert not broken(locks("src/a.py#post"), change(LEDGER, half_edited))


def test_an_old_match_stays_old_while_an_edit_breaks_the_file_and_the_next_mends_it():
    half_edited = OLD.replace("def load(name):", "def load(name, (:")
    assert not broken(NO_PRINT, change(OLD, half_edited))
    assert not broken(NO_PRINT, change(half_edited, OLD))
    assert broken(NO_PRINT, change(OLD, half_edited + "print(1)\n"))


def long_class():
    methods = []
    for number in range(120):
        body = f"        with book.lock:\n            print(book.entries[{number}], book.owner)\n"
        methods.append(f"    def step_{number}(self, book):\n{body}")
    return "class Ledger:\n" + "".join(methods)


def test_an_edit_of_a_long_file_is_judged_with_its_own_lines():
    old = long_class()
    header = "    def step_60(self, book):\n"
    added = change(old, old.replace(header, header + "        print(1)\n"))
    assert broken(NO_PRINT, added) == [("src/a.py", 183, "print(1)")]
    unlocked = change(old, old.replace(header + "        with book.lock", header + "        if a"))
    assert broken(NO_PRINT, unlocked) == []
    assert broken(locks("src/a.py#Ledger.step_60"), unlocked)[0][1] == 183
    assert broken(locks("src/a.py#Ledger.step_3"), unlocked) == []


def test_code_far_from_an_edit_still_counts():
    old = long_class().replace("book.lock", "book.open").replace("book.open", "book.lock", 1)
    last = "    def last(self):\n        with book.lock:\n            go()\n"
    assert broken(locks("src/a.py#Ledger"), change(old + last, old)) == []
    reaching = Constraint("forbid", "class Report: ... print(")
    assert broken(reaching, change(old, old.replace("Ledger", "Report")))


def test_files_that_change_together():
    constraint = Constraint("changes_with", "migrations/*.sql", paths=["src/**"])
    edited = change(OLD, OLD.replace("check", "verify"))

    def alone(*changes, others=()):
        found = breaches.of_companions([constraint], changes, others)
        return [(breach.path, breach.line) for breach in found]

    assert alone(edited) == [("src/a.py", 8)]
    assert alone(change(OLD, None)) == [("src/a.py", None)]
    assert alone(edited, change(None, "DROP TABLE a;", "migrations/2.sql")) == []
    assert alone(edited, others=["migrations/2.sql"]) == []
    assert alone(change(OLD, "# Loads and saves.\n" + OLD)) == []
    assert alone(change(OLD, "", "tests/a.py")) == []
