"""Loads a model's weights: a ready table of token vectors, or a network to run.

A file that cannot be read raises a `ValueError`, whichever library reads it.
"""

import json
import os
import shutil
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teamlore.meaning.bert import Bert
from teamlore.meaning.records import Vector

ONNX_FILES = ("onnx/model.onnx", "model.onnx")
# This export has a byte for each weight. It is a quarter of the size, and quicker to load and run.
SMALL_ONNX_FILE = "onnx/model_quantized.onnx"
WEIGHTS_FILE = "model.safetensors"
# What model2vec and sentence-transformers call the table.
_TABLE_NAMES = ("embeddings", "embedding.weight")
_POSITIONS = "embeddings.position_embeddings.weight"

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


def load_network(folder: str, is_prepared: bool = False) -> Network | None:
    """Return the folder's ONNX export, or else its BERT model, or else None.

    A folder that `prepare` has written is loaded as it is, for a few short texts.
    """
    for name in ONNX_FILES:
        location = os.path.join(folder, name)
        if os.path.isfile(location):
            return _load_onnx(location, is_prepared)
    return _load_bert(folder)


def prepare(source: str, folder: str) -> None:
    """Write the source's network into the folder, in the form that loads most quickly."""
    for name in (SMALL_ONNX_FILE, *ONNX_FILES):
        location = os.path.join(source, name)
        if os.path.isfile(location):
            onnxruntime = _onnxruntime()
            options = onnxruntime.SessionOptions()
            # A higher level would tie the file to this processor.
            level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
            options.graph_optimization_level = level
            options.optimized_model_filepath = os.path.join(folder, "model.onnx")
            _session(location, options)
            return
    for name in (WEIGHTS_FILE, "config.json"):
        shutil.copyfile(os.path.join(source, name), os.path.join(folder, name))


def most_tokens(folder: str) -> int | None:
    """Return how long a sentence may be, if the model says."""
    if not os.path.isfile(os.path.join(folder, "config.json")):
        return None
    tensors = _read_tensors(folder, only=[_POSITIONS])
    if tensors:
        return len(tensors[_POSITIONS])
    limit: int | None = read_json(folder, "config.json").get("max_position_embeddings")
    return limit


def read_json(folder: str, name: str) -> Any:
    with open(os.path.join(folder, name), encoding="utf-8-sig") as file:
        return json.load(file)


def _onnxruntime() -> Any:
    # Without this, the library keeps an id of the device and reports on its use.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    return onnxruntime


def _session(location: str, options: Any) -> Any:
    try:
        return _onnxruntime().InferenceSession(location, options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ValueError(str(error)) from error


def _load_onnx(location: str, is_prepared: bool) -> Network:
    onnxruntime = _onnxruntime()
    options = onnxruntime.SessionOptions()
    if is_prepared:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads = 1
    session = _session(location, options)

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
        weights[name.removeprefix("bert.")] = tensor.astype(np.float32, copy=False)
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
