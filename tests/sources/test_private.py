"""A keeper shelf's two lists are committed, so they get no words that are not in git already."""

import random

import pytest

from teamlore.lookup import search
from teamlore.lookup.resolve import wanted
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft
from teamlore.sources import gaps, read, sweep, watchlist
from teamlore.system.project import Project

QUEUE = "memory/context-gaps.md"
WATCHLIST = "memory/context-watchlist.md"
URL = "https://wiki.example.org/plan"
TYPED = (
    "# Gaps\r\n"
    "\r\n"
    "- [pending] OPS-7 | standup | never opened\r\n"
    "| q3-okrs | all-hands | needs-link | a doc |\r\n"
    "- [ ] launch date - status: drift - moved by a week\r\n"
)


@pytest.fixture
def project(repo):
    repo.record("timeout", "Export timeout", "Exports time out after 30 seconds.")
    repo.write("memory/decisions.md", "# Decisions\n")
    repo.write(QUEUE, TYPED)
    repo.write(WATCHLIST, f"# Watch\n\n- docs\n- {URL}\n- main\n")
    repo.write("docs/plan.md", "We decided to ship **OPS-1** first.\n")
    repo.write(".gitignore", "ignored/\n")
    repo.commit()
    return Project(str(repo.root))


def statuses(project):
    return {gap.text: gap.status for gap in gaps.listed(project, closed_too=True)}


def retype(repo, old, new):
    assert old in repo.read(QUEUE)
    repo.write(QUEUE, repo.read(QUEUE).replace(old, new, 1))


@pytest.mark.parametrize("seed", range(3))
def test_looking_changes_no_file_and_deciding_adds_no_private_word(repo, project, tmp_path, seed):
    """Every private text here has `hush` in it."""
    chance = random.Random(seed)
    private_text = (
        "We decided on HUSH-12, OPS-1 and OPS-7 with Hush Marsh.\n\n"
        "Hush: exports now time out after 90 hush seconds.\n\n"
        f"Exports now time out after 90 seconds, hush. See {URL}/hush?page=2.\n"
    )
    outside = tmp_path / "hush.txt"
    outside.write_text(private_text)
    ignored = repo.write("ignored/hush.md", private_text)
    untracked = repo.write("drafts/hush.md", private_text)
    repo.write("docs/plan.md", repo.read("docs/plan.md") + "\nWe decided on HUSH-13.\n")
    sources = [str(ignored), str(untracked), str(outside)]
    source_names = [URL, "OPS-7", "docs/plan.md"]
    addresses = [f"{URL}?hush=1", f"{URL}#hush", "https://hush@example.org/a"]

    def some_gap():
        return chance.choice(gaps.listed(project, closed_too=True)).key

    looks = [
        lambda: read.of_file(project, chance.choice(sources)),
        lambda: read.read(project, chance.choice(source_names), private_text.encode()),
        lambda: search.note_miss(project, "hush rota", wanted((), (), None, False)),
        lambda: sweep.sweep(project),
        lambda: gaps.listed(project),
    ]
    decisions = [
        lambda: gaps.skip(project, [some_gap()]),
        lambda: gaps.mute(project, [some_gap()], undo=chance.random() < 0.3),
        lambda: gaps.link(project, some_gap(), chance.choice([*sources, addresses[0]])),
        lambda: watchlist.add(project, chance.choice([*sources, *addresses, "drafts"]), 3),
    ]
    for action in chance.sample([*looks, *decisions] * 4, 36):
        before = repo.files()
        action()
        assert action in decisions or repo.files() == before
    gaps.mute(project, [gap.key for gap in gaps.listed(project)], undo=False)
    assert statuses(project)["HUSH-12"] == statuses(project)["hush rota"] == "muted"
    assert "hush" not in (repo.read(QUEUE) + repo.read(WATCHLIST)).lower()
    assert repo.git("diff", "--name-only", "memory").split() == [QUEUE]


def test_a_sweep_and_a_hook_leave_the_checkout_clean(repo, project):
    first = repo.json("gaps", "sweep")
    assert [reading["source"] for reading in first["read"]] == ["docs/plan.md", "git:main"]
    read.read(project, URL, b"Nothing much.")
    assert sweep.sweep(project).unchanged == ["docs", URL, "main"]
    assert "OPS-1" in repo.hook("claude", "start")["hookSpecificOutput"]["additionalContext"]
    assert repo.git("status", "--porcelain") == ""


def test_triage_changes_only_the_status_of_a_typed_line(repo, project):
    gaps.mute(project, ["q3-okrs"], undo=False)
    gaps.link(project, "OPS-7", f"{URL}/7")
    expected = TYPED.replace("| needs-link |", "| muted |").replace("[pending]", "[needs-link]")
    assert repo.read(QUEUE) == expected
    assert [gap.link for gap in gaps.listed(project) if gap.text == "OPS-7"] == [f"{URL}/7"]


def test_a_status_typed_by_hand_outranks_what_this_clone_knows(repo, project):
    read.read(project, "mail", b"We decided on OPS-7.")
    read.read(project, "OPS-7", b"Reports gain a totals row.")
    gaps.skip(project, ["q3-okrs"])
    assert statuses(project)["OPS-7"] == "auto-read"
    retype(repo, "[pending]", "[Muted]")
    retype(repo, "| needs-link |", "| needs-user |")
    retype(repo, "- [ ]", "- [x]")
    assert statuses(project) == {"OPS-7": "muted", "q3-okrs": "needs-user", "launch date": "muted"}
    assert "OPS-7" not in str(repo.hook("claude", "start"))
    gaps.mute(project, ["launch date"], undo=True)
    assert "- [ ] launch date - status: pending - moved" in repo.read(QUEUE)


def test_teammates_share_skips_and_the_muting_of_committed_words(repo, project, tmp_path):
    sweep.sweep(project)
    gaps.mute(project, ["OPS-1"], undo=False)
    gaps.skip(project, ["OPS-7"])
    gaps.skip(project, ["OPS-7"])
    repo.commit()
    theirs = Project(str(repo.clone(tmp_path / "clone").root))
    sweep.sweep(theirs)
    gaps.skip(theirs, ["OPS-7"])
    assert statuses(theirs)["OPS-1"] == statuses(theirs)["OPS-7"] == "muted"


def test_a_rejected_proposal_opens_a_shared_gap_again(repo, project):
    receipt = gaps.ingest(project, "q3-okrs", Draft(title="The goals are in the wiki"))
    assert "| ingested |" in repo.read(QUEUE)
    repo.run("reject", receipt.proposal)
    assert statuses(project)["q3-okrs"] == "needs-link"


def test_local_lists_stay_when_a_keeper_shelf_appears(repo):
    project = Project(str(repo.root))
    read.read(project, "standup", b"See OPS-7 and OPS-8.")
    gaps.mute(project, ["OPS-7"], undo=False)
    watchlist.add(project, URL, None)
    repo.write("memory/decisions.md", "# Decisions\n")
    repo.write(QUEUE, "- [pending] OPS-7\n- [pending] OPS-9\n")
    repo.write(WATCHLIST, "- notes.md\n")
    assert statuses(project) == {"OPS-7": "muted", "OPS-8": "needs-link", "OPS-9": "pending"}
    assert [watched.target for watched in watchlist.every(project)] == ["notes.md", URL]
    watchlist.remove(project, URL)
    watchlist.remove(project, "notes.md")
    assert watchlist.every(project) == []


def test_only_a_public_target_joins_the_keeper_s_watchlist(repo, project):
    repo.write("ignored/a.md", "")
    for target in ("docs/plan.md", f"{URL}/2", "ignored"):
        watchlist.add(project, target, None)
    assert "this clone only" in repo.run("gaps", "watch", f"{URL}?page=2").stderr
    added = [line.split("`")[1] for line in repo.diff()[WATCHLIST]]
    assert added == ["docs/plan.md", f"{URL}/2"]
    assert [watched.target for watched in watchlist.every(project)][-2:] == [
        "ignored",
        f"{URL}?page=2",
    ]


def test_a_list_in_a_legacy_code_page_is_read_but_not_rewritten(repo, project):
    data = f"{TYPED}Ask Zoë.\r\n".encode("cp1252")
    repo.write(QUEUE, data)
    with pytest.raises(TeamloreError, match=f"{QUEUE}:6: .* not valid UTF-8"):
        gaps.mute(project, ["OPS-7"], undo=False)
    assert repo.files()[QUEUE] == data
    assert statuses(project)["OPS-7"] == "pending"


def test_lists_and_sources_that_are_not_checked_out(repo, project):
    repo.git("sparse-checkout", "set", "--no-cone", "/*", "!/docs/", f"!/{QUEUE}")
    (failure,) = sweep.sweep(project).failed
    assert failure.message.startswith("docs is tracked by git, but is not checked out")
    assert repo.error("read", "docs/plan.md")["code"] == "not-checked-out"
    read.read(project, "docs/plan.md", b"We decided on OPS-1.")
    listed = repo.run("gaps")
    assert "OPS-1" in listed.stdout
    assert f"{QUEUE} is tracked by git" in listed.stderr

    repo.git("sparse-checkout", "add", f"!/{WATCHLIST}")
    for command in (["mute", "OPS-1"], ["watch", f"{URL}/2"], ["watch", URL, "--remove"]):
        assert repo.error("gaps", *command)["code"] == "not-checked-out"
    assert repo.git("status", "--porcelain") == ""


def test_in_pull_request_mode_only_committed_words_are_written_at_once(repo, project):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.commit()
    private = repo.write("ignored/a.md", "Exports now time out after 90 seconds. See OPS-2.")
    repo.write("docs/plan.md", repo.read("docs/plan.md") + "\nWe decided on OPS-3.\n")
    drift = read.of_file(project, str(private)).drift[0].key
    read.of_file(project, "docs/plan.md")
    before = repo.files()
    for name, title in ((drift, None), ("OPS-2", "In my own words"), ("OPS-3", None)):
        receipt = gaps.ingest(project, name, Draft(title=title))
        assert receipt.state == "pending"
        assert "waits in this clone's inbox" in receipt.warnings[-1]
    assert repo.files() == before
    for name in ("OPS-1", "q3-okrs"):
        assert gaps.ingest(project, name, Draft()).state == "written"


@pytest.mark.parametrize(
    ("url", "is_shared"),
    [
        ("https://example.org/s/k3j9x0a7b2m4q8z/plan", False),
        ("https://example.org/changelog/2026-releases", True),
    ],
)
def test_a_sharing_link_stays_off_the_committed_watchlist(repo, url, is_shared):
    repo.write("memory/decisions.md", "# Decisions\n")
    repo.commit()
    repo.run("gaps", "watch", url)
    assert [watched["target"] for watched in repo.json("gaps", "watch")["watchlist"]] == [url]
    assert bool(repo.git("status", "--porcelain")) == is_shared
