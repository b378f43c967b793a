import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from web.client import Client, form_in, words_in

SEND = "def send(row):\n    return post(row, timeout={})\n"


@pytest.fixture
def client(address):
    return Client(address)


@pytest.fixture
def upload(repo):
    """Return the id of a record that a commit has put in doubt."""
    repo.write("send.py", SEND.format(30))
    record = repo.add("Uploads time out after 30 seconds", "--cite", "send.py#send")
    repo.commit()
    repo.write("send.py", SEND.format(5))
    repo.commit("Fail sooner")
    return record["id"]


def doubted(repo):
    return [record.id for record in repo.memory.records(doubtful=True)]


def verdicts(page):
    return re.findall(r'name="verdict" value="(\w+)"', page)


def decide(client, page, verdict):
    return client.post("/doubt/decide", form_in(page, "/doubt/decide") | {"verdict": verdict})


def undo(client, page):
    return client.post("/doubt/undo", form_in(page, "/doubt/undo"))


def proposals_on_disk(repo):
    return [*repo.state.glob("inbox/*.json"), *repo.state.glob("rejected/*.json")]


@pytest.mark.parametrize("review", ["local", "pull-request"])
@pytest.mark.parametrize("verdict", ["confirm", "retire"])
def test_a_verdict_is_written_at_once_and_undo_leaves_no_trace(
    repo, client, upload, verdict, review
):
    repo.write(".teamlore.toml", f'review = "{review}"\n')
    before = repo.files()
    page = client.get("/doubt")
    for _ in range(2):
        assert "timeout=30" in words_in(page) and "timeout=5" in words_in(page)
        page = decide(client, page, verdict)
        assert "No record is in doubt" in page
        assert ("merging the pull request" in page) == (review == "pull-request")
        assert repo.ids() == ([upload] if verdict == "confirm" else [])
        assert doubted(repo) == proposals_on_disk(repo) == []
        page = undo(client, page)
        assert (repo.files(), doubted(repo), proposals_on_disk(repo)) == (before, [upload], [])


@pytest.mark.parametrize("verdict", ["confirm", "retire"])
@pytest.mark.parametrize("what", ["code", "record", "inbox"])
def test_a_verdict_on_what_has_changed_since_is_refused(repo, client, upload, what, verdict):
    page = client.get("/doubt")
    if what == "code":
        repo.write("send.py", SEND.format(5) + "    otters()\n")
    elif what == "record":
        repo.write(f"lore/{upload}.md", repo.read(f"lore/{upload}.md") + "\nAnd otters.\n")
    else:
        repo.run("edit", upload, "--tag", "slow")
    before = repo.files(), proposals_on_disk(repo)
    refusal = decide(client, page, verdict)
    assert "Nothing was done" in refusal
    assert ("A proposal about it waits" if what == "inbox" else "otters") in refusal
    assert (repo.files(), proposals_on_disk(repo)) == before


def test_the_same_request_twice_decides_once(repo, client, upload):
    before = repo.files()
    page = client.get("/doubt")
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: decide(client, page, "confirm"), range(2)))
    assert all("Confirmed" in answer for answer in answers)
    assert "no longer in high doubt" in decide(client, page, "retire")
    for answer in answers:
        assert "/doubt/undo" not in undo(client, answer)
    assert repo.files() == before


def test_showing_a_case_changes_nothing(repo, client, upload):
    repo.write("send.py", SEND.format(6))
    before = repo.files(), repo.git("count-objects")
    assert verdicts(client.get("/doubt")) == ["confirm", "retire"]
    assert (repo.files(), repo.git("count-objects"), proposals_on_disk(repo)) == (*before, [])


def test_a_record_whose_code_is_gone_can_be_edited_or_retired(repo, client, upload):
    repo.git("rm", "--quiet", "send.py")
    page = client.get("/doubt")
    assert verdicts(page) == ["retire"]
    assert "timeout=30" in words_in(page) and "back=%2Fdoubt" in page
    assert "the file is gone" in decide(client, page, "confirm")
    decide(client, page, "retire")
    assert repo.ids() == proposals_on_disk(repo) == []


def test_a_change_outside_the_cited_code_is_shown(repo, client):
    code = "WAIT = {}\n" + "\n" * 30 + "def send(row):\n    return post(row, timeout=WAIT)\n"
    repo.write("send.py", code.format(30))
    repo.add("Uploads time out after 30 seconds", "--cite", "send.py#send")
    repo.commit()
    repo.write("send.py", code.format(5))
    repo.commit("Fail <b>sooner")
    page = client.get("/doubt")
    removed = re.findall(r'<td class="old">(.*?)</td>', page)
    assert [words_in(line) for line in removed] == ["WAIT = 30"]
    assert "Fail &lt;b&gt;sooner" in page
    decide(client, page, "confirm")
    assert doubted(repo) == []


def test_a_record_that_cites_nothing_is_confirmed_with_an_observation(repo, client):
    repo.write("tools/deploy.sh", "rsync --archive . host:\n")
    repo.commit()
    record = repo.add("Run tools/deploy.sh to release")["id"]
    repo.commit()
    repo.git("rm", "--quiet", "tools/deploy.sh")
    repo.commit()
    page = client.get("/doubt")
    assert "rsync --archive" in words_in(page)
    observation = re.search(r"Still true after the change to \S+ in \w+", words_in(page))[0]
    decide(client, page, "confirm")
    assert doubted(repo) == [] and observation in repo.memory.get(record).body


def test_a_pending_proposal_is_offered_instead(repo, client, upload):
    proposal = repo.json("confirm", upload)["proposal"]
    page = client.get("/doubt")
    assert verdicts(page) == []
    assert re.search(rf'href="/\?id={proposal}&[^>]*data-key="p"', page)


def test_a_read_only_record_can_be_replaced(repo, client):
    repo.write("tools/deploy.sh", "rsync\n")
    repo.write("AGENTS.md", "# Rules\n\n## Releases\n\nRun `tools/deploy.sh` to release.\n")
    repo.commit()
    repo.git("rm", "--quiet", "tools/deploy.sh")
    repo.commit()
    page = client.get("/doubt")
    assert verdicts(page) == [] and "/file?path=AGENTS.md" in page
    form = form_in(page, "/doubt/replace") | {"body": "Push a tag."}
    assert "Push a tag.</textarea>" in client.post("/doubt/replace", form | {"title": " "})
    client.post("/doubt/replace", form | {"title": "A tag makes a release"})
    (proposal,) = repo.memory.inbox()
    repo.run("accept", proposal.id, "--yes")
    assert doubted(repo) == []


def test_what_a_retirement_lifts_is_shown_first(repo, client, upload):
    repo.apply("edit", upload, "--forbid", "sleep(...)")
    assert re.search(r"Retire: [^.]*sleep\(", words_in(client.get("/doubt")))


def test_undoing_a_committed_verdict_leads_to_its_reversal(repo, client, upload):
    page = decide(client, client.get("/doubt"), "retire")
    repo.commit()
    assert "its reversal waits here" in undo(client, page)
    assert [proposal.kind for proposal in repo.memory.inbox()] == ["undo"]


def test_text_stays_text_and_a_secret_is_not_shown(repo, client):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    repo.write("send.py", SEND.format(30))
    cites = "[{path: send.py, symbol: send}]"
    repo.record("a", f"<b>Wait 30 with {secret}", f"<b>It is 30. {secret}", cites=cites)
    repo.commit()
    repo.write("send.py", SEND.format(f"'<b>', token='{secret}'"))
    assert verdicts(client.get("/doubt")) == ["retire"]
    listing = re.search(r'href="([^"]*list=[^"]*)"', client.get("/folders"))[1]
    for page in (client.get("/doubt", id="<b>"), client.get("/map"), client.follow(listing)):
        assert "&lt;b&gt;Wait 30" in page
        assert "<b>" not in page and secret not in page


@pytest.mark.parametrize("verdict", ["confirm", "retire"])
def test_an_earlier_rejection_does_not_stop_a_verdict(repo, client, upload, verdict):
    repo.run("reject", repo.json(verdict, upload)["proposal"])
    decide(client, client.get("/doubt"), verdict)
    assert doubted(repo) == proposals_on_disk(repo) == []
