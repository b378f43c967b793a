"""A `require` says which part of the cited code a record is about."""

import pytest

CODE = """WAIT = 30


def post(entry):
    with lock(entry, WAIT):
        store(entry, retries=3)
"""
TITLE = "Lock for 30 seconds before store, which retries 3 times"


def doubt(repo):
    findings = repo.json("check", status=None)["findings"]
    (finding,) = [finding for finding in findings if finding["doubt"]]
    return finding["doubt"], finding["message"]


def added(repo, require):
    repo.write("ledger.py", CODE)
    record = repo.add(TITLE, "--cite", "ledger.py#post", "--require", require)
    repo.commit()
    return record


@pytest.mark.parametrize(
    ("require", "old", "new", "level"),
    [
        ("with lock(...)", "store(entry, retries=3)", "queue.put(entry)", "low"),
        ("with lock(...)", "retries=3", "retries=5", "low"),
        ("with lock(...)", "WAIT = 30", "WAIT = 3", "high"),
        ("store(...)", "retries=3", "retries=5", "high"),
    ],
)
def test_only_a_change_elsewhere_in_the_place_is_low_doubt(repo, require, old, new, level):
    added(repo, require)
    repo.write("ledger.py", CODE.replace(old, new))
    assert doubt(repo)[0] == level


def test_required_code_that_has_left_is_high_doubt_though_the_words_miss_it(repo):
    added(repo, "(entry, WAIT)")
    repo.write("ledger.py", CODE.replace("(entry, WAIT)", "(entry.id, WAIT)"))
    repo.commit()
    commit = repo.git("rev-parse", "--short=7", "HEAD").strip()
    level, message = doubt(repo)
    assert level == "high"
    assert f"requires `(entry, WAIT)`, which ledger.py#post no longer has ({commit})" in message


def test_a_require_is_evidence_only_while_it_is_approved(repo):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.write("ledger.py", CODE)
    repo.commit()
    repo.git("checkout", "--quiet", "-b", "feature")
    repo.record("lock", TITLE, cites="[ledger.py#post]", require="['with lock(...)']")
    repo.commit()
    repo.write("ledger.py", CODE.replace("retries=3", "retries=5"))
    assert doubt(repo)[0] == "high"
    # The merge changes no file, so only the cache's key can tell.
    repo.git("branch", "--force", "main", "HEAD")
    assert doubt(repo)[0] == "low"
