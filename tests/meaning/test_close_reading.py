"""The second stage: the whole sentence model settles doubt, and orders the best of a search."""

import json
import sqlite3
from pathlib import Path

import pytest
from hook.answers import build_the_index, delivered, prompt
from meaning.tiny_models import write_model

from teamlore.index import close_reading
from teamlore.meaning.tokenizer import Tokenizer

CLEAR = "automobile maintenance and truck repair"
DOUBTFUL = "mend the vehicle before the winter maintenance"


@pytest.fixture
def store(repo, tmp_path):
    repo.record("cars", "Automobile maintenance", "Truck repair.")
    repo.record("bills", "Invoice payment", "The maintenance receipt is late.")
    for number in range(10):
        repo.record(f"zoo{number}", f"Otter {number}")
    repo.run("model", "install", str(write_model(tmp_path / "model", "sentence")))
    build_the_index(repo)
    return repo


def installed():
    return Path.home() / ".local/share/teamlore"


def step(repo, text):
    return repo.json("brief", text, "--explain")["step"]


def with_start_up_code(repo, code):
    """Return variables with which the hook's child process runs this code first."""
    guarded = f"import sys\nif 'meaning.sentences' in sys.orig_argv[-1]:\n    {code}"
    return {"PYTHONPATH": str(repo.write(repo.root.parent / "sitecustomize.py", guarded).parent)}


def test_only_a_doubtful_prompt_starts_the_model(store):
    assert (step(store, CLEAR), step(store, DOUBTFUL)) == ("clear", "sentence-model")
    assert step(store, "thanks") == "small-talk"
    assert delivered(prompt(store, DOUBTFUL)) == ["cars"]
    failing = with_start_up_code(store, "raise SystemExit(1)")
    assert delivered(prompt(store, CLEAR, session_id="clear", env=failing)) == ["cars"]
    assert store.json("status")["hook_errors"] == 0
    assert "the sentence model finds it" in store.run("brief", DOUBTFUL, "--explain").stdout


@pytest.mark.parametrize(
    ("code", "cause"),
    [("import os; os._exit(1)", "failed"), ("import time; time.sleep(60)", "took over")],
)
def test_a_child_that_fails_or_is_late_means_silence_and_a_line_in_status(store, code, cause):
    assert prompt(store, DOUBTFUL, env=with_start_up_code(store, code)) == {}
    (error,) = store.json("status")["last_errors"]
    assert cause in error["message"]
    assert "teamlore model install" in store.run("status").stdout


def test_a_record_is_read_once_and_a_question_is_never_kept(store, monkeypatch):
    texts = []
    real = close_reading.Reader.__init__

    def recording(reader, project, run):
        real(reader, project, lambda batch: texts.extend(batch) or run(batch))

    monkeypatch.setattr(close_reading.Reader, "__init__", recording)
    store.memory.brief(DOUBTFUL)
    record_texts = len(texts) - 1
    texts.clear()
    store.memory.brief(DOUBTFUL)
    assert texts == [DOUBTFUL]
    cache = sqlite3.connect(store.state / "index/sentences.cache")
    assert cache.execute("SELECT count(*) FROM vectors").fetchone() == (record_texts,)


def test_search_is_ordered_by_it_and_works_on_when_it_is_damaged(store):
    def parts():
        hits = store.json("search", "vehicle maintenance", "--explain")["hits"]
        return {hit["id"]: hit["explanation"]["parts"] for hit in hits}

    whole = parts()
    assert whole["cars"]["sentences"] > whole["bills"]["sentences"]
    (network,) = installed().glob("sentence-model-*/model.onnx")
    network.write_bytes(b"rubbish")
    assert "sentences" not in parts()["cars"]
    assert "teamlore model install" in store.run("search", "vehicle maintenance").stderr


def test_a_model_that_is_only_a_table_works_and_status_says_what_is_missing(store):
    """Version 0.1.0 installed only the table."""
    with sqlite3.connect(installed() / "model.sqlite") as model:
        model.execute("DROP TABLE tokens")
        kept = "'name', 'licence', 'dimensions', 'pieces', 'scripts'"
        model.execute(f"DELETE FROM about WHERE key NOT IN ({kept})")
    assert store.found("mend vehicle")[0] == "cars"
    assert step(store, DOUBTFUL) == "words"
    assert delivered(prompt(store, CLEAR)) == ["cars"]
    recall = store.json("status")["recall"]
    assert (recall["by"], recall["reads_sentences"]) == ("meaning", False)
    assert "`teamlore model install` adds" in store.run("status").stdout


def test_only_the_installed_model_s_files_stay_and_none_reports_home(store, tmp_path):
    store.run("model", "install", str(write_model(tmp_path / "other", "bert")))
    assert len(list(installed().glob("sentence-model-*"))) == 1
    assert store.found("mend vehicle")[0] == "cars"
    store.run("model", "remove")
    files = [path.name for path in Path.home().rglob("*") if path.is_file()]
    assert files == [".gitconfig"]


@pytest.mark.parametrize(
    ("word_start", "tokens", "text"),
    [
        ("", ["re", "##try", "##s", ",", "cafe", "缓", "存"], "Retrys, ☃ Café缓存"),
        ("▁", ["▁re", "try", "s", ",", "▁", "缓存"], "Retrys, 缓存"),
    ],
)
def test_a_text_becomes_its_longest_tokens(word_start, tokens, text):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE tokens (token, id)")
    vocabulary = [*tokens, "r", "##t", "t"]
    db.executemany("INSERT INTO tokens VALUES (?, ?)", zip(vocabulary, range(99), strict=False))
    about = {"word_start": word_start, "is_uncased": json.dumps(True), "sentence_marks": "98 99"}
    ids = Tokenizer(db, about | {"most_tokens": "128"}).token_ids(text)
    assert ids == [98, *range(len(tokens)), 99]
    assert Tokenizer(db, about | {"most_tokens": "4"}).token_ids(text) == [98, 0, 1, 99]


def test_a_proposal_s_similar_records_are_the_sentence_model_s_too(store):
    assert [hit.id for hit in store.memory.propose("Mend the vehicle").similar] == ["cars"]


def test_a_table_that_is_damaged_in_the_middle_leaves_keywords(store):
    table = installed() / "model.sqlite"
    data = table.read_bytes()
    kept = 3 * 4096
    table.write_bytes(data[:kept] + bytes(len(data) - kept))
    store.record("new", "Walrus storage")
    assert store.found("walrus") == ["new"]
    assert "damaged" in store.json("status")["recall"]["fix"]
