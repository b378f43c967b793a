import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from teamlore.markdown import frontmatter, lines, splice
from teamlore.model.errors import TeamloreError
from teamlore.system.text import decode

AWKWARD = [
    "no",
    "3.10",
    "0123456",
    "2031-04-05",
    "Fix: cache",
    "issue #12 again",
    "*.py",
    "null",
    "~",
    "- a",
    "'",
    "y",
]
texts = st.sampled_from(AWKWARD) | st.text(min_size=1)
values = texts | st.lists(texts, min_size=1, max_size=3)
HAND_WRITTEN = """\
---
# who owns this
owner:   ops   # really
Tags:
  - one   # first
  # between
  - two
description: >
  folded
  text

nested: {a: [1, 2]}
status:
---

Body --- stays.
"""


def a_line_each(letters):
    return "".join(f"{letter}\n" for letter in letters)


@given(
    st.dictionaries(
        st.sampled_from(["title", "tags", "errors", "cites", "other"]), values, min_size=1
    ),
    st.text(),
)
def test_what_is_written_reads_back_here_and_in_other_yaml_readers(written, body):
    text = splice.with_body(splice.with_values("", written), body)
    front = frontmatter.parse(text)
    assert front.values() == written
    assert yaml.safe_load(text[: front.closing]) == written
    body_read = text[front.body_start :].strip("\n")
    if body.strip():
        assert body_read == body.strip("\n")
    else:
        assert body_read == ""


@given(st.sampled_from(["tags", "description", "status", "title", "paths"]), st.none() | values)
def test_a_splice_changes_one_key_and_keeps_the_rest(key, value):
    text = splice.with_values(HAND_WRITTEN, {key: value})
    before = frontmatter.parse(HAND_WRITTEN).values()
    after = frontmatter.parse(text).values()
    assert after.pop(key, "") == (value or "")
    assert after == {name: kept for name, kept in before.items() if name != key}
    for kept in (
        "# who owns this\nowner:   ops   # really\n",
        "  # between\n",
        "---\n\nBody --- stays.\n",
    ):
        assert kept in text


def test_a_new_item_is_one_new_line():
    text = splice.with_values(HAND_WRITTEN, {"tags": ["one", "two", "three"]})
    assert text == HAND_WRITTEN.replace("  - two\n", "  - two\n  - three\n")


def test_front_matter_that_cannot_be_spliced_is_refused():
    with pytest.raises(TeamloreError, match="without disturbing"):
        splice.with_values("---\n{title: A, type: bug}\n---\n", {"type": None})


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "bé", "缓存"]), st.sampled_from(["\n", "\r\n"])), min_size=1
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_untouched_bytes_survive(rows, encoding):
    old = "".join(map("".join, rows)).encode(encoding)
    assert lines.saved_like(old, decode(old)) == old
    new = lines.saved_like(old, decode(old) + "added\n")
    assert new.startswith(old)
    assert decode(new) == decode(old) + "added\n"


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("Abc", "aBc", "ABc"),
        ("Abc", "Abc", "Abc"),
        ("Abc", "Xbc", None),
        ("abcd", "abce", None),
        ("ac", "aBc", None),
    ],
)
def test_merging(ours, theirs, merged):
    result = lines.merged(a_line_each("abc"), a_line_each(ours), a_line_each(theirs))
    if merged is None:
        assert result is None
    else:
        assert result == a_line_each(merged)


@given(st.text("abcdefg", max_size=12), st.text("abcdefg", max_size=12))
def test_a_difference_applied_to_its_base_gives_the_other_text(old, new):
    old = a_line_each(old)
    new = a_line_each(new)
    assert lines.merged(old, new, old) == new
    if old != new:
        _header, *difference = lines.unified(old, new, context=99).split("\n")
        kept_or_added = [line[1:] for line in difference if not line.startswith("-")]
        assert a_line_each(kept_or_added) == new
