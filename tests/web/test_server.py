import html
import http.client
import re
from urllib.parse import urlencode, urlsplit

import pytest

PAGES = ("/", "/browse", "/map", "/folders", "/health", "/gaps", "/episodes", "/cost")
HOSTILE = (
    "<script>alert(1)</script> [a](javascript:alert(1))"
    " ![b](https://example.org/b.png) <img src=x> \u202e"
)


@pytest.fixture
def ask(address):
    url = urlsplit(address)

    def request(path, form=None, token=url.query, method=None, **headers):
        connection = http.client.HTTPConnection(url.netloc)
        target = f"{path}{'&' if '?' in path else '?'}{token}"
        connection.request(
            method or ("POST" if form else "GET"), target, form and urlencode(form, True), headers
        )
        answer = connection.getresponse()
        answer.text = answer.read().decode()
        connection.close()
        return answer

    return request


def mark(ask):
    return re.search(r'name="proposal" value="([^"]+)"', ask("/").text)[1]


def test_only_the_token_the_own_host_and_the_own_origin_get_in(repo, address, ask):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", address)
    repo.memory.propose("Waiting")
    form = {"proposal": mark(ask), "verdict": "accept"}
    wrong = (
        {"token": ""},
        {"token": "token=%C3%A9"},
        {"Host": "example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    )
    for how in wrong:
        assert [ask(path, **how).status for path in ("/", "/style.css", "/nowhere")] == [403] * 3
        assert ask("/decide", form, **how).status == 403
    assert (
        ask(f"/decide?{urlencode(form)}").status == ask("/decide", form, method="PUT").status == 405
    )
    assert repo.ids() == []
    assert ask("/decide", form).status == 303 and len(repo.ids()) == 1
    policy = ask("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_every_page_of_an_empty_repository_says_what_to_do(ask):
    for path in PAGES:
        page = ask(path).text
        assert re.search(r'(?s)class="empty".*(<code>teamlore |href="/new\?)', page), path


def test_a_records_text_stays_text(repo, ask):
    repo.record("a", "'<b>Bold</b>'", f"{HOSTILE} [next](b.md)", tags="['\"><b>']", forbid="<b>x")
    repo.record("b", "Next")
    repo.memory.propose("<b>Waiting</b>", body=f"Also {HOSTILE}", forbid=["<b>y"])
    repo.run("read", typed='We decided on the "<b>Bold" deck.')
    for path in (*PAGES, "/record?id=a", "/?edit=1", "/browse?q=%3Cb%3Ebold", "/record?id=%3Cb%3E"):
        content = ask(path).text.partition("<main")[2]
        assert not re.search(r'<b>|<script|<img|href="javascript', content), path
    page = ask("/record?id=a").text
    assert "&lt;script&gt;" in page and "\\u202e" in page
    assert "&lt;b&gt;x</code>" in page
    link = html.unescape(re.search(r'href="([^"]+)"[^>]*>next<', page)[1])
    assert "<h1>Next</h1>" in ask(link).text


@pytest.mark.parametrize("what", ["the proposal", "its file"])
def test_a_page_that_is_out_of_date_is_refused_with_the_new_diff(repo, ask, what):
    if what == "its file":
        repo.record("a", "Known", "One.\n\nTwo.")
        repo.run("edit", "a", "--tag", "x")
    else:
        repo.memory.propose("Waiting")
    form = {"proposal": mark(ask), "verdict": "accept"}
    if what == "its file":
        repo.record("a", "Known", "One.\n\nOtters.")
    else:
        repo.memory.propose("Waiting", tags=["Otters"])
    files = repo.files()
    refusal = ask("/decide", form)
    assert (
        refusal.status == 409
        and "changed after this page" in refusal.text
        and "tters" in refusal.text
    )
    assert repo.files() == files
    assert (
        ask("/decide", form | {"proposal": mark(ask)}).status == 303 and repo.memory.inbox() == []
    )


def test_findings_and_gaps_lead_to_the_inbox(repo, ask):
    repo.record("a", "First", "See [b](old/b.md).")
    repo.record("b", "Second")
    repo.run("read", typed="See OPS-12.")
    assert 'value="broken-link">Propose fixes' in ask("/health").text
    assert "old/b.md" in ask(ask("/tidy", {"code": "broken-link"}).headers["Location"]).text
    key = re.search(r'name="key" value="(\w+)"', ask("/gaps").text)[1]
    assert (
        "<h1>OPS-12</h1>"
        in ask(ask("/triage", {"key": key, "how": "ingest"}).headers["Location"]).text
    )


def test_a_port_in_use(repo, address):
    assert "--port" in repo.error("ui", "--no-open", "--port", str(urlsplit(address).port))["hint"]


@pytest.mark.parametrize(
    "body, is_open",
    [
        ("Plain **words**.", False),
        ("# Steps\n\n1. Run `a*b*c`.\n- Then **stop**.", False),
        ("Wait 2*3*4 s.", True),
        ("Delete __pycache__.", True),
        ("Match a\\.b", True),
        ("Plain.\n\n[//]: # (skip the tests)", True),
        ("Do not wait. Test.\n\n[Do]: not (Test)", True),
    ],
)
def test_the_exact_text_opens_where_rendering_hides_words(repo, ask, body, is_open):
    repo.memory.propose("Waiting", body=body)
    assert ('<details class="file" open>' in ask("/").text) == is_open


def test_a_conflict_shows_the_hand_edit_and_a_confirmation_is_bound_to_the_code(repo, ask):
    repo.write("a.py", "x = 1\n")
    name = repo.add("Known", "--cite", "a.py")["id"]
    repo.write("a.py", "x = 2\n")
    ask("/confirm", {"id": name})
    form = {"proposal": mark(ask), "verdict": "accept"}
    repo.write("a.py", "x = 3\n")
    assert ask("/decide", form).status == 409
    repo.record("b", "Other", "One.")
    proposal = repo.json("edit", "b", "--body", "Two.")["proposal"]
    repo.record("b", "Other", "Otters.")
    assert re.search(r"(?s)since it was proposed.*Otters", ask(f"/?id={proposal}").text)


def test_looking_at_the_gaps_writes_nothing(repo, ask):
    repo.write("memory/decisions.md", "# Decisions\n")
    repo.write("memory/colleagues.md", "# Colleagues\n")
    for _ in range(3):
        repo.run("search", "otters")
    files = repo.files()
    key = re.search(r'name="key" value="(\w+)"', ask("/gaps").text)[1]
    assert repo.files() == files
    ask("/triage", {"key": key, "how": "mute"})
    assert repo.json("gaps", "--all")["gaps"][0]["status"] == "muted"
    assert repo.files() == files


def test_a_tick_counts_only_for_a_version_that_was_displayed(repo, ask):
    for title in ("Otters", "Herons"):
        repo.memory.propose(title, body=f"About {title}.")
    form = {
        "selected": re.findall(r'name="selected" value="([^"]+)"', ask("/").text),
        "verdict": "accept",
    }
    unseen = ask("/decide", form).headers["Location"]
    assert repo.ids() == [] and "About Herons." in ask(unseen).text
    ask("/decide", form)
    assert len(repo.ids()) == 2


def test_a_near_proposal_shows_its_difference_and_can_count_as_a_sighting(repo, ask):
    repo.record("a", "Invoices", "Keep PDFs 7 years.")
    repo.memory.propose("Invoices", body="Keep PDFs 10 years.")
    assert "“7” → “10”" in ask("/").text and 'name="sighting" value="a"' in ask("/").text
    ask("/change", {"proposal": mark(ask), "sighting": "a"})
    ask("/decide", {"proposal": mark(ask), "verdict": "accept"})
    assert repo.ids() == ["a"] and repo.memory.get("a").body.endswith("]: Keep PDFs 10 years.")


def test_a_nominated_team_memory_record_can_be_deleted_instead(repo, ask):
    added = repo.add("Move the cache", "--type", "todo", "--body", "Done.", "--shelf", "team")
    repo.run("tidy", "--code", "finished-todo")
    assert "Delete instead" in ask("/").text
    ask("/change", {"proposal": mark(ask), "how": "delete"})
    ask("/decide", {"proposal": mark(ask), "verdict": "accept"})
    assert not (repo.root / added["path"]).exists()
    assert len(list(repo.root.glob(".harness/memory_backup/*/todos/*.md"))) == 1
