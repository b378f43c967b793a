"""Installing a model, and what search and the hook do with one."""

import os
import re
import sqlite3
from pathlib import Path

import pytest
from meaning.tiny_models import write_model


@pytest.fixture
def store(repo):
    repo.record("cars", "Automobile maintenance", "Truck repairs.")
    repo.record("bills", "Invoice payment", "Receipts.")
    repo.record("zoo", "Otters and seals")
    repo.commit()
    return repo


@pytest.fixture
def with_model(store, tmp_path):
    store.run("model", "install", str(write_model(tmp_path / "model")))
    return store


@pytest.mark.parametrize("form", ["static", "unigram", "sentence", "bert"])
def test_a_model_finds_the_paraphrase_until_it_is_removed(store, tmp_path, form):
    assert store.found("mend vehicles") == []
    assert "by keywords only" in store.run("status").stdout
    recall = store.json("model", "install", str(write_model(tmp_path / "tiny", form)))
    assert (recall["by"], recall["model"], recall["licence"]) == ("meaning", "tiny", "mit")
    assert store.found("mend vehicles")[0] == "cars"
    assert store.found("zzz") == []
    assert store.json("status")["recall"]["by"] == "meaning"
    assert store.git("status", "--porcelain", "--ignored") == ""
    store.run("model", "remove")
    assert store.found("mend vehicles") == []
    assert store.found("truck") == ["cars"]


def test_a_name_goes_through_the_hub_s_client(store, tmp_path):
    cached = tmp_path / "hub" / "models--team--tiny"
    write_model(cached / "snapshots" / ("a" * 40))
    store.write(cached / "refs" / "main", "a" * 40)
    offline = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    assert store.json("model", "install", "team/tiny", env=offline)["model"] == "team/tiny"
    assert store.error("model", "install", "team/other", env=offline)["code"] == "no-model"


@pytest.mark.parametrize(
    ("form", "file"),
    [("static", "model.safetensors"), ("static", "tokenizer.json"), ("sentence", "model.onnx")],
)
def test_a_broken_model_is_refused_and_the_earlier_one_stays(with_model, tmp_path, form, file):
    (write_model(tmp_path / "broken", form) / file).write_text("{rubbish")
    assert with_model.error("model", "install", str(tmp_path / "broken"))["code"] == "bad-model"
    assert with_model.error("model", "install", "./nowhere")["code"] == "no-model"
    assert with_model.found("mend vehicle") == ["cars"]


def test_a_damaged_model_or_a_missing_extra_leaves_keywords(with_model, tmp_path):
    with_model.write(tmp_path / "sitecustomize.py", "import sys\nsys.modules['numpy'] = None")
    without = {"PYTHONPATH": str(tmp_path)}
    hits = with_model.json("search", "mend truck", env=without)["hits"]
    assert [hit["id"] for hit in hits] == ["cars"]
    assert "`semantic` is missing" in with_model.json("status", env=without)["recall"]["fix"]
    assert with_model.error("model", "install", env=without)["code"] == "no-extra"
    (Path.home() / ".local/share/teamlore/model.sqlite").write_bytes(b"rubbish" * 999)
    assert with_model.found("truck") == ["cars"]
    assert "damaged" in with_model.json("model")["fix"]


def test_init_offers_a_model_and_downloads_nothing(store):
    assert "teamlore model install" in store.run("init", "--yes").stderr
    assert os.listdir(Path.home()) == [".gitconfig"]


def test_the_hook_uses_meaning_on_the_standard_library(with_model):
    prompt = "mend the car after its maintenance"
    with_model.record(
        "other", "Maintenance windows for invoices and bills", "Payment receipts are late."
    )
    for _ in range(2):
        with_model.run("list")
    with_model.write(
        with_model.root.parent / "sitecustomize.py",
        "import sys\nsys.modules['numpy'] = sys.modules['subprocess'] = None",
    )
    answer = with_model.hook(
        "claude", "prompt", prompt=prompt, env={"PYTHONPATH": str(with_model.root.parent)}
    )
    assert re.findall(r"\[(\w+)\]", answer["hookSpecificOutput"]["additionalContext"]) == ["cars"]


def test_vectors_are_computed_once_for_all_branches_and_worktrees(with_model, tmp_path):
    def computes(repo):
        imports = repo.run("search", "car", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        return "meaning.records" in imports

    assert computes(with_model)
    tree = with_model.worktree(tmp_path / "other")
    assert not computes(tree)
    assert tree.found("mend vehicle") == ["cars"]
    tree.record("cars", "Walrus")
    assert computes(tree)
    assert tree.found("mend vehicle") == []
    tree.git("checkout", "--", ".")
    assert not computes(tree)
    assert tree.found("mend vehicle") == ["cars"]
    (with_model.state / "index/vectors.cache").write_bytes(b"rubbish" * 999)
    with_model.record("new", "Sluggish storage")
    assert with_model.found("slow cache") == ["new"]
    cache = sqlite3.connect(with_model.state / "index/vectors.cache")
    assert cache.execute("SELECT count(*) FROM vectors").fetchone() == (1,)


def test_a_script_that_the_model_lacks_ranks_as_with_keywords(store, tmp_path):
    store.record("ru1", "Очистка кэша redis", "Перезапуск после очистки.")
    store.record("ru2", "Сборка пакета", "Кэш сборки лежит рядом.")
    store.record(
        "en",
        "Cache memory storage",
        "Storage of the cache is in redis, among other things that run.",
    )

    def scores(query):
        return [(hit.id, hit.score) for hit in store.memory.search(query)]

    by_keywords = scores("очистка кэша")
    assert store.found("redis")[0] == "ru1"
    store.run("model", "install", str(write_model(tmp_path / "model")))
    assert scores("очистка кэша") == by_keywords
    assert store.found("redis")[0] == "ru1"


def test_a_proposal_is_similar_by_meaning(with_model):
    assert [hit.id for hit in with_model.memory.propose("Mend the vehicle").similar] == ["cars"]


def test_search_explains_each_part(with_model):
    with_model.record(
        "dated",
        "Truck",
        "See [[bills]].",
        date="2026-03-04",
        severity="critical",
        stale_after="2001-01-01",
    )
    hits = {
        hit["id"]: hit["explanation"]
        for hit in with_model.json("search", "truck on 4 March 2026", "--explain")["hits"]
    }
    assert list(hits["dated"]["parts"]) == ["keywords", "passage", "meaning", "date"]
    assert "date" not in hits["cars"]["parts"]
    assert (hits["dated"]["factors"], hits["dated"]["words"]) == (
        {"severity": 1.1, "freshness": 0.7},
        ["truck"],
    )
    assert "+ meaning" in with_model.run("search", "truck", "--explain").stdout


def test_brief_explains_speech_and_silence(store):
    def outcomes(prompt):
        considered = store.json("brief", prompt, "--explain")["considered"]
        return [(candidate["record"], candidate["outcome"]) for candidate in considered]

    assert outcomes("automobile maintenance") == [("cars", "sent")]
    assert outcomes("paint a truck in seven bright colours tomorrow") == [("cars", "too-weak")]
    assert "only everyday words" in store.run("brief", "thanks", "--explain").stdout
