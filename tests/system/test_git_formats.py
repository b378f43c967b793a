"""Repositories that keep their refs in a reftable, or name their objects by SHA-256."""

import shutil

import pytest
from hook import fixes
from hook.answers import prompt
from hook.test_imports import run_hook

from teamlore.system import reflog
from teamlore.system.project import Project


@pytest.fixture(params=["usual", "reftable"])
def checkout(request, use_format, new_repo):
    use_format(request.param)
    return new_repo()


def test_each_branch_and_worktree_has_its_own_name(checkout, tmp_path):
    project = Project(str(checkout.root))
    assert project.branch() == "main"
    checkout.commit()
    tree = checkout.worktree(tmp_path / "side")
    checkout.git("switch", "--quiet", "--create", "feature/año")
    assert (project.branch(), Project(str(tree.root)).branch()) == ("feature/año", "side")
    checkout.git("switch", "--quiet", "--detach")
    assert project.branch() is None


def test_only_a_checkout_s_own_new_commits_count(checkout, tmp_path):
    def head(repo):
        return repo.git("rev-parse", "HEAD").strip()

    project = Project(str(checkout.root))
    assert reflog.length(project) == 0
    checkout.commit("First")
    first = head(checkout)
    assert reflog.commits_since(project, 0) == [("0" * 40, first)]

    length = reflog.length(project)
    tree = checkout.worktree(tmp_path / "side")
    tree.commit("Theirs")
    assert reflog.length(project) == length
    checkout.git("merge", "--quiet", "side")
    checkout.commit("Ours")
    assert reflog.commits_since(project, length) == [(head(tree), head(checkout))]
    assert reflog.commits_since(Project(str(tree.root)), 0) == [(first, head(tree))]


def test_an_ordinary_prompt_waits_for_no_git(checkout):
    checkout.record("exports", "Invoice exports time out", "The proxy ends `export_all` early.")
    checkout.commit()
    for session in ("one", "two"):
        prompt(checkout, session_id=session)
    payload = {"session_id": "three", "prompt": "why do invoice exports time out?"}
    answer, modules = run_hook(checkout, "prompt", payload)
    assert "[exports]" in answer
    assert "subprocess" not in modules


def company_in(folder, new_repo, hash_function, title):
    company = new_repo(folder, init=False)
    company.git("init", "--quiet", "--initial-branch=main", f"--object-format={hash_function}")
    company.record("payments", title)
    company.commit()
    return company


@pytest.mark.parametrize("protocol", ["0", "2"])
@pytest.mark.parametrize(("ours", "theirs"), [("usual", "sha256"), ("sha256", "sha1")])
def test_a_mount_may_have_another_hash_function(
    use_format, new_repo, tmp_path, ours, theirs, protocol
):
    use_format(ours)
    repo = new_repo()
    repo.git("config", "--global", "protocol.version", protocol)
    company = company_in(tmp_path / "company", new_repo, theirs, "Payments are retried")
    repo.run("shelf", "add", company.root.as_uri())
    assert repo.found("payments") == ["company:payments"]
    assert "push origin" in repo.json("add", "Tag it", "--shelf", "company", "--yes")["push"]


def test_a_server_that_changes_its_hash_function_costs_no_work(repo, new_repo, tmp_path):
    company = company_in(tmp_path / "company", new_repo, "sha1", "Payments are retried")
    repo.run("shelf", "add", company.root.as_uri())
    repo.run("add", "Tag each release", "--shelf", "company", "--yes")
    shutil.rmtree(company.root)
    company_in(company.root, new_repo, "sha256", "Payments are never retried")

    refusal = repo.run("shelf", "sync", status=1)
    assert "teamlore/tag-each-release" in refusal.stdout + refusal.stderr
    repo.run("undo", "--yes")
    repo.run("shelf", "sync")
    assert repo.memory.get("company:payments").title == "Payments are never retried"


def test_commits_to_ignore_from_before_a_change_to_sha256_do_no_harm(use_format, new_repo):
    use_format("sha256")
    repo = new_repo()
    repo.write(".git-blame-ignore-revs", "a" * 40 + "\n")
    fixes.commit_a_fix(repo)
    assert fixes.REASON in fixes.told_on_writing(repo, fixes.CODE)
