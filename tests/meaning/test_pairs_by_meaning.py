"""With a sentence model, `read` pairs a remark with a record that has none of its words."""

from pathlib import Path

from meaning.tiny_models import write_model

REMARK = "We no longer mend the vehicle."


def paired(repo):
    return [pair["record"] for pair in repo.json("read", typed=REMARK)["compare"]]


def test_meaning_finds_a_pair_and_words_go_on_when_the_model_is_damaged(repo, tmp_path):
    repo.record("cars", "Automobile maintenance", "Truck repair.")
    repo.record("bills", "Invoice payment", "Bill receipt.")
    assert paired(repo) == []

    repo.run("model", "install", str(write_model(tmp_path / "model", "sentence")))
    assert paired(repo) == ["cars"]

    (network,) = Path.home().glob(".local/share/teamlore/sentence-model-*/model.onnx")
    network.write_bytes(b"rubbish")
    result = repo.run("read", typed=f"{REMARK} The invoice payment must now wait.")
    assert "teamlore model install" in result.stderr
    assert "Invoice payment" in result.stdout
