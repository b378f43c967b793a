"""Reads a model as its makers publish it: a table of token vectors, or a sentence model to derive one from."""

import functools
import json
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teamlore.meaning import bert
from teamlore.meaning.records import Vector
from teamlore.model.errors import TeamloreError

_STATIC_FOLDERS = ("", "0_StaticEmbedding/")
_TABLES = ("embeddings", "embedding.weight")
_ONNX = ("onnx/model.onnx", "model.onnx")
_BATCH = 512
_KINDS = "It needs tokenizer.json, with onnx/model.onnx, or the model.safetensors of a static or BERT model."
Network = Callable[[NDArray[np.int64]], Vector]
Progress = Callable[[int, int], None]


class Tokens(NamedTuple):
    """`pieces` are spelled as WordPiece does, commonest first. A derived table still has to be centred and weighted."""

    pieces: list[str]
    vectors: Vector
    is_derived: bool


def fetch(name: str) -> str:
    """Downloads only the files that are needed, and returns their folder."""
    import huggingface_hub
    from huggingface_hub import errors

    failures = []

    def get(file: str) -> str | None:
        """Some mirrors refuse a file that does not exist, so no single failure ends the search."""
        try:
            return str(huggingface_hub.hf_hub_download(name, file)).removesuffix(
                file.replace("/", os.sep)
            )
        except (OSError, ValueError, errors.HfHubHTTPError, errors.EntryNotFoundError) as error:
            failures.append(type(error).__name__)
            return None

    if folder := get("tokenizer.json"):
        # A static model may come with an ONNX export too, but that takes other inputs.
        is_static = get("config.json") and _is_model2vec(f"{folder}config.json")
        is_whole = any(map(get, (*(() if is_static else _ONNX), "model.safetensors")))
    else:
        folder = get("0_StaticEmbedding/tokenizer.json")
        is_whole = bool(folder and get("0_StaticEmbedding/model.safetensors"))
    if not folder or not is_whole:
        hint = f"Check the name and the network, or give a folder that holds the model. {_KINDS}"
        raise TeamloreError(
            "no-model", f"No usable model could be fetched as {name} ({failures[0]}).", hint
        )
    get("README.md")
    return folder


def _is_model2vec(location: str) -> bool:
    with open(location, "rb") as file:
        return b"model2vec" in file.read()


def licence(folder: str) -> str:
    try:
        with open(os.path.join(folder, "README.md"), encoding="utf-8", errors="replace") as card:
            found = re.search(r"(?m)^license: *([\w.-]+)", card.read(100_000))
    except OSError:
        found = None
    return found[1] if found else "not stated"


def read(folder: str, progress: Progress) -> Tokens:
    try:
        for inner in _STATIC_FOLDERS:
            if (
                table := _static_table(os.path.join(folder, inner, "model.safetensors"))
            ) is not None:
                pieces = _vocabulary(_json(os.path.join(folder, inner, "tokenizer.json")))
                return Tokens(list(pieces), table[list(pieces.values())], is_derived=False)
        if network := _onnx(folder) or _bert(folder):
            return _derived(network, _json(os.path.join(folder, "tokenizer.json")), progress)
    except (OSError, ValueError, KeyError, IndexError, TypeError) as error:
        message = (
            f"The model in {folder} cannot be read: {type(error).__name__}: {str(error)[:200]}."
        )
        raise TeamloreError("bad-model", message, _KINDS) from None
    raise TeamloreError("bad-model", f"{folder} holds no model that teamlore can use.", _KINDS)


def _json(location: str) -> Any:
    with open(location, encoding="utf-8-sig") as file:
        return json.load(file)


def _tensors(location: str, wanted: Callable[[str], bool]) -> dict[str, Any]:
    import safetensors

    if not os.path.isfile(location):
        return {}
    try:
        with safetensors.safe_open(location, "numpy") as file:
            return {name: file.get_tensor(name) for name in filter(wanted, file.keys())}
    except safetensors.SafetensorError as error:
        raise ValueError(str(error)) from None


def _static_table(location: str) -> Vector | None:
    tensors = _tensors(location, lambda name: name in (*_TABLES, "mapping", "weights"))
    table = next((tensors[name] for name in _TABLES if name in tensors), None)
    if table is None:
        return None
    # model2vec may share rows between tokens, and keep each token's weight apart.
    rows = table[tensors["mapping"]] if "mapping" in tensors else table
    return np.asarray(
        rows * tensors["weights"][:, None] if "weights" in tensors else rows, np.float32
    )


def _vocabulary(tokenizer: Any) -> dict[str, int]:
    """The lower-case word pieces and their numbers. Other tokenizers mark where a word starts, not where it goes on."""
    model = tokenizer["model"]
    listed = model["vocab"]
    numbers = (
        listed
        if isinstance(listed, dict)
        else {token: number for number, (token, _) in enumerate(listed)}
    )
    pieces: dict[str, int] = {}
    for token, number in sorted(numbers.items(), key=lambda item: item[1]):
        if model.get("type") == "WordPiece" or model.get("continuing_subword_prefix") == "##":
            piece = token
        else:
            piece = token[1:] if token[0] in "▁Ġ" else f"##{token}"
        if piece.removeprefix("##").isalpha() and piece == piece.lower():
            pieces.setdefault(piece, number)
    if not pieces:
        raise ValueError("its vocabulary has no words")
    return pieces


def _onnx(folder: str) -> Network | None:
    location = next(filter(os.path.isfile, (os.path.join(folder, name) for name in _ONNX)), None)
    if location is None:
        return None
    import onnxruntime

    session = functools.cache(
        lambda: onnxruntime.InferenceSession(location, providers=["CPUExecutionProvider"])
    )

    def run(ids: NDArray[np.int64]) -> Vector:
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        try:
            return np.asarray(
                session().run(None, {one.name: inputs[one.name] for one in session().get_inputs()})[
                    0
                ]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise ValueError(str(error)) from error

    return run


def _bert(folder: str) -> Network | None:
    stored = _tensors(os.path.join(folder, "model.safetensors"), lambda name: True)
    if (
        not stored
        or (config := _json(os.path.join(folder, "config.json"))).get("model_type") != "bert"
    ):
        return None
    weights = {
        name.removeprefix("bert."): tensor.astype(np.float32) for name, tensor in stored.items()
    }
    return functools.partial(bert.states, config, weights)


def _derived(network: Network, tokenizer: Any, progress: Progress) -> Tokens:
    """Runs each piece through the model as a sentence of its own."""
    pieces = _vocabulary(tokenizer)
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    opening, closing = (
        (special["[CLS]"], special["[SEP]"])
        if "[CLS]" in special
        else (special["<s>"], special["</s>"])
    )
    numbers, parts = list(pieces.values()), []
    for start in range(0, len(numbers), _BATCH):
        states = network(
            np.array(
                [(opening, number, closing) for number in numbers[start : start + _BATCH]], np.int64
            )
        )
        parts.append(states.mean(axis=1) if states.ndim == 3 else states)
        progress(min(start + _BATCH, len(numbers)), len(numbers))
    return Tokens(list(pieces), np.concatenate(parts).astype(np.float32), is_derived=True)
