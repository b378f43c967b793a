"""Loads a model's weights: a ready table of token vectors, or a network to run.

A file that cannot be read raises a `ValueError`, whichever library reads it.
"""

import json
import os
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teamlore.meaning.bert import Bert
from teamlore.meaning.records import Vector

ONNX_FILES = ("onnx/model.onnx", "model.onnx")
WEIGHTS_FILE = "model.safetensors"
# What model2vec and sentence-transformers call the table.
_TABLE_NAMES = ("embeddings", "embedding.weight")

# Takes the token ids of some sentences, and returns a vector for each token or for each sentence.
Network = Callable[[NDArray[np.int64]], Vector]


def load_static_table(folder: str) -> Vector | None:
    """Return a vector for each token id, or None if the folder has no static model."""
    tensors = _read_tensors(folder, only=[*_TABLE_NAMES, "mapping", "weights"])
    tables = [tensors[name] for name in _TABLE_NAMES if name in tensors]
    if not tables:
        return None
    table = tables[0]
    # model2vec may share rows between tokens, and keep each token's weight apart.
    if "mapping" in tensors:
        table = table[tensors["mapping"]]
    if "weights" in tensors:
        table = table * tensors["weights"][:, np.newaxis]
    return np.asarray(table, np.float32)


def load_network(folder: str) -> Network | None:
    """Return the folder's ONNX export, or else its BERT model, or else None."""
    for name in ONNX_FILES:
        location = os.path.join(folder, name)
        if os.path.isfile(location):
            return _load_onnx(location)
    return _load_bert(folder)


def read_json(folder: str, name: str) -> Any:
    with open(os.path.join(folder, name), encoding="utf-8-sig") as file:
        return json.load(file)


def _load_onnx(location: str) -> Network:
    import onnxruntime

    try:
        session = onnxruntime.InferenceSession(location, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ValueError(str(error)) from error

    def run(token_ids: NDArray[np.int64]) -> Vector:
        available = {
            "input_ids": token_ids,
            "attention_mask": np.ones_like(token_ids),
            "token_type_ids": np.zeros_like(token_ids),
        }
        try:
            inputs = {wanted.name: available[wanted.name] for wanted in session.get_inputs()}
            outputs = session.run(None, inputs)
            return np.asarray(outputs[0])
        except Exception as error:
            raise ValueError(str(error)) from error

    return run


def _load_bert(folder: str) -> Network | None:
    tensors = _read_tensors(folder)
    if not tensors:
        return None
    config = read_json(folder, "config.json")
    if config.get("model_type") != "bert":
        return None
    weights = {}
    for name, tensor in tensors.items():
        weights[name.removeprefix("bert.")] = tensor.astype(np.float32)
    return Bert(config, weights).run


def _read_tensors(folder: str, only: Collection[str] | None = None) -> dict[str, Any]:
    """Return the tensors of the folder's weights by name. There are none if it has no such file."""
    import safetensors

    location = os.path.join(folder, WEIGHTS_FILE)
    if not os.path.isfile(location):
        return {}
    try:
        with safetensors.safe_open(location, "numpy") as file:
            names = file.keys()
            if only is not None:
                names = [name for name in names if name in only]
            return {name: file.get_tensor(name) for name in names}
    except safetensors.SafetensorError as error:
        raise ValueError(str(error)) from None
