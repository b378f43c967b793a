"""The manual's links lead to files and headings that exist."""

import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
README = PROJECT / "README.md"
DOCS = sorted(PROJECT.glob("docs/*.md"))


def prose(page):
    """Return the page without its code blocks and comments."""
    text = page.read_text(encoding="utf-8")
    return re.sub(r"(?ms)^```.*?^```$|^<!--.*?-->", "", text)


def links(page):
    """Return the targets of the page's links, except those to the web."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    return [target for target in re.findall(r"\]\(([^)\s]+)\)", text) if "://" not in target]


def anchors(page):
    """Return the anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, target):
    path, _, anchor = target.partition("#")
    file = page.parent / (path or page.name)
    if not file.exists():
        return False
    return not anchor or anchor in anchors(file)


@pytest.mark.parametrize(
    "page", [README, PROJECT / "CHANGELOG.md", *DOCS], ids=lambda page: page.name
)
def test_links_resolve(page):
    assert [target for target in links(page) if not resolves(page, target)] == []


def is_defined(reference):
    """Say whether `path.py` or `path.py#name` is in the project or its package."""
    path, _, name = reference.partition("#")
    for folder in (PROJECT, PROJECT / "src/teamlore"):
        file = folder / path
        if not file.exists():
            continue
        definition = rf"(?m)^(def |class )?{name}\b"
        return re.search(definition, file.read_text(encoding="utf-8")) is not None
    return False


@pytest.mark.parametrize("name", ["architecture.md", "code-walk.md"])
def test_the_code_that_a_contributor_s_page_names_exists(name):
    references = re.findall(r"`([\w/]+\.py(?:#\w+)?)`", prose(PROJECT / "docs" / name))
    assert references
    assert [reference for reference in references if not is_defined(reference)] == []


def test_the_readme_lists_every_page():
    listed = links(README)
    assert [page.name for page in DOCS if f"docs/{page.name}" not in listed] == []
