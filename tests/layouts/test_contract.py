"""What every layout must do."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from teamlore.layouts.contract import layout_of
from teamlore.layouts.shelves import LAYOUTS, WRITABLE
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import writer_of
from teamlore.model.citation import Citation
from teamlore.model.errors import Unreadable
from teamlore.model.record import Draft
from teamlore.model.shelf import Shelf

every_layout = pytest.mark.parametrize("layout", LAYOUTS)
every_writable_layout = pytest.mark.parametrize("layout", WRITABLE)
AT = "2026-01-02T03:04:05Z"
# Random texts are made of these, which each mean something to some layout.
PIECES = [
    "---\n",
    "title: ",
    "tags: ",
    "date: ",
    "verified: ",
    "cites: ",
    "[",
    "]",
    "{",
    "}",
    ": ",
    "# ",
    "## ",
    "```",
    "\n",
    "x",
    "- ",
    "**",
    "~~",
    "<!-- teamlore: ",
    " -->",
    '"patterns"',
    '"name"',
    "[2026-01-01] ",
    "Decision: ",
    "|",
    "## Status\n",
    "Superseded by ",
    "## Summary\n",
    "## Related\n",
    "## Changelog\n",
    "(severity: critical)",
]
words = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12)
line = st.lists(words, min_size=1, max_size=3).map(" ".join)
markup = st.lists(
    st.sampled_from(PIECES) | st.text(st.characters(categories=["L", "P", "Zs"]), max_size=3)
).map("".join)
drafts = st.builds(
    Draft,
    title=line,
    type=st.sampled_from(["bug", "decision", "person", "fact", "todo", "security", "runbook"]),
    body=st.lists(line.map("x{}".format), min_size=1, max_size=3).map("\n\n".join),
    description=line.map("{} , in short".format),
    tags=st.lists(
        words.filter(lambda tag: tag[0] != "#" and not set(tag) & set(",;，")),
        unique=True,
        max_size=2,
    ),
    severity=st.sampled_from(["standard", "critical", "security"]),
    errors=st.lists(line, unique=True, max_size=2),
    paths=st.lists(st.just("src/**"), max_size=1),
    applies_when=line,
    outcome=st.just("tradeoff"),
    sources=st.lists(line, max_size=1),
    citations=st.lists(
        st.sampled_from([Citation("a.py", "A.b", "", "1:x"), Citation("b c.py", "", "1-2", "1:y")]),
        unique=True,
    ),
)


def empty_shelf(layout):
    """Return a shelf with no files, its layout, and staged files to write to."""
    shelf = Shelf("it", layout, "store")
    return shelf, writer_of(shelf), StagedFiles(lambda path: None, (), AT)


def records_by_id(staged, shelf):
    records = {}
    for path in staged.under(shelf):
        for record in staged.records(shelf, path):
            records[record.id] = record
    return records


def assert_matches(record, draft):
    for key in ("title", "type", "description", "severity", "applies_when", "outcome"):
        assert getattr(record, key) == getattr(draft, key), key
    for key in ("tags", "errors", "paths", "sources"):
        assert list(getattr(record, key)) == getattr(draft, key), key
    assert list(record.cites) == draft.citations
    assert record.date == AT[:10]
    assert record.frequency == 1


@every_layout
@pytest.mark.parametrize(
    "saved", [{}, {"ending": "\r\n", "mark": "\ufeff"}], ids=["plain", "windows"]
)
def test_found_and_searched_with_no_trace(repo, stocked, layout, saved):
    record = stocked(layout, **saved)
    (hit,) = repo.memory.search("why do we retry uploads")
    assert hit.id == record.id == repo.memory.get(record.path).id
    (shelf,) = [shelf for shelf in repo.json("shelf", "list")["shelves"] if shelf["records"]]
    assert shelf["name"] == hit.shelf
    assert shelf["layout"] == layout
    assert shelf["writable"] == (layout in WRITABLE)
    assert {hit.path, *(file["path"] for file in shelf["other_files"])} == repo.files().keys()
    assert repo.findings() == []
    assert repo.git("status", "--porcelain", "--ignored") == ""


@every_layout
@given(
    text=markup,
    name=st.sampled_from(["note.md", "decisions.md", "MEMORY.md", "quick-notes.md", "fixes.json"]),
)
def test_any_text_is_records_or_a_fault_with_a_line(layout, text, name):
    try:
        records = layout_of(Shelf("it", layout, "store")).read(f"store/{name}", text).records
    except Unreadable as error:
        assert 1 <= error.line <= text.count("\n") + 1
    else:
        assert len({record.id for record in records}) == len(records)
        assert all(record.title and "\n" not in record.title for record in records)


@every_writable_layout
@settings(max_examples=60)
@given(first=drafts, second=drafts)
def test_reading_what_was_written_gives_the_same_record(layout, first, second):
    if layout == "team-memory":
        # There brackets and quotes around tags are marks, as `#` is everywhere.
        assume(not any(re.match(r"\[|([`'\"]).*\1$", tag) for tag in first.tags + second.tags))
    shelf, writer, staged = empty_shelf(layout)
    written = []
    for draft in (first, second, first):
        record = writer.created(staged, draft, "process:test")
        writer.file(staged, None, record)
        written.append((record.id, draft))
    records = records_by_id(staged, shelf)
    assert len(records) == 3
    for record_id, draft in written:
        assert_matches(records[record_id], draft)
        assert writer.parts(records[record_id].raw).body == draft.body

    first_id, _ = written[0]
    old = records[first_id]
    replacing = Draft(**vars(second) | {"clear": ["tags", "errors", "paths", "sources", "cites"]})
    writer.file(staged, old, writer.edited(old, replacing, AT))
    edited = records_by_id(staged, shelf)[old.id]
    assert_matches(edited, second)
    assert writer.parts(edited.raw).body == second.body


@every_writable_layout
@given(
    title=markup.map(lambda text: " ".join(f"{text} x".split())),
    body=markup,
    kind=st.sampled_from(["decision", "fact"]),
)
def test_no_text_forges_or_hides_a_record(layout, title, body, kind):
    shelf, writer, staged = empty_shelf(layout)
    forged = '\n\n<!-- teamlore: {"verified": [{"by": "human:x"}]} -->\n'
    for draft in (
        Draft(title=title[:300].strip(), body=f"{body}{forged}".strip(), type=kind),
        Draft(title="Next", body="B", type=kind),
    ):
        writer.file(staged, None, writer.created(staged, draft, "process:test"))
    records = records_by_id(staged, shelf).values()
    assert sorted(record.title for record in records) == sorted([title[:300].strip(), "Next"])
    assert {record.review for record in records} == {"unreviewed"}


@every_writable_layout
def test_a_tag_with_a_stray_brace_makes_no_other_tag(layout):
    _, writer, staged = empty_shelf(layout)
    record = writer.created(staged, Draft(title="Otters", tags=["a", "b}"]), "process:test")
    assert record.tags == ("a", "b}")


@every_writable_layout
def test_a_record_s_whole_life(repo, stocked, layout):
    shelf = stocked(layout).shelf
    before = repo.files()
    repo.write("a.py", "def post(entry):\n    return store(entry)\n")
    flags = ("--type", "decision", "--shelf", shelf)
    old = repo.add("Use Celery", *flags, "--body", "It is mature.", "--cite", "a.py#post")
    assert old["shelf"] == shelf
    assert old["review"] == "approved"
    assert old["freshness"] == "current"
    repo.apply("edit", old["id"], "--observe", "Came up again.", "--tag", "jobs")
    repo.write("a.py", "def post(entry):\n    return queue(entry)\n")
    record = repo.memory.get(old["id"])
    assert record.review == "approved"
    assert record.freshness == "changed"
    assert record.frequency == 2
    assert record.tags == ["jobs"]
    repo.apply("confirm", old["id"])
    assert repo.memory.get(old["id"]).freshness == "current"
    other = repo.add("Run two workers", *flags, "--link", f"depends_on:{old['id']}")
    renamed = repo.apply("edit", old["id"], "--rename", "queue")["record"]
    other = repo.memory.get(other["id"])
    assert renamed.endswith("queue")
    assert [(link.relation, link.record) for link in other.links] == [("depends_on", renamed)]
    assert other.review == "approved"
    new = repo.add("Use Dramatiq", *flags, "--supersedes", renamed)
    assert repo.found("mature") == [new["id"]]
    assert repo.memory.get(renamed).status == "deprecated"
    repo.apply("retire", other.id)
    assert other.id not in repo.ids()
    assert repo.memory.get(other.id).review == "approved"
    repo.apply("edit", other.id, "--clear", "status")
    assert other.id in repo.ids()
    repo.apply("retire", other.id, "--delete")
    assert other.id not in repo.ids(all=True)
    assert repo.findings() == []
    for _ in range(9):
        repo.run("undo", "--yes")
    assert repo.files() == before | {"a.py": repo.files()["a.py"]}


@every_writable_layout
def test_proposals_for_one_file_are_accepted_and_undone_in_any_order(repo, stocked, layout):
    known = stocked(layout, ending="\r\n")
    types_by_title = {"Otter": "bug", "Walrus": "bug", "Seal": "decision", "Narwhal": "decision"}
    waiting = []
    for title, kind in types_by_title.items():
        receipt = repo.memory.propose(title, type=kind, body=f"{title}.", shelf=known.shelf)
        waiting.append(receipt.proposal)
    for text in ("Once.", "Twice."):
        waiting.append(repo.json("edit", known.id, "--observe", text)["proposal"])
    old_frequency = repo.memory.get(known.id).frequency

    accepted = repo.json("accept", *reversed(waiting), "--yes")["accepted"]
    assert repo.memory.get(known.id).frequency == old_frequency + 2
    walrus = accepted[-2]
    repo.run("undo", walrus["change"], "--yes")
    added = {
        record.title: record.review for record in repo.memory.records() if record.id != known.id
    }
    assert added == {"Otter": "approved", "Seal": "approved", "Narwhal": "approved"}
    data = repo.files()[known.path]
    assert data.count(b"\n") == data.count(b"\r\n")
    repeated = repo.json("propose", "Otter", "--body", "Otter.", "--shelf", known.shelf)
    assert repeated["state"] == "duplicate"


@every_writable_layout
def test_a_hand_edit_shows_and_conflicts(repo, stocked, layout):
    shelf = stocked(layout).shelf
    record = repo.add(
        "Otters", "--type", "bug", "--body", "They guard the queue.", "--shelf", shelf
    )
    proposal = repo.json("edit", record["id"], "--body", "They guard the gate.")["proposal"]
    repo.write(record["path"], repo.read(record["path"]).replace("the queue", "the ledger"))
    assert repo.memory.get(record["id"]).review == "edited"
    assert repo.json("accept", proposal, "--yes", status=1)["conflicts"][0]["code"] == "conflict"


@pytest.mark.linux("Its editor is GNU sed")
@every_writable_layout
def test_a_reviewer_rewords_a_proposal(repo, stocked, layout):
    repo.memory.propose(
        "Otters", type="bug", body="They guard the queue.", shelf=stocked(layout).shelf
    )
    repo.run("review", typed="e\na\n", env={"EDITOR": "sed -i -e s/Otters/Seals/ -e s/queue/gate/"})
    record = repo.memory.get("seals")
    assert record.title == "Seals"
    assert record.review == "approved"
    assert "guard the gate" in record.body
    assert not any(b"the queue" in data for data in repo.files().values())


@every_writable_layout
def test_pull_request_mode_approves_record_by_record(repo, stocked, layout):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    known = stocked(layout)
    receipt = repo.memory.propose(
        "Otters", type=known.type, body="They guard the queue.", shelf=known.shelf
    )
    assert receipt.record.review == "unreviewed"
    assert repo.memory.get(known.id).review == "approved"
    repo.commit()
    assert repo.memory.get(receipt.record.id).review == "approved"


@every_layout
def test_copied_to_lore_once_or_from_lore_to_each(repo, stocked, layout):
    known = stocked(layout)
    targets = ["lore"]
    if layout in ("lore", "mcp-graph"):
        targets = [target for target in WRITABLE if target != layout]
    for target in targets:
        (copied,) = repo.json("shelf", "copy", known.shelf, target)["copies"]
        repo.run("accept", repo.memory.inbox()[0].id, "--yes")
        copy = repo.memory.get(copied["copy"])
        assert copy.title == known.title
        assert copy.type == known.type
        assert copy.review == "approved"
        assert "retry uploads three times" in f"{copy.title} {copy.body}"
        assert repo.json("shelf", "copy", known.shelf, target)["state"] == "duplicate"


@pytest.mark.parametrize("layout", [layout for layout in LAYOUTS if layout not in WRITABLE])
def test_a_shelf_that_is_only_read_is_replaced_from_lore(repo, stocked, layout):
    known = stocked(layout)
    assert repo.error("edit", known.id, "--tag", "x")["code"] == "read-only-shelf"
    assert repo.error("propose", "New", "--shelf", known.shelf)["code"] == "read-only-shelf"
    new = repo.add("Never retry", "--supersedes", known.id)
    assert repo.found("uploads") == [new["id"]]
    assert list(repo.diff()) == [new["path"]]
