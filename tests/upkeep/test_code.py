import pytest

CODE = "def post(entry):\n    return store(entry, retries=3)\n\n\ndef close():\n    return 1\n"


@pytest.fixture
def cited(repo):
    repo.write("src/ledger.py", CODE)
    repo.add("Lock first", "--cite", "src/ledger.py#post")
    repo.commit()
    repo.git("checkout", "--quiet", "-b", "feature")
    return repo


def since(repo, *flags, status=0, revision="main"):
    findings = repo.json("check", "--since", revision, *flags, status=status)["findings"]
    return [(finding["code"], finding["level"]) for finding in findings]


def test_an_unrelated_change_is_clean(cited):
    cited.write("src/ledger.py", CODE.replace("return 1", "return 2"))
    cited.commit()
    assert since(cited, "--strict") == []
    assert [item["relation"] for item in cited.json("check", "--since", "main")["touched"]] == [
        "cites"
    ]


def test_changed_code_warns_and_strict_fails(cited):
    cited.write("src/ledger.py", CODE.replace("3", "4"))
    assert since(cited) == since(cited, "--strict", status=1) == [("citation-changed", "warning")]


def test_missing_code_fails_only_the_change_that_removed_it(cited):
    cited.write("src/ledger.py", CODE.partition("\n\n\n")[2])
    cited.commit()
    assert since(cited, status=1) == [("citation-missing", "error")]
    cited.write("src/ledger.py", "def close():\n    return 2\n")
    assert since(cited, "--strict", revision="HEAD") == []
    cited.run("check", status=1)


def test_a_move_passes_and_its_later_removal_does_not(cited):
    cited.git("mv", "src/ledger.py", "src/books.py")
    cited.commit()
    assert since(cited, "--strict") == [("citation-moved", "info")]
    cited.git("rm", "--quiet", "src/books.py")
    assert since(cited, revision="HEAD", status=1) == [("citation-missing", "error")]


def test_what_main_did_since_the_branch_left_is_not_the_branch_s(cited):
    cited.git("checkout", "--quiet", "main")
    cited.write("src/ledger.py", CODE.replace("3", "4"))
    cited.commit()
    assert since(cited, revision="feature") == [("citation-changed", "warning")]
    cited.git("checkout", "--quiet", "feature")
    assert since(cited, "--strict") == []


def test_a_partial_clone_names_what_it_cannot_blame_for_lack_of_the_old_code(cited, tmp_path):
    cited.write("src/ledger.py", "x = 1")
    cited.commit()
    cited.git("config", "uploadpack.allowFilter", "true")
    clone = cited.clone(tmp_path / "clone", "--filter=blob:none")
    shown = clone.run("check", "--since", "origin/main").stdout
    assert "it is no longer in the file" in shown
    assert shown.endswith("No problems in what could be checked.\n")


def test_moving_code_that_had_changed_before_is_not_blamed(cited):
    cited.write("src/ledger.py", CODE.replace("3", "4"))
    cited.commit()
    cited.git("mv", "src/ledger.py", "src/books.py")
    assert since(cited, "--strict", revision="HEAD") == []
    cited.write("src/books.py", CODE.replace("3", "5"))
    assert len(since(cited, "--strict", revision="HEAD", status=1)) == 1


def test_editing_a_record_answers_only_for_its_new_citations(cited):
    cited.write("src/ledger.py", CODE.partition("\n\n\n")[2])
    cited.commit()
    (record,) = cited.memory.records()
    cited.write(record.path, cited.read(record.path) + "\nOne more line.\n")
    assert "citation-missing" not in dict(since(cited, revision="HEAD"))
    cited.record("new", "New", cites="[src/ledger.py#absent]")
    found = cited.json("check", "--since", "HEAD", "--code", "citation-missing", status=1)
    assert [finding["record"] for finding in found["findings"]] == ["new"]


def test_an_unknown_revision(cited):
    assert "fetch-depth" in cited.error("check", "--since=--output=x")["hint"]


@pytest.mark.posix("Windows allows no such file name")
def test_annotations_stay_one_command_each(repo):
    repo.write("a,b.py", "x = 1")
    repo.add("A", "--cite", "a,b.py#x", "--body", "`x` is 1.")
    repo.write("a,b.py", "\nx = 2")
    repo.write("lore/##[error]\n::error::x.md", "---\na: b: c\n---\n")
    shown = repo.run("check", env={"GITHUB_ACTIONS": "true"}, status=1).stdout
    commands = [line for line in shown.splitlines() if line.startswith("::")]
    assert len(commands) == 3 and "##[" not in shown
    assert commands[-1].startswith(
        "::warning file=a%2Cb.py,line=2,title=A (teamlore citation-changed)::lore/fact/"
    )
    assert "::warning" not in repo.run("check", status=1).stdout


def test_dead_paths(repo):
    for path in (
        "scripts/gone.sh",
        "scripts/old.py",
        "lib/core/a.py",
        "docs/my notes.md",
        "Makefile",
        "kept.py",
    ):
        repo.write(path, f"Contents of {path}\n")
    repo.write(
        ".serena/memories/a.md",
        "Run `./scripts/gone.sh:12`.\n[old](../../scripts/old.py) and lib/core/\n"
        "`docs/my notes.md`, `Makefile`\n"
        "kept.py never/tracked.py and/or https://host.invalid/scripts/gone.sh\n",
    )
    repo.write("CLAUDE.md", "# Rules\n\nSee @scripts/gone.sh.\n")
    repo.write("scripts/AGENTS.md", "Use gone.sh\n")
    repo.commit()
    assert repo.findings() == []
    repo.git("rm", "--quiet", "scripts/gone.sh", "docs/my notes.md")
    repo.git("mv", "scripts/old.py", "scripts/new.py")
    repo.git("mv", "lib/core", "lib/base")
    repo.commit()
    commit = repo.git("rev-parse", "HEAD")[:10]
    repo.git("mv", "scripts/new.py", "newest.py")
    repo.commit()
    (repo.root / "Makefile").unlink()
    findings = repo.json("check", "--code", "dead-path")["findings"]
    found = [
        (f["path"].rpartition("/")[2], f["line"], f["message"].replace(commit, "C").split(" (")[0])
        for f in findings
    ]
    assert found == [
        ("a.md", 1, "scripts/gone.sh was removed in C"),
        ("a.md", 2, "lib/core was renamed to lib/base in C"),
        ("a.md", 2, "scripts/old.py was renamed to scripts/new.py in C"),
        ("a.md", 3, "Makefile was removed in the working tree."),
        ("a.md", 3, "docs/my notes.md was removed in C"),
        ("CLAUDE.md", 3, "scripts/gone.sh was removed in C"),
        ("AGENTS.md", 1, "scripts/gone.sh was removed in C"),
    ]
    assert findings[2]["message"].endswith("and is now newest.py.")
    assert since(repo, revision="HEAD") == [("dead-path", "warning"), ("outdated", "info")]


def test_why_orders_by_importance(repo):
    repo.write("src/ledger.py", CODE)
    repo.add("Cites", "--cite", "src/ledger.py#post")
    repo.record("covers", "Covers", paths='["src/**/*.{py,pyi}"]')
    repo.record("critical", "Critical", paths='"*.py"', severity="critical")
    repo.record("mentions", "Mentions", "Look in ledger.py first.")
    repo.record("retired", "Retired", "src/ledger.py", status="deprecated")
    repo.record("other", "Other", "tests/ledger.py", paths="[docs/**]")
    order = ["Critical", "Cites", "Mentions", "Covers"]
    for typed in ("src/ledger.py", "./src", str(repo.root / "src/ledger.py")):
        assert [hit.title for hit in repo.memory.why(typed).hits] == order
    assert repo.memory.why("src/ledger.py#post").hits[0].title == "Cites"
    result = repo.json("-C", "src", "why", "ledger.py", "--limit", "1")
    assert (len(result["hits"]), result["omitted"]) == (1, 3)
    assert "No record" in repo.run("why", "README").stdout
    repo.commit()
    repo.git("mv", "src/ledger.py", "books.txt.py")
    assert [hit.title for hit in repo.memory.why("books.txt.py").hits] == ["Critical", "Cites"]


def test_confirm_renews_many_in_one_proposal(cited):
    cited.write("src/other.py", "a = 1\nb = 2\nc = 3\n")
    cited.write("src/doomed.py", "z = 1\n")
    cited.add("Second", "--cite", "src/other.py:2")
    cited.add("Third", "--cite", "src/doomed.py")
    cited.commit()
    cited.git("mv", "src/ledger.py", "src/books.py")
    cited.git("rm", "--quiet", "src/doomed.py")
    cited.write("src/other.py", "a = 1\nb = 5\nc = 3\n")
    receipt = cited.json("confirm", "lock-first", "second", "third")
    assert "Left out" in receipt["warnings"][0] and len(cited.memory.inbox()[0].records) == 2
    assert cited.memory.get("second").freshness == "changed"
    assert "    -b = 2\n    +b = 5\n" in cited.run("review", typed="a\n").stdout
    for name, path in (("lock-first", "src/books.py"), ("second", "src/other.py")):
        record = cited.memory.get(name)
        assert (record.citations[0].path, record.citations[0].state, record.review) == (
            path,
            "holds",
            "approved",
        )
    assert cited.error("confirm", "third")["code"] == "bad-citation"


def test_confirm_approves_a_record_that_cites_nothing(repo):
    repo.record("a", "A", "Whole text.")
    repo.run("confirm", "a")
    assert " Whole text." in repo.run("review", typed="a\n").stdout
    assert repo.memory.get("a").review == "approved"


def test_accepting_checks_the_citations_again(cited):
    proposal = cited.memory.propose("Other", cites=["src/ledger.py#close"]).proposal
    cited.write("src/ledger.py", CODE.replace("return 1", "return 2"))
    assert "cites src/ledger.py#close, but the code has changed" in cited.run("review").stdout
    assert "src/ledger.py#close" in cited.json("accept", proposal, "--yes")["warnings"][0]
    assert cited.memory.get("other").freshness == "changed"


def test_mentioned_code_is_offered_and_cited_with_one_key(cited):
    cited.write("deploy/site.yml", "a: 1")
    receipt = cited.memory.propose(
        "Closing", body="Call `close()` after site.yml, not `nothing_known` or gone.py."
    )
    assert receipt.suggested_cites == ["src/ledger.py#close", "deploy/site.yml"]
    cited.run("review", typed="c\na\n")
    assert [c.now for c in cited.memory.get("closing").citations] == receipt.suggested_cites


def test_a_path_under_a_named_folder_is_not_dead(repo):
    repo.write("utils/a.js", "old\n")
    repo.write("src/shared/utils/b.js", "new\n")
    repo.record("layout", "Layout", "### src/shared/\n\n- `utils/` has pure helpers.")
    repo.record("root", "Helpers", "Put them in `utils/`.")
    repo.commit()
    repo.git("rm", "-r", "--quiet", "utils")
    findings = repo.json("check", "--code", "dead-path")["findings"]
    assert [finding["path"] for finding in findings] == ["lore/root.md"]


def test_a_folder_of_which_one_file_moved_was_not_renamed(repo):
    for name in "abc":
        repo.write(f"src/sync/{name}.js", f"The file {name}\n")
    repo.record("sync", "Syncing", "See `src/sync/`.")
    repo.commit()
    repo.write("src/lib/a.js", "The file a\n")
    repo.git("rm", "-r", "--quiet", "src/sync")
    repo.commit()
    [finding] = repo.json("check", "--code", "dead-path")["findings"]
    assert finding["message"].startswith("src/sync was removed in")
