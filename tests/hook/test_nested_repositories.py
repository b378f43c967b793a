"""An agent may change into a submodule, or into another repository inside the project."""

import pytest
from hook.answers import context, denied, edit, shell, start


@pytest.fixture
def submodule(repo, new_repo):
    """Return the folder of a submodule, in a project with a critical record about `pay.py`."""
    library = new_repo()
    library.write("lib.py", "x = 1\n")
    library.commit()
    allowed = ("-c", "protocol.file.allow=always")
    repo.git(*allowed, "submodule", "add", "--quiet", str(library.root), "vendor/lib")
    repo.write("pay.py", "a = 1\n")
    repo.add("Refunds are idempotent", "--cite", "pay.py", "--severity", "critical")
    return repo.root / "vendor/lib"


@pytest.mark.parametrize("host_names_the_start", [True, False])
def test_the_project_is_served_and_guarded_from_a_submodule(repo, submodule, host_names_the_start):
    inside = {"cwd": str(submodule)}
    if host_names_the_start:
        inside["env"] = {"CLAUDE_PROJECT_DIR": str(repo.root)}
    assert "idempotent" in context(start(repo, source="compact", **inside))
    assert denied(shell(repo, "before-tool", "rm ../../pay.py", **inside))
    assert denied(edit(repo, str(repo.root / "lore/fact/a.md"), **inside))
    assert edit(repo, "pay.py", session_id="another", **inside) == {}


def test_a_submodule_with_a_memory_of_its_own_keeps_it(repo, submodule):
    repo.write("vendor/lib/lore/own.md", "---\npaths: [lib.py]\n---\n# The library is frozen\n")
    inside = {"cwd": str(submodule), "env": {"CLAUDE_PROJECT_DIR": str(repo.root)}}
    assert "frozen" in context(shell(repo, "after-tool", "cat lib.py", **inside))
    assert denied(edit(repo, "lore/own.md", **inside))
    assert denied(shell(repo, "before-tool", "touch lib.py ../../lore/a.md", **inside))


def test_a_variable_that_names_an_unrelated_project_changes_nothing(repo, submodule, new_repo):
    other = new_repo()
    other.record("own", "Its own rule", type="convention")
    brief = context(start(other, env={"CLAUDE_PROJECT_DIR": str(repo.root)}))
    assert "Its own rule" in brief
    assert "idempotent" not in brief


def test_a_submodule_s_memory_does_not_hide_the_project_s(repo, submodule):
    repo.write("vendor/lib/lore/own.md", "# The library is frozen\n")
    repo.add("The fork is patched", "--cite", "vendor/lib/lib.py", "--severity", "critical")
    assert denied(shell(repo, "before-tool", "touch vendor/lib/new.txt; rm pay.py"))
    assert denied(edit(repo, "vendor/lib/lib.py"))
