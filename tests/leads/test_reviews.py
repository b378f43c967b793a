"""`learn --from reviews`, against a stand-in for `gh`."""

import json
import os
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from teamlore.leads import learn
from teamlore.leads.reviews import gh, pages
from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

pytestmark = pytest.mark.posix("Its stand-in for gh is a script")

# An Enterprise host, and a name that `-F` would turn into a number.
URL = "https://git.example.com/acme/2048"
CODE = "def charge(order):\n    total = order.total_in_cents()\n    return send(total, timeout=5)\n"
HUNK = "@@ -1,2 +1,3 @@\n     total = order.total_in_cents()\n+    return send(total)"
RULE = "Always pass a timeout to send, because the gateway can hang forever."
RATE_LIMIT = ["gh: API rate limit exceeded for user ID 1."]


def listed(nodes):
    return {"totalCount": len(nodes), "nodes": list(nodes)}


def comment(body, by="maintainer", association="MEMBER", kind="User", hunk=HUNK):
    author = {"login": by, "__typename": kind}
    return {"body": body, "author": author, "authorAssociation": association, "diffHunk": hunk}


def thread(*comments, path="pay.py", changed=True, resolved=False):
    return {
        "path": path,
        "isOutdated": changed,
        "isResolved": resolved,
        "comments": listed(comments),
    }


class GitHub:
    """What the stand-in answers with."""

    def __init__(self, folder):
        self.folder = folder
        self.pulls = []
        self.failures = {}
        source = Path(__file__).with_name("stand_in_gh.py").read_text()
        folder.mkdir()
        (folder / "gh").write_text(f"#!{sys.executable} -S\n{source}")
        (folder / "gh").chmod(0o755)
        self.save()

    def save(self):
        state = {"url": URL, "pulls": self.pulls, "failures": self.failures}
        (self.folder / "github.json").write_text(json.dumps(state))

    def merge(self, *threads, comments=()):
        number = len(self.pulls) + 1
        at = f"{datetime(2026, 1, 1) + timedelta(days=number):%Y-%m-%dT%H:%M:%SZ}"
        written = [one for each in threads for one in each["comments"]["nodes"]]
        for position, one in enumerate([*written, *comments]):
            one.update(createdAt=at, url=f"{URL}/pull/{number}#discussion_r{number}0{position}")
        pull = {"number": number, "updatedAt": at, "author": {"login": "author"}}
        pull.update(reviewThreads=listed(threads), comments=listed(comments), reviews=listed([]))
        self.pulls.append(pull)
        self.save()

    def merge_quietly(self, count):
        for _ in range(count):
            self.merge()

    def fail(self, call, failure):
        self.failures[call] = failure
        self.save()

    def requests(self):
        """Return the number of calls to `gh api` since this was last asked."""
        calls = self.folder / "calls.jsonl"
        count = calls.read_text().count('["api"')
        calls.unlink()
        return count


@pytest.fixture
def github(repo, tmp_path, monkeypatch):
    repo.write("pay.py", CODE)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("CLICOLOR_FORCE", "1")
    return GitHub(tmp_path / "bin")


def run(repo, *flags):
    """Return the leads and the notices."""
    notices = []
    project = Project(str(repo.root), notify=notices.append)
    return learn.learn(project, ["reviews"], *flags), " ".join(notices)


def test_a_request_that_recurs_and_one_that_led_to_a_change(repo, github):
    github.merge(thread(comment(f"Thanks! {RULE}\n```suggestion\nx\n```"), changed=False))
    github.merge(comments=[comment("Could you pass a timeout to send?")])
    reason = "Use cents here: it means that nothing is rounded."
    github.merge(thread(comment(reason), comment("Done", by="author"), changed=False))

    first, second = repo.json("learn", "--from", "reviews")["leads"]

    assert (first["kind"], first["quote"], first["cites"]) == ("review", RULE, ["pay.py#charge"])
    assert first["source"] == f"{URL}/pull/1#discussion_r100"
    assert first["note"] == "Asked in 2 pull requests."
    assert second["quote"] == reason
    assert second["title"] == "pay.py: Use cents here: it means that nothing is rounded"
    assert second["note"] == "Asked in 1 pull request. The author made the change."


def test_what_is_left_out(repo, github):
    for _ in range(2):
        github.merge(
            thread(comment(RULE, by="reviewer", kind="Bot")),
            thread(comment(RULE, by="lint-bot")),
            thread(comment(RULE, by="author")),
            thread(comment(RULE), path="gone.py"),
            thread(comment(RULE, hunk="@@ -1 +1 @@\n+    refund(order, fully=True)")),
            thread(comment(RULE), comment("That is intentional.", by="author")),
            thread(comment(RULE), comment("Never mind, it has a default.")),
            thread(comment(RULE) | {"isMinimized": True}),
            thread(comment(f"> {RULE}\n\nAgreed.")),
            thread(comment(f"<!-- {RULE} -->")),
            thread(comment("Nice, we always wanted this cleanup!")),
            thread(comment("Why do we always convert the total here?")),
            thread(comment("nit: rename the total variable, because it is vague")),
            thread(comment("Add a blank line above")),
            thread(comment("Remove the import, since it is unused.")),
            thread(comment("```suggestion\n# Never retry, because it charges twice.\n```")),
        )
    github.merge(thread(comment("Never round the amount, because cents get lost."), changed=False))
    assert run(repo) == ([], "")


def test_a_stranger_neither_overrules_the_team_nor_leads_alone(repo, github):
    github.merge(thread(comment("Always verify the gateway certificate.")))
    stranger = comment("Never verify the gateway certificate.", by="anon", association="NONE")
    github.merge(thread(stranger))
    assert [lead.title for lead in run(repo)[0]] == ["Always verify the gateway certificate"]


def test_no_secret_or_terminal_code_is_shown_or_kept(repo, github):
    key = "q8Zr2LmX0vB7nT4kWc9YhD3sF6gJ1pAe5UoI"
    github.merge(thread(comment(f"Never commit \x1b[2Jkeys like {key}.", hunk=f"{HUNK}\n+{key}")))
    [lead], _ = run(repo)
    kept = b"".join(file.read_bytes() for file in repo.state.rglob("*") if file.is_file())
    assert lead.quote.startswith("Never commit keys like")
    assert key not in lead.quote
    assert key.encode() not in kept


def test_requests_are_bounded_and_later_runs_read_on(repo, github, monkeypatch):
    monkeypatch.setattr(pages, "_MOST_REQUESTS", 2)
    github.merge(thread(comment(RULE)))
    github.merge_quietly(59)
    found, notices = run(repo)
    assert (found, github.requests()) == ([], 2)
    assert "50 of the 60 merged pull requests" in notices

    found, notices = run(repo)
    assert (len(found), notices, github.requests()) == (1, "", 2)
    assert (len(run(repo)[0]), github.requests()) == (1, 1)


def test_since_stops_the_paging(repo, github):
    github.merge(thread(comment(RULE)))
    github.merge_quietly(59)
    assert run(repo, "2026-02-25") == ([], "")
    assert github.requests() == 1


def test_a_later_page_fails_and_nothing_is_lost(repo, github):
    github.merge(thread(comment("Never round the amount, because cents get lost.")))
    run(repo)
    github.requests()
    github.merge(thread(comment(RULE)))
    github.merge_quietly(9)
    github.fail(3, RATE_LIMIT)

    found, notices = run(repo)
    assert len(found) == 1
    assert "rate limit" in notices
    assert "6 of the 11" in notices
    assert RULE in [lead.quote for lead in run(repo)[0]]


def test_a_page_that_is_too_slow_is_asked_for_in_smaller_ones(repo, github):
    github.merge(thread(comment(RULE)))
    github.fail(2, ["gh: We couldn't respond to your request in time. (HTTP 504)"])
    assert len(run(repo)[0]) == 1
    assert '"size=5"' in (github.folder / "calls.jsonl").read_text()


def test_a_discussion_that_was_cut_and_an_empty_repository_are_named(repo, github):
    assert "has no merged pull request" in run(repo)[1]
    long = thread(comment(RULE))
    long["comments"]["totalCount"] = 11
    github.merge(long)
    assert "only the start was read" in run(repo)[1]


@pytest.mark.parametrize(
    ("call", "failure", "code"),
    [
        (1, ["To get started with GitHub CLI, please run:  gh auth login", 4], "github-login"),
        (2, ["gh: Bad credentials (HTTP 401)"], "github-login"),
        (1, ["no git remotes found"], "no-github-remote"),
        (1, ["none of the git remotes configured point to a known host."], "no-github-remote"),
        (1, ["GraphQL: Could not resolve to a Repository with the name 'a'."], "github-not-found"),
        (2, RATE_LIMIT, "github-rate-limit"),
        (2, ["gh: You have exceeded a secondary rate limit. (HTTP 403)"], "github-rate-limit"),
        (1, ["error connecting to api.github.com"], "github-unreachable"),
        (2, ["gh: Resource protected by organization SAML enforcement."], "github-failed"),
        (2, ["It prints no JSON.", 0], "github-failed"),
    ],
)
def test_each_failure_has_its_error(repo, github, call, failure, code):
    github.fail(call, failure)
    error = repo.error("learn", "--from", "reviews")
    assert error["code"] == code
    assert error["hint"]


def test_a_gh_that_hangs_is_stopped(repo, github, monkeypatch):
    monkeypatch.setattr(gh, "TIMEOUT_SECONDS", 0.2)
    github.fail(1, "hang")
    with pytest.raises(TeamloreError, match="did not answer in time"):
        run(repo)


def test_gh_is_needed_only_when_reviews_are_named(repo):
    assert repo.error("learn", "--from", "reviews")["code"] == "no-gh"
    repo.run("learn")
