"""Fetches and reads a model as its makers publish it.

A static model is a table of token vectors. From a sentence model, such a table is derived.
"""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from teamlore.meaning import networks, vocabulary
from teamlore.meaning.networks import ONNX_FILES, WEIGHTS_FILE, Network
from teamlore.meaning.records import Vector
from teamlore.model import messages
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

# What a model with wrong or missing parts raises.
FAULTS = (ValueError, KeyError, IndexError, TypeError)

_TOKENIZER_FILE = "tokenizer.json"
_MODEL_CARD = "README.md"
# Where sentence-transformers puts the files of a static model.
_STATIC_SUBFOLDER = "0_StaticEmbedding"
# Some mirrors refuse a file that does not exist, and the hub refuses a model that does not.
_NO_SUCH_FILE = (400, 401, 403, 404, 410)
# How many pieces go through a sentence model at once.
_BATCH_SIZE = 512
# How much of a model card is searched for the licence, and how much of an error is shown.
_CARD_CHARACTERS = 100_000
_ERROR_CHARACTERS = 200
_LICENCE_LINE = re.compile(r"^license: *([\w.-]+)", re.MULTILINE)
_WHAT_A_MODEL_NEEDS = Message(
    "It needs tokenizer.json, with onnx/model.onnx, or the model.safetensors of a static or "
    "BERT model."
)

# Is told how many pieces are done, and how many there are.
Progress = Callable[[int, int], None]


class TokenTable(NamedTuple):
    """A vector for each piece. The pieces are spelled as WordPiece does, commonest first."""

    pieces: list[str]
    vectors: Vector
    # A table from a sentence model still has to be centred and weighted.
    is_derived: bool


class _Download:
    """Files of one model on the Hugging Face hub, which all arrive in `folder`."""

    def __init__(self, model_name: str) -> None:
        self._model_name = model_name
        self.folder = ""
        self.failures: list[str] = []

    def get(self, file_name: str) -> bool:
        """Download a file, and say whether the model has it. Raise if the download breaks off.

        Going on without the file would install another model than the one that was asked for.
        """
        import huggingface_hub

        try:
            location = str(huggingface_hub.hf_hub_download(self._model_name, file_name))
        # The client lets through the errors of its transports, which share no base class.
        except Exception as error:  # noqa: BLE001
            if not _means_no_such_file(error):
                raise _broken_off(self._model_name, file_name, error) from None
            self.failures.append(type(error).__name__)
            return False
        self.folder = location.removesuffix(file_name.replace("/", os.sep))
        return True


def _means_no_such_file(error: Exception) -> bool:
    from huggingface_hub import errors

    reason: BaseException = error
    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        reason = error.__cause__
    if isinstance(reason, errors.HfHubHTTPError):
        return reason.response.status_code in _NO_SUCH_FILE
    return isinstance(
        reason, errors.EntryNotFoundError | errors.OfflineModeIsEnabled | errors.HFValidationError
    )


def _broken_off(model_name: str, file_name: str, error: Exception) -> TeamloreError:
    # An error's own text may hold a signed address.
    reason = getattr(error, "strerror", None) or type(error.__cause__ or error).__name__
    message = Message(
        "The download of {file} from {name} did not finish ({error}). Nothing was changed.",
        file=file_name,
        name=model_name,
        error=reason,
    )
    hint = Message("Check the network and the disk, and try again. Finished files are kept.")
    return TeamloreError("no-model", message, hint)


def fetch(name: str) -> str:
    """Download only the files of a model that are needed, and return their folder."""
    download = _Download(name)
    if not _get_tokenizer_and_weights(download):
        message = Message(
            "No usable model could be fetched as {name} ({error}).",
            name=name,
            error=download.failures[0],
        )
        advice = Message("Check the name and the network, or give a folder that holds the model.")
        raise TeamloreError("no-model", message, messages.joined([advice, _WHAT_A_MODEL_NEEDS]))
    download.get(_MODEL_CARD)
    return download.folder


def _get_tokenizer_and_weights(download: _Download) -> bool:
    """Try each layout that is published, and say whether one was complete."""
    if not download.get(_TOKENIZER_FILE):
        if not download.get(f"{_STATIC_SUBFOLDER}/{_TOKENIZER_FILE}"):
            return False
        return download.get(f"{_STATIC_SUBFOLDER}/{WEIGHTS_FILE}")
    # A static model may come with an ONNX export too, but that takes other inputs.
    is_static = download.get("config.json") and _is_model2vec(download.folder)
    if not is_static:
        for file_name in ONNX_FILES:
            if download.get(file_name):
                download.get(networks.SMALL_ONNX_FILE)
                return True
    return download.get(WEIGHTS_FILE)


def _is_model2vec(folder: str) -> bool:
    with open(os.path.join(folder, "config.json"), "rb") as config:
        return b"model2vec" in config.read()


def licence(folder: str) -> str:
    """Return the licence that the model's card states."""
    try:
        with open(os.path.join(folder, _MODEL_CARD), encoding="utf-8", errors="replace") as file:
            card = file.read(_CARD_CHARACTERS)
    except OSError:
        card = ""
    licence_line = _LICENCE_LINE.search(card)
    if licence_line is None:
        return "not stated"
    return licence_line[1]


def read(folder: str, progress: Progress) -> TokenTable:
    """Return the table of the model in a folder. Deriving one takes seconds to minutes."""
    try:
        table = _read_table(folder, progress)
    except (OSError, *FAULTS) as error:
        raise unreadable(folder, error) from None
    if table is None:
        message = Message("{folder} holds no model that teamlore can use.", folder=folder)
        raise TeamloreError("bad-model", message, _WHAT_A_MODEL_NEEDS)
    return table


def unreadable(folder: str, error: Exception) -> TeamloreError:
    message = Message(
        "The model in {folder} cannot be read: {error_type}: {error}.",
        folder=folder,
        error_type=type(error).__name__,
        error=str(error)[:_ERROR_CHARACTERS],
    )
    return TeamloreError("bad-model", message, _WHAT_A_MODEL_NEEDS)


def _read_table(folder: str, progress: Progress) -> TokenTable | None:
    for static_folder in (folder, os.path.join(folder, _STATIC_SUBFOLDER)):
        vectors_by_id = networks.load_static_table(static_folder)
        if vectors_by_id is not None:
            tokenizer = networks.read_json(static_folder, _TOKENIZER_FILE)
            ids_by_piece = vocabulary.token_ids_by_piece(tokenizer)
            vectors = vectors_by_id[list(ids_by_piece.values())]
            return TokenTable(list(ids_by_piece), vectors, is_derived=False)
    network = networks.load_network(folder)
    if network is None:
        return None
    return _derive_table(network, folder, progress)


def _derive_table(network: Network, folder: str, progress: Progress) -> TokenTable:
    """Run each piece through a sentence model, as a sentence of its own."""
    tokenizer = networks.read_json(folder, _TOKENIZER_FILE)
    ids_by_piece = vocabulary.token_ids_by_piece(tokenizer)
    opening, closing = vocabulary.sentence_marks(tokenizer)
    sentences = [(opening, token_id, closing) for token_id in ids_by_piece.values()]

    batches = []
    for start in range(0, len(sentences), _BATCH_SIZE):
        batch = sentences[start : start + _BATCH_SIZE]
        vectors = network(np.array(batch, np.int64))
        has_a_vector_per_token = vectors.ndim == 3
        if has_a_vector_per_token:
            vectors = vectors.mean(axis=1)
        batches.append(vectors)
        progress(start + len(batch), len(sentences))
    all_vectors = np.concatenate(batches).astype(np.float32)
    return TokenTable(list(ids_by_piece), all_vectors, is_derived=True)
