"""A snapshot that holds a secret is refused."""

import itertools
import json

import pytest

NOISE = "q7Lm2Zr9Tb4Wc8Yd1Hf6Jg3Kn5Pv0Sx7Ae2B"
TOKEN = "ghp_" + NOISE
PASSWORD = "Tr0ub4" + "dor&3"


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"notes": f"key\t{TOKEN}"}),
        json.dumps({"notes": f"key\r{TOKEN}"}),
        json.dumps({"notes": f"\x1b[31m{TOKEN}"}),
        json.dumps(TOKEN).replace("g", "\\u0067"),
        json.dumps({TOKEN: True}),
        json.dumps({"log": json.dumps([json.dumps({"a": f"x\n{TOKEN}"})])}),
        json.dumps({"env": {"SMTP_PASSWORD_PROD": PASSWORD}}),
        json.dumps({"password": f'a"{PASSWORD}'}),
        json.dumps({"api_keys": [NOISE]}),
        json.dumps({"DD_APP_KEY": {"type": "text", "value": NOISE}}),
        json.dumps([{"value": PASSWORD, "from": {"file": "a"}, "name": "DB_PASSWORD"}]),
        json.dumps({"config": json.dumps({"passwords": [PASSWORD]})}),
        json.dumps({"run": ["redis-cli", "-a", PASSWORD]}),
        json.dumps({"lines": ["- name: DB_PASSWORD", f"  value: {PASSWORD}"]}),
        json.dumps({"notes": f"password\t=\t'{PASSWORD}'"}),
        "[" * 200 + json.dumps(TOKEN) + "]" * 200,
    ],
    ids=itertools.count(),
)
def test_a_secret_is_seen_as_it_reads_once_decoded(repo, content):
    error = repo.error("snapshot", "save", "--identifier", "a", "--content", content)
    assert error["code"] == "secret"
    assert NOISE[:8] not in json.dumps(error)
    assert PASSWORD not in json.dumps(error)
    assert repo.json("snapshot", "list")["count"] == 0


def test_the_error_says_where_the_secret_is(repo):
    def message(identifier="a", session="s", content="1"):
        flags = ("--identifier", identifier, "--session-id", session, "--content", content)
        return repo.error("snapshot", "save", *flags)["message"]

    assert message(identifier=f"a\t{TOKEN}").startswith("The identifier holds")
    assert message(session=f"a\t{TOKEN}").startswith("The session id holds")
    content = json.dumps({"done": ["a"], "next": ["b", TOKEN], "notes": "c"})
    assert message(content=content).startswith("`next` in the snapshot holds")


def test_working_state_about_secrets_is_saved(repo):
    content = {
        "next": ["rotate the password", "Sprint42", "check the token"],
        "password": "rotated",
        "tests_pass": "partially",
        "token": {"expires": "2026-03-01", "value": "spacing.inline.200"},
        "tokens": 1234567,
        "keys": ["user-2026", "9fceb02d0ae598e95dc970b74767f19372d61af8"],
        "env": [{"name": "DB_PASSWORD", "value": "$(DbPassword)"}, {"PWD": "/opt/agent1"}],
        "notes": "password: required\nsecret: tls-cert-2026",
    }
    flags = ("--identifier", "password-reset-2026", "--content", json.dumps(content))
    repo.run("snapshot", "save", *flags)
    assert repo.json("snapshot", "load")["content"] == content
