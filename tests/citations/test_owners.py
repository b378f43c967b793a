"""Cited lines that read the same, and belong to something else."""

import re

import pytest
from citations.histories import BLOBLESS, SHALLOW, checked, cite, commit, states

# Each file has two owners. The cited line stands at `<1>`, and moves to `<2>`.
FILES = {
    "a.toml": ("[prod]\nport = 1\n<1>\n[dev]\nport = 2\n<2>", "verify = true\n", "prod", "dev"),
    "a.ini": ("[prod]\n<1>port = 1\n[dev]\n<2>port = 2\n", "verify = true\n", "prod", "dev"),
    "a.service": ("[Unit]\nA=1\n<1>[Service]\n<2>B=2\n", "Verify=true\n", "Unit", "Service"),
    "a.yaml": ("prod:\n  a: 1\n<1>dev:\n  a: 2\n<2>", "  verify: true\n", "prod", "dev"),
    "b.yaml": ("- name: prod\n<1>- name: dev\n<2>", "  verify: true\n", "prod", "dev"),
    "a.json": (
        '{"prod": {\n<1>"a": 1},\n"dev": {\n<2>"a": 2}}\n',
        '"verify": true,\n',
        "prod",
        "dev",
    ),
    "a.xml": (
        '<a>\n<env id="prod">\n<1></env>\n<env id="dev">\n<2></env>\n</a>\n',
        "<verify>true</verify>\n",
        "a.env prod",
        "a.env dev",
    ),
    "a.tf": ("prod {\n<1>}\ndev {\n<2>}\n", "  verify = true\n", "prod", "dev"),
    "a.conf": ("prod {\n<1>}\ndev {\n<2>}\n", "  verify on;\n", "prod", "dev"),
    "a.css": ("nav {\n<1>top: 0;\n}\nmain {\n<2>top: 1;\n}\n", "color: red;\n", "nav", "main"),
    "Makefile": ("prod: a\n\techo 1\n<1>dev:\n\techo 2\n<2>", "\taudit\n", "prod", "dev"),
    "Dockerfile": ("FROM a AS prod\n<1>FROM b AS dev\n<2>", "USER app\n", "prod", "dev"),
    "a.sh": ("pay() {\n  a\n<1>}\nview() {\n  b\n<2>}\n", "  audit u\n", "pay", "view"),
    "a.py": (
        "class A:\n  def pay(u):\n    a()\n<1>  def view(u):\n    b()\n<2>",
        "    audit(u)\n",
        "A.pay",
        "A.view",
    ),
    "a.go": ("package a\nfunc pay() {\n<1>}\nfunc view() {\n<2>}\n", "audit(u)\n", "pay", "view"),
    "a.rs": ("fn pay() {\n<1>}\nfn view() {\n<2>}\n", "audit(u);\n", "pay", "view"),
    "a.js": (
        "export default {prod: {\n<1>a: 1},\ndev: {\n<2>a: 2}}\n",
        "verify: true,\n",
        "default.prod",
        "default.dev",
    ),
    "a.kt": ("fun pay() {\n<1>}\nfun view() {\n<2>}\n", "audit(u)\n", "fun pay", "fun view"),
    "a.lua": (
        "function pay()\n<1>end\nfunction view()\n<2>end\n",
        "  audit(u)\n",
        "function pay",
        "function view",
    ),
}
SETTINGS = "[prod]\nhost = 'a'\nport = 1\nverify = true\nuser = 'b'\n\n[dev]\nhost = 'c'\n"
MOVED = SETTINGS.replace("verify = true\n", "") + "verify = true\n"
CODE = "def pay(u):\n    check(u)\n    audit(u, 1)\n    charge(u)\n\ndef view(u):\n    show(u)\n"


def cite_text(repo, path, text, line, with_owner=True):
    repo.write(path, text)
    cite(repo, [f"{path}:{line}"])
    if not with_owner:
        edit_record(repo, r', owner: "[^"]+"', "")
    repo.commit()


def edit_record(repo, pattern, replacement):
    path = repo.memory.records()[0].path
    text, count = re.subn(pattern, replacement, repo.read(path))
    assert count == 1
    repo.write(path, text)


@pytest.mark.parametrize("path", FILES)
def test_the_line_has_changed_and_the_reason_names_both_owners(origin, path):
    template, line, old, new = FILES[path]
    number = template.partition("<1>")[0].count("\n") + 1
    before = template.replace("<1>", line).replace("<2>", "")
    cite_text(origin, path, before, number)
    origin.write(path, "\n" + before)
    assert states(origin) == ["holds"]
    origin.write(path, "\n" + template.replace("<1>", "").replace("<2>", line))
    (cited,) = origin.memory.records()[0].citations
    assert cited.state == "changed"
    assert f"from `{old}` to `{new}`" in cited.reason


@pytest.mark.parametrize(
    ("text", "in_full", "without_history"),
    [
        (MOVED, "changed", "changed"),
        (MOVED + "debug = true\n", "changed", "unknown"),
        (SETTINGS.replace("verify", "[test]\nverify"), "changed", "unknown"),
        (SETTINGS.replace("port = 1", "port = 2"), "holds", "holds"),
        (SETTINGS.replace("verify", "retries = 3\nverify"), "holds", "holds"),
        (SETTINGS.replace("'b'", "'z'"), "holds", "holds"),
        (
            SETTINGS.replace("verify = true\nuser = 'b'", "user = 'b'\nverify = true"),
            *["holds"] * 2,
        ),
    ],
)
def test_without_a_stored_owner_a_clone_without_history_goes_by_the_neighbours(
    origin, clone, text, in_full, without_history
):
    cite_text(origin, "a.toml", SETTINGS, 4, with_owner=False)
    commit(origin, {"a.toml": text})
    assert states(origin) == [in_full]
    assert states(clone(SHALLOW)) == states(clone(BLOBLESS)) == [without_history]


BLOCK = "    check(u, 1)\n    lock(u, 2)\n    audit(u, 3)\n    charge(u, 4)\n    log(u, 5)\n"
PAY = f"def pay(u):\n    start(u)\n{BLOCK}"
LONG_SECTION = "[prod]\na = 1\nb = 2\nc = 3\nverify = true\nd = 4\n"


@pytest.mark.parametrize(
    ("path", "before", "after", "in_full", "without_history"),
    [
        ("a.py", PAY, PAY.replace("start(u)\n", "go(u)\ndef go(u):\n"), "changed", "changed"),
        ("a.py", PAY, PAY.replace("pay", "settle"), "holds", "unknown"),
        ("a.py", PAY + "def go(u):\n    a()\n", f"def go(u):\n{BLOCK}", "changed", "unknown"),
        ("a.py", PAY, PAY.replace("lock", "hold").replace("charge", "bill"), "holds", "holds"),
        ("a.toml", LONG_SECTION, LONG_SECTION.replace("prod", "dev"), "changed", "changed"),
        ("a.toml", LONG_SECTION, LONG_SECTION.replace("a =", "[dev]\na ="), "changed", "changed"),
    ],
)
def test_a_clone_without_history_agrees_or_does_not_know(
    origin, clone, path, before, after, in_full, without_history
):
    cite_text(origin, path, before, 5)
    commit(origin, {path: after})
    assert states(origin) == [in_full]
    assert states(clone(SHALLOW)) == states(clone(BLOBLESS)) == [without_history]


def test_confirm_gives_an_older_citation_its_owner(origin, clone):
    cite_text(origin, "a.toml", LONG_SECTION, 5, with_owner=False)
    origin.run("confirm", origin.memory.records()[0].id)
    origin.commit()
    commit(origin, {"a.toml": LONG_SECTION.replace("prod", "dev")})
    (cited,) = clone(SHALLOW).memory.records()[0].citations
    assert "from another function or section to `dev`" in cited.reason


def test_an_owner_that_was_left_beside_a_newer_fingerprint_does_not_count(origin, clone):
    cite_text(origin, "a.toml", LONG_SECTION, 5)
    record = origin.memory.records()[0]
    (old_owner,) = re.findall(r'owner: "[^"]+"', origin.read(record.path))
    renamed = LONG_SECTION.replace("prod", "dev")
    origin.write("a.toml", renamed)
    origin.run("confirm", record.id)
    edit_record(origin, r'owner: "[^"]+"', old_owner)
    commit(origin, {"a.toml": renamed + "e = 5\n"})
    assert states(clone(SHALLOW)) == ["holds"]


def test_confirm_keeps_somebody_s_own_use_of_the_key(origin):
    cite_text(origin, "a.toml", LONG_SECTION, 5)
    edit_record(origin, r'owner: "[^"]+"', "owner: ann")
    origin.write("a.toml", "\n" + LONG_SECTION)
    record = origin.memory.records()[0]
    origin.run("confirm", record.id)
    assert re.search(r"6-6.*owner: ann", origin.read(record.path))


def test_sections_that_are_alike_but_for_the_line(origin, clone):
    section = "[{}]\na = 1\nb = 2\nc = 3\n{}d = 4\ne = 5\nf = 6\n"
    line = "verify = true\n"
    before = section.format("prod", line) + section.format("dev", "")
    cite_text(origin, "a.toml", before, 5, with_owner=False)
    commit(origin, {"a.toml": "\n" + section.format("prod", "") + section.format("dev", line)})
    assert (states(origin), states(clone(SHALLOW))) == (["changed"], ["unknown"])


def test_a_renamed_section_is_another_owner_and_a_renamed_function_is_not(origin):
    cite_text(origin, "a.toml", SETTINGS, 4)
    origin.write("a.toml", SETTINGS.replace("prod", "test"))
    assert states(origin) == ["changed"]
    origin.git("rm", "-r", "--quiet", "lore")
    cite_text(origin, "a.py", CODE, 3)
    origin.write("a.py", CODE.replace("pay", "settle"))
    assert states(origin) == ["holds"]


def test_a_line_that_goes_to_a_function_in_another_file(origin):
    origin.write("b.py", "def log(u):\n    write(u)\n")
    cite_text(origin, "a.py", CODE, 3)
    origin.write("a.py", CODE.replace("    audit(u, 1)\n", ""))
    origin.write("b.py", "def log(u):\n    write(u)\n    audit(u, 1)\n")
    (cited,) = origin.memory.records()[0].citations
    assert (cited.state, cited.now) == ("changed", "b.py:3-3")


def test_a_file_that_was_never_committed(origin):
    origin.write("a.toml", SETTINGS.replace("user = 'b'", "user = 'b'\nc = 1\nd = 2"))
    cite(origin, ["a.toml:4"])
    origin.write("a.toml", "\n" + MOVED.replace("user = 'b'", "user = 'b'\nc = 1\nd = 2"))
    assert states(origin) == ["changed"]


def test_only_the_change_that_moved_it_is_blamed_and_confirm_settles_it(origin):
    cite_text(origin, "a.toml", SETTINGS, 4)
    commit(origin, {"a.toml": MOVED})
    assert checked(origin, "HEAD~1") == (["citation-changed"], [])
    commit(origin, {"a.toml": MOVED + "debug = true\n"})
    assert checked(origin, "HEAD~1") == ([], [])
    origin.run("confirm", origin.memory.records()[0].id)
    assert states(origin) == ["holds"]
