"""What every layout must do."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from teamlore.layouts.contract import can_write, layout_of, writer_of
from teamlore.model.errors import Unreadable
from teamlore.model.record import Draft
from teamlore.model.shelf import Shelf
from teamlore.system.text import decode

SHELVES = [Shelf("lore", "lore", "lore"), Shelf("serena", "serena", ".serena/memories")]
every = pytest.mark.parametrize("shelf", SHELVES, ids=lambda shelf: shelf.name)
writable = pytest.mark.parametrize("shelf", [s for s in SHELVES if can_write(s)], ids=lambda shelf: shelf.name)
AT = "2026-01-02T03:04:05Z"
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
    "```",
    "\n",
    "x",
]
line = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=20)


def read(shelf, change):
    (record,) = layout_of(shelf).read(shelf, change.path, decode(change.new)).records
    return record


@every
def test_found_and_searched_with_no_setting_and_no_trace(repo, shelf):
    repo.write(shelf.path_of("topic/uploads"), "# Uploads\n\nWe retry uploads three times.\n")
    repo.commit()
    (hit,) = repo.memory.search("why do we retry uploads")
    assert (hit.id, hit.shelf, hit.title) == (shelf.id_of("topic/uploads"), shelf.name, "Uploads")
    assert repo.memory.get(hit.path).id == hit.id
    assert repo.git("status", "--porcelain", "--ignored") == ""


@every
@given(text=st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_text_is_one_record_or_a_fault_with_a_line(shelf, text):
    try:
        (record,) = layout_of(shelf).read(shelf, shelf.path_of("note"), text).records
    except Unreadable as error:
        assert 1 <= error.line <= text.count("\n") + 1
    else:
        assert record.title and "\n" not in record.title


@writable
@given(
    title=line, body=line, tags=st.lists(line.filter(lambda tag: tag[0] != "#"), unique=True, max_size=3), error=line
)
def test_reading_what_was_written_gives_the_same_record(shelf, title, body, tags, error):
    draft = Draft(title=title, type="bug", body=f"x{body}", tags=tags, errors=[error], severity="critical")
    record = read(shelf, writer_of(shelf).add(shelf, draft, "process:test", AT, set())[0])
    assert (record.title, record.body, record.tags, record.errors) == (title, f"x{body}", tuple(tags), (error,))
    assert (record.type, record.severity, record.date, record.review) == ("bug", "critical", AT[:10], "unreviewed")


@writable
def test_approval_follows_the_content_and_survives_retirement(shelf):
    layout = writer_of(shelf)
    (added, *_) = layout.add(shelf, Draft(title="A", body="One."), "process:test", AT, set())
    data = layout.approve(decode(added.new), decode(added.new), "human:dev", AT).encode()
    record = layout.read(shelf, added.path, decode(data)).records[0]
    retired = read(shelf, layout.retire(shelf, record, data)[0])
    edited = read(shelf, layout.edit(shelf, record, data, Draft(body="Two."), AT)[0])
    assert (record.review, retired.review, retired.status, edited.review) == (
        "approved",
        "approved",
        "deprecated",
        "edited",
    )
