"""What `check` gives a pull request: annotations, Markdown and SARIF."""

import json
import os
import subprocess

import pytest
from markdown_it import MarkdownIt

ACTIONS = {"GITHUB_ACTIONS": "true"}
CODE = """\
def close():
    return 1


def post(entry):
    # Take the lock.
    log("posting")
    lock(entry)
    check(entry)
    return store(entry, retries=3)
"""
LESSON = "The bank allows retries up to 3."
MARKUP = (
    "<img src=x> [a](https://example.com) ![b](c) **bold** _it_ ~~no~~ &amp; | @ines #12"
    " `<b>`@omar ` {0} ##[error]x 100%0A \\"
)


@pytest.fixture
def cited(repo):
    repo.write("src/ledger.py", CODE)
    repo.add(
        "Lock first", "--body", LESSON, "--cite", "src/ledger.py#post", "--severity", "critical"
    )
    repo.commit()
    return repo


def annotations(repo, *flags):
    shown = repo.run("check", *flags, env=ACTIONS, status=None).stdout
    return [line for line in shown.splitlines() if line.lstrip().startswith("::")]


def results(repo, *flags, status=0):
    log = json.loads(repo.run("check", "--format", "sarif", *flags, status=status).stdout)
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    return run["results"]


def place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


@pytest.mark.parametrize("flags", [(), ("--since", "HEAD")])
def test_an_annotation_stands_on_the_changed_line_that_the_record_speaks_of(cited, flags):
    code = CODE.replace("Take", "Get").replace("posting", "sending").replace("=3", "=9")
    cited.write("src/ledger.py", "import os\n" + code)
    (command,) = annotations(cited, *flags)
    assert command.startswith(
        "::warning file=src/ledger.py,line=11,"
        "title=critical%3A Lock first (teamlore citation-changed)::lore/fact/"
    )
    assert command.endswith(f"%0A%0AThe record says: {LESSON}")


@pytest.mark.parametrize(
    ("code", "start"),
    [
        (CODE.replace("    lock(entry)\n", ""), "::warning file=src/ledger.py,line=7,"),
        (CODE.partition("\n\n")[0], "::error file=src/ledger.py,line=2,"),
    ],
)
def test_removed_code_is_annotated_where_it_was(cited, code, start):
    cited.write("src/ledger.py", code)
    (command,) = annotations(cited, "--since", "HEAD")
    assert command.startswith(start)


def test_a_constant_that_the_code_rests_on_is_its_changed_line(repo):
    code = (
        "def other():\n    return 1\n\n\nWAIT = 30\n\n\ndef dial():\n    log(1)\n    return WAIT\n"
    )
    repo.write("a.py", code)
    repo.add(
        "Dial patiently",
        "--body",
        "It waits 30 s.",
        "--cite",
        "a.py#dial",
        "--severity",
        "critical",
    )
    repo.commit()
    repo.write("a.py", code.replace("1", "2").replace("30", "3"))
    repo.apply("retire", "dial-patiently", "--reason", "The bank is faster.")
    (command,) = annotations(repo, "--since", "HEAD")
    assert command.startswith("::warning file=a.py,line=5,") and "record-retired" in command


def test_a_removed_file_is_annotated_on_the_record(cited):
    cited.git("rm", "--quiet", "src/ledger.py")
    (command,) = annotations(cited, "--since", "HEAD")
    assert command.startswith("::error file=lore/fact/")


def test_a_critical_record_that_goes_with_its_function_is_annotated(cited):
    cited.write("src/ledger.py", CODE.partition("\n\n")[0])
    cited.git("rm", "--quiet", "-r", "lore")
    (command,) = annotations(cited, "--since", "HEAD")
    assert command.startswith("::warning file=src/ledger.py,line=2,title=critical%3A Lock first")
    assert LESSON in command
    assert results(cited, "--since", "HEAD", "--strict")[0]["ruleId"] == "record-deleted"


@pytest.mark.parametrize(("number", "left_out"), [(10, None), (13, "Left out: 3 errors.")])
def test_ten_of_a_level_are_annotated_with_critical_records_first(repo, number, left_out):
    for index in range(number - 1):
        repo.record(f"a{index}", f"Plain {index}", cites="[gone.py]")
    repo.record("z", "Grave", cites="[gone.py]", severity="critical")
    commands = annotations(repo, "--code", "citation-missing")
    assert [command.split()[0] for command in commands[:10]] == ["::error"] * 10
    assert "Grave" in commands[0]
    if left_out:
        (notice,) = commands[10:]
        assert notice.startswith("::notice") and left_out in notice
    else:
        assert len(commands) == 10


def test_a_title_is_no_command_to_the_runner(repo):
    repo.write("a.py", "x = 1\n")
    repo.record("a", '"::error::Made up ##[error]"', paths="[a.py]")
    repo.commit()
    repo.write("a.py", "x = 2\n")
    shown = repo.run("check", "--since", "HEAD", env=ACTIONS).stdout
    assert "Made up" in shown and "##[" not in shown
    assert annotations(repo, "--since", "HEAD") == []


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_markdown_is_appended_to_the_step_summary(cited, tmp_path, form):
    cited.write("src/ledger.py", CODE.replace("=3", "=9"))
    cited.record("new", "Post in batches")
    markdown = cited.run("check", "--since", "HEAD", "--format", "markdown").stdout
    assert "- **added** Post in batches `new` (not committed)\n" in markdown
    assert "- **warning** `src/ledger.py:10` **critical:** Lock first\n" in markdown
    assert f"The record says: {LESSON}" in markdown

    summary = tmp_path / "summary.md"
    summary.write_text("Earlier\n")
    env = ACTIONS | {"GITHUB_STEP_SUMMARY": str(summary)}
    done = cited.run("check", "--since", "HEAD", "--format", form, "--strict", env=env, status=1)
    assert summary.read_text() == f"Earlier\n{markdown}\n"
    if form == "markdown":
        assert done.stdout == markdown
        assert done.stderr.startswith("::warning file=src/ledger.py")


@pytest.mark.posix("It runs a line of a POSIX shell")
def test_markdown_that_is_redirected_to_the_summary_is_there_once(cited, tmp_path):
    summary = tmp_path / "summary.md"
    env = os.environ | ACTIONS | {"GITHUB_STEP_SUMMARY": str(summary)}
    command = 'teamlore check --format markdown >> "$GITHUB_STEP_SUMMARY"'
    subprocess.run(["sh", "-c", command], cwd=cited.root, env=env, check=True)
    assert summary.read_text().count("## teamlore") == 1


def test_a_summary_that_is_full_or_unwritable_fails_nothing(cited, tmp_path):
    done = cited.run("check", env=ACTIONS | {"GITHUB_STEP_SUMMARY": str(tmp_path)})
    assert "Could not write the step summary" in done.stderr
    summary = tmp_path / "summary.md"
    summary.write_text("x" * 999_999)
    cited.run("check", env=ACTIONS | {"GITHUB_STEP_SUMMARY": str(summary)})
    assert summary.read_text().endswith("See the step's log.\n\n")


def test_a_record_s_text_stays_text(repo):
    repo.commit()
    repo.record("a `b` c", json.dumps(MARKUP), f"# Top\n\n```\n{MARKUP}\x1b[2J", cites="[gone.py]")
    flags = ("--since", "HEAD", "--code", "citation-missing")
    markdown = repo.run("check", *flags, "--format", "markdown", status=1).stdout
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    assert sum(block.type == "heading_open" for block in blocks) == 3
    pieces = [piece for block in blocks for piece in block.children or []]
    assert {piece.type for piece in pieces} == {
        "text",
        "code_inline",
        "strong_open",
        "strong_close",
    }
    prose = "".join(piece.content for piece in pieces if piece.type == "text")
    assert "<img src=x>" in prose and "![b](c) **bold** _it_ ~~no~~ &amp; |" in prose
    assert not any(live in prose for live in ("@", "#12", "://", "\x1b"))

    (command,) = annotations(repo, *flags)
    assert "100%250A" in command and "##[" not in command and "\x1b" not in command

    (result,) = results(repo, *flags, status=1)
    text = result["message"]["text"]
    assert "{{0}}" in text and "##[error]" in text and "](" not in text
    assert place(result["locations"][0])[0] == "lore/a%20%60b%60%20c.md"


@pytest.mark.parametrize("form", ["text", "json", "markdown", "sarif"])
def test_a_secret_in_a_record_is_not_repeated(repo, form):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    repo.commit()
    repo.record("a", f"Use {secret}", f"The token is {secret}.")
    done = repo.run("check", "--since", "HEAD", "--format", form, env=ACTIONS, status=1)
    assert "lore/a.md" in done.stdout and secret not in done.stdout + done.stderr


def test_sarif_places_a_finding_on_the_code_and_points_to_the_record(cited):
    assert results(cited, "--since", "HEAD") == []
    cited.write("src/ledger.py", CODE.replace("=3", "=9"))
    (result,) = results(cited, "--since", "HEAD", "--strict", status=1)
    assert (result["ruleId"], result["level"]) == ("citation-changed", "warning")
    assert place(result["locations"][0]) == ("src/ledger.py", 10)
    assert place(result["relatedLocations"][0])[0].endswith("lock-first.md")
    assert "Lock first" in result["message"]["text"] and LESSON in result["message"]["text"]


@pytest.mark.parametrize("form", ["markdown", "sarif"])
def test_only_check_has_these_formats(cited, form):
    assert (
        cited.run("--format", form, "check").stdout == cited.run("check", "--format", form).stdout
    )
    cited.run("--format", form, "list", status=2)
    cited.run("list", "--format", form, status=2)
    failed = cited.run("check", "--since", "nowhere", "--format", form, status=1)
    assert failed.stdout == "" and "nowhere" in failed.stderr
