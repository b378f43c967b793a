"""A long file's edits are found, whatever their shape. A slow matcher would never finish these."""

import random

import pytest

from teamlore.markdown import lines, prose
from teamlore.markdown.line_matcher import LineMatcher

COUNT = 10_000
ROWS = [f"| row {number} |\n" for number in range(COUNT)]
FEW_KINDS = random.Random(1).choices([f"| kind {number} |\n" for number in range(150)], k=COUNT)


def every_second_edited(rows):
    return [row if index % 2 else f"| edited {row}" for index, row in enumerate(rows)]


def last_moved_to_the_top(rows):
    return [rows[-1], *rows[:-1]]


def count_kept(old, new):
    """Return how many lines are matched, after checking that the opcodes lead from old to new."""
    rebuilt = []
    kept = 0
    for action, old_start, old_end, new_start, new_end in LineMatcher(old, new).get_opcodes():
        if action == "equal":
            rebuilt += old[old_start:old_end]
            kept += old_end - old_start
        else:
            rebuilt += new[new_start:new_end]
    assert rebuilt == new
    return kept


SHAPES = {
    "edited and moved": (ROWS, last_moved_to_the_top(every_second_edited(ROWS)), COUNT // 2 - 1),
    "reversed": (ROWS, ROWS[::-1], 1),
    "halves swapped": (ROWS, ROWS[COUNT // 2 :] + ROWS[: COUNT // 2], COUNT // 2),
    "each row twice": (ROWS * 2, every_second_edited(ROWS * 2), COUNT),
    "one row repeated": (["x\n"] * COUNT, every_second_edited(["x\n"] * COUNT), COUNT // 2),
    "moved past repeats": (["x\n"] * COUNT + ["y\n"], ["y\n"] + ["x\n"] * COUNT, COUNT),
    "few kinds, edited": (FEW_KINDS, every_second_edited(FEW_KINDS), COUNT // 2),
    "few kinds, a cut": (FEW_KINDS, FEW_KINDS[:2000] + FEW_KINDS[3000:], COUNT - 1000),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_untouched_line_is_matched(shape):
    old, new, untouched = SHAPES[shape]
    assert count_kept(old, new) == untouched


def test_random_edits_lead_from_old_to_new():
    chance = random.Random(2)
    for _ in range(200):
        kinds = [str(number) for number in range(chance.choice([2, 10, 200]))]
        old = chance.choices(kinds, k=chance.randrange(120))
        new = [chance.choice([line, line, chance.choice(kinds)]) for line in old]
        new = new[chance.randrange(10) :] + old[: chance.randrange(10)]
        assert count_kept(old, new) <= len(old)


def test_a_moved_row_leaves_the_other_line_ends_alone():
    old = "".join(ROWS).replace("1 |\n", "1 |\r\n")
    new = "".join(last_moved_to_the_top(every_second_edited(ROWS)))
    assert lines.saved_like(old.encode(), new).decode() == new.replace("1 |\n", "1 |\r\n")


def test_a_long_table_is_merged_and_shown():
    base = "".join(ROWS)
    ours = "".join(last_moved_to_the_top(every_second_edited(ROWS)))
    theirs = base.replace("| row 501 |", "| theirs |")
    assert lines.merged(base, ours, theirs) == ours.replace("| row 501 |", "| theirs |")
    assert lines.unified(base, ours).count("\n+") == COUNT // 2 + 1


def test_of_two_swapped_lines_the_first_can_be_edited_meanwhile():
    assert lines.merged("row\n---\n", "---\nrow\n", "edited\n---\n") == "---\nedited\n"


def test_a_link_counts_once_on_each_line():
    links = prose.links("[[a]] [[b]] [[a]]\n[[a]]", 1)
    assert [(link.target, link.line) for link in links] == [("a", 1), ("b", 1), ("a", 2)]


def test_only_a_definition_that_is_used_is_sure():
    definitions = "".join(f"[label {number}]: {number}.md\n" for number in range(COUNT))
    links = prose.links(f"See [this][Label 7].\n\n{definitions}", 1)
    assert [link.target for link in links if not link.is_doubtful] == ["7.md"]
