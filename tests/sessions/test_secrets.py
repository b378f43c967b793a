"""No way from a transcript to an episode, a lesson or the ledger carries a secret."""

import json

import pytest

from teamlore.sessions import excerpts

NOISE = "q7Lm2Zr9Tb4Wc8Yd1Hf6Jg3Kn5Pv0Sx7Ae2B"
HEX = "9f3c1a7e5b2d48c6a0e1f4b7d9c25a83"
PASSWORD = "Tr0ub4" + "dor_3"
FILLER = "an ordinary line of output\n"
LEAKS = [
    (f"DATADOG_APP_KEY={HEX} ./report", HEX),
    (f"SMTP_PASSWORD_PROD={PASSWORD} ./mail", PASSWORD),
    (f"docker login r.invalid \\\n  -u app \\\n  -p {PASSWORD}", PASSWORD),
    (f"vault kv get hvs.{NOISE}", NOISE),
    (f"wget https://a.invalid/b?sv=1&sig={HEX}", HEX),
    (f"git clone https://{HEX}@git.invalid/a", HEX),
    (f"apply <<E\r\n- name: DB_PASSWORD\r\n  value: {PASSWORD}\r\nE", PASSWORD),
    (f"fetch <<E\nmachine h.invalid\nlogin app\npassword {PASSWORD}\nE", PASSWORD),
    (f"post '{json.dumps(json.dumps({'password': PASSWORD}))}'", PASSWORD),
]


def kept_by(repo):
    files = [path for path in repo.root.rglob("*") if path.is_file()]
    return b"".join(path.read_bytes() for path in files).decode(errors="replace")


@pytest.mark.parametrize(("leak", "secret"), LEAKS, ids=range(len(LEAKS)))
def test_a_lesson_is_proposed_without_the_secret(repo, talk, leak, secret):
    error = f"ConnectionError: the exporter rejected its settings: {leak}"
    for start in ("2026-03-02T10:00:00", "2026-03-04T10:00:00"):
        chat = talk(start=start).ask(f"Run {leak}").answer(f"I decided to keep {leak}")
        chat.fails(leak, error).edits("src/db.py").passes(leak)
        reflection = chat.reflect()
    repo.run("budget")
    assert [proposal["state"] for proposal in reflection["proposals"]] == ["pending"]
    kept = kept_by(repo)
    assert "the exporter rejected" in kept
    assert secret[:6] not in kept and secret[-6:] not in kept


def test_a_secret_is_also_removed_where_it_is_repeated_bare(repo, talk):
    chat = talk().ask(f"Try {PASSWORD} for the cache")
    chat.fails(f"redis-cli -a {PASSWORD} ping", f"error: {PASSWORD} was not accepted")
    chat.passes("cat .env", f"API_KEY={HEX}").fails(f"./connect {HEX}", "error: refused")
    episode = chat.episode()
    assert episode["task"] == "Try [redacted] for the cache"
    assert episode["metrics"]["errors"] == 2
    assert PASSWORD not in kept_by(repo) and HEX not in kept_by(repo)


def test_a_key_of_no_known_form_is_removed_and_a_hash_stays(talk):
    chat = talk().ask("Go").fails("./sync", f"error: {NOISE} may not read {HEX}")
    episode = chat.episode()
    assert episode["events"][1]["content"].endswith(f"[redacted] may not read {HEX}")


@pytest.mark.parametrize(
    "leak",
    [
        f"- name: DB_PASSWORD\n  value: {PASSWORD}\n",
        f"machine h.invalid\nlogin app\npassword\n{PASSWORD}\n",
        f"https://app:{PASSWORD}@db.invalid\n",
    ],
    ids=["pair", "netrc", "url"],
)
def test_no_cut_parts_a_value_from_its_name(leak):
    long = FILLER * 1000
    for edge in (8000, 10_000):
        for shift in range(edge - len(leak) - 2, edge + 2, 3):
            near = long[: shift - 1] + "\n"
            for text in (near + leak + long, long + leak + near):
                assert PASSWORD[:5] not in excerpts.clean(text)


def test_a_key_that_lost_its_first_line_is_dropped(repo, talk):
    body = f"{HEX}{HEX}\n" * 300
    begin, end = (f"-----{word} PGP PRIVATE" + " KEY BLOCK-----\n" for word in ("BEGIN", "END"))
    chat = talk().ask("Go").fails("./sign", FILLER * 1000 + begin + body + end)
    assert chat.episode()["metrics"]["errors"] == 1
    assert HEX not in kept_by(repo)


def test_lines_that_are_joined_make_no_secret(talk):
    chat = talk().ask(f"Log in with the password\n\n{PASSWORD}\n\nand go on")
    episode = chat.episode()
    assert episode["task"] == "Log in with the password [redacted] and go on"
