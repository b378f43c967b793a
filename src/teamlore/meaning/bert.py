"""BERT's forward pass, for sentence models that are published as weights alone, with no ONNX export."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teamlore.meaning.records import Vector


def states(
    config: Mapping[str, Any], weights: Mapping[str, Vector], ids: NDArray[np.int64]
) -> Vector:
    """The last layer for a batch of sentences of one length."""
    batch, length = ids.shape

    def dense(name: str, x: Vector) -> Vector:
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normed(name: str, x: Vector) -> Vector:
        centred: Vector = x - x.mean(axis=1, keepdims=True)
        centred /= np.sqrt(
            (centred * centred).mean(axis=1, keepdims=True) + np.float32(config["layer_norm_eps"])
        )
        return centred * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def heads(x: Vector) -> Vector:
        return x.reshape(batch, length, config["num_attention_heads"], -1).transpose(0, 2, 1, 3)

    words, positions, types = (
        weights[f"embeddings.{kind}_embeddings.weight"]
        for kind in ("word", "position", "token_type")
    )
    x = normed(
        "embeddings", (words[ids] + positions[:length] + types[0]).reshape(batch * length, -1)
    )
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        query, key, value = (
            heads(dense(f"{layer}.attention.self.{part}", x)) for part in ("query", "key", "value")
        )
        scores = query @ key.transpose(0, 1, 3, 2) / np.float32(query.shape[-1] ** 0.5)
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        attended = (
            (shares / shares.sum(axis=-1, keepdims=True) @ value)
            .transpose(0, 2, 1, 3)
            .reshape(x.shape)
        )
        x = normed(
            f"{layer}.attention.output", x + dense(f"{layer}.attention.output.dense", attended)
        )
        wide = dense(f"{layer}.intermediate.dense", x)
        # GELU, in its usual approximation.
        wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))
        x = normed(f"{layer}.output", x + dense(f"{layer}.output.dense", wide))
    return x.reshape(batch, length, -1)
