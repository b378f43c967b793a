import pytest
from hypothesis import given
from hypothesis import strategies as st

from teamlore.model import names


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Retry on busy", "retry-on-busy"),
        ("Кэш", "кэш"),
        ("缓存", "缓存"),
        ("हिन्दी नोट", "हिन्दी-नोट"),
    ],
)
def test_a_whole_title_is_its_own_slug(title, slug):
    assert names.slug(title) == slug


def test_titles_that_lose_something_still_differ():
    long = "Take the write lock before reading the ledger in the "
    titles = [
        "Use C++",
        "Use C#",
        "Use C",
        "a-b",
        "a b",
        "a:b",
        "???",
        "!!!",
        long + "export",
        long + "import",
    ]
    assert len({names.slug(title) for title in titles}) == len(titles)


@given(st.text(min_size=1).filter(str.strip))
def test_every_title_and_type_gives_a_short_portable_name(text):
    assert 0 < len(names.slug(text)) <= 40
    assert names.unportable(f"2026-01-01-{names.slug(text)}.md") is None


@pytest.mark.parametrize("path", ["aux/x", "NUL.md", "a:b", "../x", "/x", "x.", "a\\b", "com1.txt"])
def test_unportable_names(path):
    assert names.unportable(path)


def test_only_built_in_plurals_are_folded():
    assert [names.singular(word) for word in ("Decisions", "people", "status")] == [
        "decision",
        "person",
        "status",
    ]
