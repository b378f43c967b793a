"""Tiny models in each published form, in which the words of one subject point the same way."""

import json

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors.numpy import save_file

WIDTH = 64
SUBJECTS = [
    "car automobile vehicle truck",
    "repair mend fix maintenance",
    "invoice bill payment receipt",
    "otter walrus seal narwhal",
    "redis cache memory storage",
    "slow sluggish late delayed",
]
SPECIAL_TOKENS = ["[CLS]", "[SEP]"]
SUBJECT_WORDS = " ".join(SUBJECTS).split()
# As in a real model for English, there are Russian letters but no Russian words.
RUSSIAN_LETTERS = list("абвгдежзиклмнопрстуфэш")
TOKENS = [*SPECIAL_TOKENS, "##s", *SUBJECT_WORDS, *RUSSIAN_LETTERS]


def write_model(folder, form="static"):
    """Write a model whose form is `static`, `unigram`, `sentence` or `bert`, into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps(_tokenizer(form)))
    (folder / "README.md").write_text("---\nlicense: mit\n---\n")
    if form == "bert":
        _write_bert(folder)
    elif form == "sentence":
        _write_onnx(folder)
    else:
        (folder / "config.json").write_text('{"model_type": "model2vec"}')
        save_file({"embeddings": _table()}, folder / "model.safetensors")
    return folder


def _tokenizer(form):
    if form == "unigram":
        spellings = [f"▁{token}".replace("▁##", "") for token in TOKENS]
        model = {"type": "Unigram", "vocab": [[spelling, 0] for spelling in spellings]}
    else:
        ids = {token: number for number, token in enumerate(TOKENS)}
        model = {"type": "WordPiece", "vocab": ids}
    special = [{"content": token, "id": TOKENS.index(token)} for token in SPECIAL_TOKENS]
    return {"model": model, "added_tokens": special}


def _table():
    random = np.random.default_rng(1)
    rows = random.standard_normal((len(TOKENS), WIDTH)) * 0.2
    # The special tokens and the plural ending mean next to nothing.
    rows[:3] *= 0.1
    for subject in SUBJECTS:
        token_ids = [TOKENS.index(word) for word in subject.split()]
        rows[token_ids] += random.standard_normal(WIDTH)
    return rows.astype(np.float32)


def _write_bert(folder):
    config = {
        "model_type": "bert",
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "layer_norm_eps": 1e-12,
    }
    (folder / "config.json").write_text(json.dumps(config))
    save_file(_bert_weights(), folder / "model.safetensors")


def _bert_weights():
    """Return one layer that changes the table's vectors only a little."""
    random = np.random.default_rng(2)
    layer = "encoder.layer.0"
    weights = {
        "embeddings.word_embeddings.weight": _table(),
        "embeddings.position_embeddings.weight": np.zeros((3, WIDTH)),
        "embeddings.token_type_embeddings.weight": np.zeros((3, WIDTH)),
    }
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"] = np.ones(WIDTH)
        weights[f"{name}.LayerNorm.bias"] = np.zeros(WIDTH)
    dense_names = [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ]
    for name in dense_names:
        weights[f"{layer}.{name}.weight"] = random.normal(0, 0.02, (WIDTH, WIDTH))
        weights[f"{layer}.{name}.bias"] = np.zeros(WIDTH)
    return {name: tensor.astype(np.float32) for name, tensor in weights.items()}


def _write_onnx(folder):
    """Write a network that only looks each token up in the table."""
    token_ids = helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [None, None])
    states = helper.make_tensor_value_info("states", onnx.TensorProto.FLOAT, [None, None, WIDTH])
    graph = helper.make_graph(
        nodes=[helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        name="lookup",
        inputs=[token_ids],
        outputs=[states],
        initializer=[numpy_helper.from_array(_table(), "table")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(model, folder / "model.onnx")
