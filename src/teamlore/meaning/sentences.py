"""Runs the whole sentence model, which reads a text's words in their order.

The hook runs `main` in a child process, with a JSON list of texts in and their vectors out.
"""

import contextlib
import functools
import json
import os
import sys

import numpy as np

from teamlore.meaning import lexicon, networks
from teamlore.meaning.networks import Network
from teamlore.meaning.records import Vector, to_stored
from teamlore.meaning.tokenizer import Tokenizer

# More texts than these are worth starting threads for.
_FEW_TEXTS = 3
_MOST_THREADS = 4


def vectors(texts: list[str]) -> list[bytes]:
    """Return each text's stored vector. A model that cannot be run raises a `ValueError`."""
    with contextlib.closing(lexicon.Lexicon()) as model:
        network = _loaded(model.sentence_folder())
        tokenizer = Tokenizer(model.db, model.about)
        sentences = [tokenizer.token_ids(text) for text in texts]
    if len(sentences) <= _FEW_TEXTS:
        return [to_stored(vector_of(network, token_ids)) for token_ids in sentences]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        outputs = pool.map(functools.partial(vector_of, network), sentences)
        return [to_stored(output) for output in outputs]


def vector_of(network: Network, token_ids: list[int]) -> Vector:
    """Return one row: the mean of the tokens' states, unless the network has pooled them."""
    output = network(np.array([token_ids], np.int64))
    has_a_vector_per_token = output.ndim == 3
    if has_a_vector_per_token:
        output = output.mean(axis=1)
    return np.asarray(output, np.float32)


@functools.lru_cache(maxsize=1)
def _loaded(folder: str) -> Network:
    """A server keeps the network. A new installation has another folder, and so is noticed."""
    network = networks.load_network(folder, is_prepared=True)
    if network is None:
        raise ValueError("its files are missing")
    return network


def main() -> None:
    json.dump([vector.hex() for vector in vectors(json.load(sys.stdin))], sys.stdout)
    sys.stdout.flush()
    # Tearing down the libraries would take a tenth of the time.
    os._exit(0)
