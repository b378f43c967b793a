"""BERT's forward pass, for sentence models that are published as weights with no ONNX export."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teamlore.meaning.records import Vector

# GELU's usual approximation: sqrt(2 / pi), and that times 0.044715.
_GELU_LINEAR = 0.7978846
_GELU_CUBIC = 0.0356774


class Bert:
    """A model from its `config.json` and its tensors, which have the names that transformers gives.

    Between steps, the states are a matrix with one row for each token of each sentence.
    """

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Vector]) -> None:
        self._config = config
        self._weights = weights

    def run(self, token_ids: NDArray[np.int64]) -> Vector:
        """Return the last layer's states for a batch of sentences of one length."""
        batch_size, length = token_ids.shape
        states = self._embed(token_ids)
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            states = self._attend(f"{layer}.attention", states, batch_size, length)
            states = self._feed_forward(layer, states)
        return states.reshape(batch_size, length, -1)

    def _embed(self, token_ids: NDArray[np.int64]) -> Vector:
        batch_size, length = token_ids.shape
        words = self._weights["embeddings.word_embeddings.weight"][token_ids]
        positions = self._weights["embeddings.position_embeddings.weight"][:length]
        first_segment = self._weights["embeddings.token_type_embeddings.weight"][0]
        states = words + positions + first_segment
        return self._normalise("embeddings", states.reshape(batch_size * length, -1))

    def _attend(self, name: str, states: Vector, batch_size: int, length: int) -> Vector:
        """Apply multi-head self-attention, and add the result to the states."""
        head_count = self._config["num_attention_heads"]

        def project(role: str) -> Vector:
            """Return an array by sentence, head, token and dimension."""
            projected = self._dense(f"{name}.self.{role}", states)
            return projected.reshape(batch_size, length, head_count, -1).swapaxes(1, 2)

        queries = project("query")
        keys = project("key")
        values = project("value")
        head_size = queries.shape[-1]
        scores = (queries @ keys.swapaxes(2, 3)) / np.float32(head_size**0.5)
        by_head = _softmax(scores) @ values
        attended = by_head.swapaxes(1, 2).reshape(states.shape)
        output = self._dense(f"{name}.output.dense", attended)
        return self._normalise(f"{name}.output", states + output)

    def _feed_forward(self, layer: str, states: Vector) -> Vector:
        intermediate = _gelu(self._dense(f"{layer}.intermediate.dense", states))
        output = self._dense(f"{layer}.output.dense", intermediate)
        return self._normalise(f"{layer}.output", states + output)

    def _dense(self, name: str, inputs: Vector) -> Vector:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, name: str, states: Vector) -> Vector:
        """Apply layer normalisation to each row."""
        centred: Vector = states - states.mean(axis=1, keepdims=True)
        variance = (centred * centred).mean(axis=1, keepdims=True)
        centred /= np.sqrt(variance + np.float32(self._config["layer_norm_eps"]))
        scale = self._weights[f"{name}.LayerNorm.weight"]
        bias = self._weights[f"{name}.LayerNorm.bias"]
        return centred * scale + bias


def _softmax(scores: Vector) -> Vector:
    # Taking the largest off first keeps `exp` from overflowing.
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Vector = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def _gelu(inputs: Vector) -> Vector:
    gate = 0.5 + 0.5 * np.tanh(inputs * (_GELU_LINEAR + _GELU_CUBIC * inputs * inputs))
    return np.asarray(inputs * gate, np.float32)
