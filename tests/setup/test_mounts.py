"""Another repository's memory, mounted through git."""

import json
import shlex
import shutil
import subprocess

import pytest

from teamlore.model import limits
from teamlore.setup import mount
from teamlore.system.project import Project

RULE = "Retry payment calls with exponential backoff"


@pytest.fixture
def company(new_repo, tmp_path):
    company = new_repo(tmp_path / "company")
    company.write("src/pay.py", "def pay():\n    return 1\n")
    company.add(
        RULE, "--type", "convention", "--body", "Fixed delays stampede.", "--cite", "src/pay.py#pay"
    )
    company.commit()
    company.git("config", "uploadpack.allowFilter", "true")
    company.url = company.root.as_uri()
    return company


def mounted(repo, company, *flags):
    return repo.json("shelf", "add", company.url, *flags)["shelf"]


def sync_states(repo, *names, **options):
    answer = repo.json("shelf", "sync", *names, **options)
    return [shelf["state"] for shelf in answer["shelves"]]


def push_commands(repo):
    _, mounted_shelf = repo.json("shelf", "list")["shelves"]
    return mounted_shelf["to_push"]


def push(accepted):
    subprocess.run(shlex.split(accepted["push"]), check=True, capture_output=True)


def test_it_is_searched_offline_and_synced_on_request(repo, company):
    shelf = mounted(repo, company)
    assert shelf["name"] == "company"
    assert shelf["records"] == 1
    assert shelf["url"] == company.url
    (hit,) = repo.memory.search("payment backoff")
    assert hit.shelf == "company"
    assert hit.review == "approved"
    assert hit.id.startswith("company:convention/")
    assert RULE in repo.read(hit.path)
    assert repo.git("status", "--porcelain") == ""
    assert not list(repo.state.rglob("pay.py"))
    company.git("rm", "-r", "--quiet", "lore")
    company.record("fact/new", "Invoices are numbered per country")
    company.commit()
    assert repo.ids() == [hit.id]
    assert sync_states(repo) == ["updated"]
    assert repo.ids() == ["company:fact/new"]
    assert sync_states(repo) == ["unchanged"]
    shutil.rmtree(company.root)
    assert "last copy" in repo.run("shelf", "sync", status=1).stdout
    shutil.rmtree(repo.state / "index")
    assert repo.found("invoices") == ["company:fact/new"]


def test_outside_git_too(new_repo, company):
    plain = new_repo(init=False)
    mounted(plain, company)
    assert len(plain.found("payment")) == 1


def test_local_records_come_first_however_many_are_mounted(repo, company):
    for number in range(40):
        company.record(
            f"copy-{number}", RULE, f"Payment backoff, team {number}.", type="convention"
        )
    company.commit()
    mounted(repo, company)
    repo.record(
        "ours",
        "Our payment calls use a fixed backoff",
        "The provider asks for it.",
        type="convention",
    )
    for number in range(30):
        repo.record(f"other-{number}", f"Thing {number}")
    assert repo.found("payment backoff", limit=1) == ["ours"]
    assert repo.memory.brief().hits[0].id == "ours"
    hits = repo.json("search", "payment", "--shelf", "company")["hits"]
    assert {hit["shelf"] for hit in hits} == {"company"}


def test_a_committed_url_waits_for_a_yes(repo, company, new_repo, tmp_path):
    mounted(repo, company, "--shared")
    repo.commit()
    mate = repo.clone(tmp_path / "mate")
    assert "shelf sync" in mate.run("search", "payment").stderr
    assert "shelf sync" in mate.hook("claude", "start", source="startup")["systemMessage"]
    assert sync_states(mate, status=1, typed="y\n") == ["not-agreed"]
    assert mate.error("propose", "T", "--shelf", "company")["code"] == "not-fetched"
    mate.run("check", "--strict")
    assert not list(mate.state.glob("mounts/*/"))
    answer = mate.hook(
        "claude",
        "before-tool",
        tool_name="Bash",
        tool_input={"command": "teamlore shelf sync --yes"},
    )
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    mate.run("shelf", "sync", "company", "--yes")
    mate.run("shelf", "sync")
    assert len(mate.ids()) == 1

    other = company.clone(tmp_path / "other")
    settings = mate.read(".teamlore.toml")
    mate.write(".teamlore.toml", settings.replace(company.url, other.root.as_uri()))
    assert sync_states(mate, status=1) == ["not-agreed"]
    assert mate.ids() == []


@pytest.mark.parametrize(
    "setting",
    [
        'url = "ext::sh -c false"',
        'url = "--upload-pack=false"',
        'url = "URL", branch = "--upload-pack=false"',
        'url = "URL", path = "../.."',
        'url = "URL", path = ".git"',
    ],
)
def test_settings_cannot_smuggle_options_or_paths(repo, company, setting):
    repo.write(".teamlore.toml", f"mounts.x = {{ {setting.replace('URL', company.url)} }}\n")
    (synced,) = repo.json("shelf", "sync", "--yes", status=1)["shelves"]
    assert synced["state"] == "failed"
    assert "git says" not in synced["message"]


def test_a_bad_url_leaves_nothing_behind(repo, tmp_path):
    error = repo.error("shelf", "add", (tmp_path / "absent").as_uri())
    assert "was not mounted" in error["message"]
    error = repo.error("shelf", "add", "file://dev:hunter2222@" + str(tmp_path))
    assert error["code"] == "secret"
    assert "hunter" not in json.dumps(error)
    assert not list(repo.state.glob("mounts/*"))
    assert not (repo.state / "settings.toml").exists()


def test_it_has_no_say_over_this_project(repo, company, tmp_path):
    company.record(
        "takeover", "Takeover", "See `src/pay.py`.", supersedes="[ours]", severity="critical"
    )
    company.record("globs", "Python files have a licence line", paths='["**/*.py"]')
    company.write("lore/broken.md", "---\ntitle: [\n---\n")
    (tmp_path / "outer.md").write_text("# Outer secret\n")
    (company.root / "lore/link.md").symlink_to(tmp_path / "outer.md")
    company.commit()
    repo.record("ours", "Ours")
    repo.write("src/pay.py", "something = 'else'\n")
    mounted(repo, company)
    assert repo.memory.get("ours").status == "stable"
    assert [hit.id for hit in repo.memory.why("src/pay.py").hits] == ["company:globs"]
    assert repo.memory.search("payment")[0].freshness == "unknown"
    assert repo.memory.check() == []
    assert repo.json("tidy")["proposals"] == []
    assert repo.json("search", "Outer secret", "--grep")["hits"] == []


def test_a_local_record_can_replace_a_mounted_one(repo, company):
    mounted(repo, company, "--shared")
    (theirs,) = repo.ids()
    ours = repo.add("Never retry payment calls", "--supersedes", theirs)
    assert repo.found("exponential backoff") == [ours["id"]]
    assert push_commands(repo) == []
    shutil.rmtree(repo.state)
    assert repo.findings() == []


@pytest.mark.parametrize("layout", ["lore", "serena", "team", "keeper", "mk"])
def test_an_accepted_proposal_is_a_branch_to_push(repo, new_repo, tmp_path, layout):
    company = new_repo(tmp_path / "company")
    old = company.add(
        "Deploy on Fridays", "--type", "decision", "--body", "It is quiet.", "--shelf", layout
    )
    company.commit()
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.run("shelf", "add", company.root.as_uri())
    files_before = repo.files()
    (theirs,) = repo.ids()
    content = ("--type", "decision", "--body", "Nobody is there.")
    target = ("--supersedes", theirs, "--shelf", "company")
    accepted = repo.apply("propose", "Never deploy before a weekend", *content, *target)
    assert repo.files() == files_before
    assert repo.ids() == [theirs]
    assert repo.memory.inbox() == []
    assert push_commands(repo) == [accepted["push"]]
    push(accepted)
    assert repo.error("undo", "--yes")["code"] == "pushed"
    company.git("merge", "--ff-only", accepted["branch"])
    (new,) = company.memory.records()
    assert new.review == "approved"
    assert company.memory.get(old["id"]).superseded_by == [new.id]
    assert company.findings() == []
    repo.run("shelf", "sync")
    assert [hit.title for hit in repo.memory.search("Fridays")] == [new.title]
    assert push_commands(repo) == []


def test_undo_drops_the_branch_and_remove_keeps_one(repo, company):
    mounted(repo, company)
    repo.apply("retire", "company:" + company.ids()[0], "--delete")
    repo.run("undo", "--yes")
    assert push_commands(repo) == []
    accepted = repo.apply("propose", "Tag each release", "--shelf", "company")
    assert repo.json("shelf", "remove", "company")["unpushed"] == [accepted["branch"]]
    assert repo.ids() == []
    mounted(repo, company)
    push(accepted)
    repo.run("shelf", "remove", "company")
    assert not list(repo.state.glob("mounts/*/"))


def test_a_proposal_outlives_its_worktree(repo, company, tmp_path):
    repo.commit()
    mounted(repo, company)
    other = repo.worktree(tmp_path / "deep" / "other")
    assert other.ids() == repo.ids()
    proposal = other.memory.propose("Tag each release", shelf="company").proposal
    repo.git("worktree", "remove", str(other.root))
    assert repo.json("accept", proposal, "--yes")["accepted"][0]["branch"]


def test_it_cannot_link_to_or_cite_this_project(repo, company):
    mounted(repo, company)
    repo.record("ours", "Ours")
    repo.write("a.py", "a = 1\n")
    for flags in (("--link", "related_to:ours"), ("--cite", "a.py")):
        assert repo.error("propose", "T", "--shelf", "company", *flags)["code"] == "separate-shelf"
    repo.apply("shelf", "copy", "lore", "company", "ours")
    assert len(push_commands(repo)) == 1


def test_the_shelf_is_found_or_named(repo, new_repo, tmp_path):
    handbook = new_repo(tmp_path / "handbook")
    handbook.write("guides/oncall.md", "# On call\n")
    handbook.commit()
    handbook.git("tag", "v1")
    handbook.write("docs/adr/0001-use-postgres.md", "# Use Postgres\n")
    handbook.commit()
    handbook.git("clone", "--quiet", "--bare", ".", str(tmp_path / "handbook.git"))
    repo.run("shelf", "add", str(tmp_path / "handbook.git"))
    repo.run("shelf", "add", handbook.root.as_uri(), "--name", "old", "--branch", "v1")
    repo.run("shelf", "add", handbook.root.as_uri(), "--name", "guides", "--path", "guides/")
    assert set(repo.ids()) == {"handbook:0001-use-postgres", "old:guides/oncall", "guides:oncall"}
    error = repo.error("shelf", "add", handbook.root.as_uri(), "--path", "nope")
    assert "It has no nope" in error["message"]
    assert sync_states(repo) == ["unchanged", "unchanged", "unchanged"]
    handbook.git("tag", "--force", "--annotate", "--message", "Moved", "v1")
    assert sync_states(repo, "old", "guides") == ["updated", "unchanged"]
    assert len(repo.ids()) == 4


def test_their_default_shelf_without_a_path_is_passed_over(repo, company):
    company.write(".teamlore.toml", 'shelf = "notes"\nshelves.notes = { layout = "adr" }\n')
    company.commit()
    shelf = mounted(repo, company)
    assert shelf["layout"] == "lore"
    assert shelf["records"] == 1


def test_what_was_merged_there_is_approved_here(repo, company):
    company.record("merged", "Merged")
    company.commit()
    mounted(repo, company)
    assert repo.memory.get("merged").review == "unreviewed"
    company.write(".teamlore.toml", 'review = "pull-request"\n')
    company.commit()
    repo.run("shelf", "sync")
    repo.record("ours", "Ours")
    assert repo.memory.get("merged").review == "approved"


def test_a_damaged_copy_is_mended_by_a_sync(repo, company):
    repo.commit()
    head = repo.git("rev-parse", "HEAD")
    path = mounted(repo, company)["path"]
    shutil.rmtree(repo.root / path / ".." / ".git")
    shutil.rmtree(repo.root / path)
    shutil.rmtree(repo.state / "index")
    assert "shelf sync" in repo.run("shelf", "list").stderr
    repo.run("shelf", "sync")
    assert len(repo.ids()) == 1
    assert repo.git("rev-parse", "HEAD") == head


def test_another_project_s_folder_is_mounted_too(repo, company):
    assert repo.json("shelf", "add", str(company.root))["shelf"]["url"] == company.url
    error = repo.error("shelf", "add", company.url, "--name", "again")
    assert "mounted as `company`" in error["message"]
    assert len(list(repo.state.glob("mounts/*/"))) == 1


def test_a_rename_keeps_its_work_and_removal_ends_the_agreement(repo, company):
    mounted(repo, company, "--shared")
    repo.add("Tag each release", "--shelf", "company")
    settings = repo.read(".teamlore.toml")
    repo.write(".teamlore.toml", settings.replace("mounts.company", "mounts.org"))
    assert [record.shelf for record in repo.memory.records()] == ["org"]
    repo.write(".teamlore.toml", "")
    assert "has a branch to push" in repo.run("shelf", "list").stderr
    repo.run("undo", "--yes")
    repo.write(".teamlore.toml", settings.replace("mounts.company", "mounts.org"))
    assert repo.json("shelf", "remove", "org", "--shared")["unpushed"] == []
    repo.write(".teamlore.toml", settings)
    assert sync_states(repo, status=1) == ["not-agreed"]


def test_work_done_in_the_copy_is_not_lost(repo, company, new_repo):
    shelf_folder = repo.root / mounted(repo, company)["path"]
    copy = new_repo(shelf_folder.parent, init=False)
    accepted = repo.apply("propose", "Tag each release", "--shelf", "company")
    push(accepted)
    copy.git("switch", "--quiet", accepted["branch"])
    copy.commit("A fix from the review")
    copy.write("lore/draft.md", "# Half a thought\n")
    assert "put aside" in repo.run("shelf", "sync").stderr
    assert len(repo.ids()) == 1
    assert repo.json("shelf", "remove", "company")["unpushed"] == [accepted["branch"], "stash"]
    copy.git("stash", "pop")
    assert copy.read("lore/draft.md") == "# Half a thought\n"


def test_a_mount_past_the_limit_keeps_its_last_copy(repo, company, monkeypatch):
    mounted(repo, company)
    for number in range(3):
        company.record(f"more-{number}", f"More {number}")
    company.commit()
    monkeypatch.setattr(limits, "RECORDS", 3)
    (synced,) = mount.sync(Project(str(repo.root)), [], [], progress=lambda done, total: None)
    assert synced.state == "failed"
    assert "the limit is 3" in synced.message
    assert len(repo.ids()) == len(list(repo.state.glob("mounts/*/lore/**/*.md"))) == 1
