"""A long run of one fragment is read and deep nesting is refused."""

from extremes import MANY, SPACES, refusal

from teamlore.markdown import blocks, fields, frontmatter, labels, mentions, prose, rules


def test_comments_on_one_line():
    assert frontmatter.parse("<!-- a --> " * 40 + "\nText").closing is None


def test_commas_in_tags():
    assert fields.as_texts("tags", "a," * MANY + "{b,c}") == ("a", "{b,c}")


def test_spaces_in_tags():
    assert fields.as_texts("tags", f"a{SPACES}b #c") == ("a b", "c")


def test_spaces_in_a_heading():
    assert blocks.heading_of(f"## a{SPACES}b ##") == (2, f"a{SPACES}b")


def test_spaces_in_a_label():
    assert labels.value(f"**Date:** a{SPACES}b ", "Date") == f"a{SPACES}b"


def test_open_comments():
    kinds = [block.kind for block in blocks.blocks("<!--\n" * 40_000)]
    assert kinds == ["paragraph"]


def test_backticks():
    links = prose.links("[[a]] " + "`" * 3 * MANY, 1)
    assert [link.target for link in links] == ["a"]


def test_spaces_in_a_quoted_path():
    paths = list(mentions.paths(f"`a/{SPACES} and b/c.py"))
    assert paths[-1] == "b/c.py"


def test_open_comments_in_a_rule():
    rule = "<!-- " * 40_000
    assert rules.found(f"<!-- teamlore:rules -->\n- {rule}\n<!-- /teamlore:rules -->") == {}


def test_nesting_past_the_yaml_library_s_own_limit_names_ours():
    lists = "[" * 5000 + "]" * 5000
    error = refusal(frontmatter.parse, f"---\na: {lists}\n---\n")
    assert error.line == 2
    assert error.message == "The front matter is nested more than 20 deep."
