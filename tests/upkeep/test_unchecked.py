"""`check` says what it could not check, and does not fail for it."""

from teamlore.system.project import Project
from teamlore.upkeep import check, run
from teamlore.upkeep.scope import within

CODE = "def post(entry):\n    return store(entry)\n"


def test_each_cause_has_a_line_and_a_next_step(repo):
    paths = ("src/broken.py", "src/later.py", "src/large.bin", "far/a.py")
    for number, path in enumerate(paths):
        repo.write(path, f"def post():\n    return {number}\n")
    repo.write("made.py", "def make(): pass\n")
    repo.write(".gitignore", "made.py\n")
    targets = ("src/broken.py#post", "src/large.bin", "far/a.py", "made.py#make")
    repo.add("Many", *(word for target in targets for word in ("--cite", target)))
    odd = '{path: src/later.py, fingerprint: "7:0"}, {path: src/later.py, fingerprint: "1:0"}'
    repo.record("a", "A", cites=f"[../outside.py, src, link.py, vendor/a.py, src/new.py, {odd}]")
    (repo.root / "link.py").symlink_to("src/later.py")
    repo.commit()
    head = repo.git("rev-parse", "HEAD").strip()
    repo.git("sparse-checkout", "set", "lore", "src")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{head},vendor")
    repo.write("src/broken.py", "def (post:\n    return [\n")
    repo.write("src/large.bin", "version https://git-lfs.github.com/spec/v1\n")
    repo.write("src/new.py", "x = 1\n")
    (repo.root / "made.py").unlink()

    unchecked = repo.json("check", "--code", "citation-missing", "--strict")["unchecked"]
    assert {(entry["target"], entry["cause"]) for entry in unchecked} == {
        ("../outside.py", "outside-project"),
        ("src", "folder"),
        ("link.py", "symlink"),
        ("vendor/a.py", "submodule"),
        ("src/new.py", "no-fingerprint"),
        ("src/later.py", "later-fingerprint"),
        ("src/later.py", "damaged-fingerprint"),
        ("src/broken.py#post", "syntax-error"),
        ("src/large.bin", "unreadable"),
        ("far/a.py", "sparse-checkout"),
        ("made.py#make", "ignored-file"),
    }
    shown = repo.run("check", "--code", "citation-missing").stdout
    for entry in unchecked:
        assert f"1 citation: {entry['reason']}. {entry['hint']}" in shown
    assert shown.endswith("No problems in what could be checked.\n")


def test_many_take_few_lines(repo):
    repo.record("a", "A", cites=f"[{', '.join(f'../{number}.py' for number in range(20))}]")
    lines = repo.run("check", "--strict").stdout.splitlines()
    assert lines[0].startswith("Could not check 20 citations: it is outside the project. ")
    assert len(lines) == 7
    listed = repo.run("check", "--all", env={"GITHUB_ACTIONS": "true"}).stdout
    assert listed.count("  lore/a.md: ../") == 20
    assert listed.count("::warning title=teamlore not checked::") == 1


def test_only_what_was_asked_for_is_listed(repo):
    repo.record("a", "A", cites="[../outside.py]")
    repo.commit()
    repo.write("README.md", "New.\n")
    project = Project(str(repo.root))
    assert len(check.check(project).unchecked) == 1
    assert check.check(project, codes=["secret"]).unchecked == []
    assert check.check(project, since="HEAD").unchecked == []


def test_running_out_of_time_is_a_cause(repo):
    repo.write("a.py", CODE)
    repo.add("A", "--cite", "a.py#post")
    repo.write("a.py", "")

    def causes(scope):
        run.run_checks(scope)
        return [entry.cause for entry in scope.unchecked]

    assert within(Project(str(repo.root)), causes, seconds=-1) == ["out-of-time"]
