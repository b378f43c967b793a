"""Installs, describes and removes the model that adds meaning to ranking.

Nothing is downloaded unless a person asks for it.
"""

import contextlib
import importlib.util
import os
import shutil
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from teamlore.meaning import lexicon
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system import files, patient
from teamlore.system.project import data_home

DEFAULT = "Xenova/all-MiniLM-L6-v2"
DEFAULT_FACTS = Message("Apache-2.0, a 115 MB download")
# The modules that the optional dependencies `teamlore[semantic]` provide.
_EXTRA_MODULES = ("numpy", "onnxruntime", "huggingface_hub", "safetensors")
_GET_THE_EXTRA = Message(
    "Install teamlore with the extra, from its clone: pipx install --force '.[semantic]'"
)
_EXTRA_IS_MISSING = Message("The extra `semantic` is missing. {hint}", hint=_GET_THE_EXTRA)
_ONLY_WORDS = Message(
    "It knows only single words. `teamlore model install` adds a model that reads whole"
    " sentences, with which the hook and search find more."
)


@dataclass(frozen=True)
class Recall:
    """How records are found on this machine.

    `by` is `meaning` or `keywords`. In the second case, `fix` says why, and what to do.
    `reads_sentences` says whether the whole model can be run. If not, `fix` says what that adds.
    """

    by: str
    model: str | None = None
    licence: str | None = None
    fix: str = ""
    reads_sentences: bool = False


def has_extra() -> bool:
    """Tell whether the packages that it takes to install a model are there."""
    return all(importlib.util.find_spec(module) for module in _EXTRA_MODULES)


def recall() -> Recall:
    """Report whether a model is installed and usable, and what to do if it is not."""
    if not lexicon.identity():
        if not has_extra():
            return Recall("keywords", fix=_EXTRA_IS_MISSING)
        return Recall("keywords", fix=Message("Add meaning with: teamlore model install"))
    try:
        with contextlib.closing(lexicon.Lexicon()) as model:
            name = model.about["name"]
            licence = model.about["licence"]
            sentence_folder = model.sentence_folder()
            # Counting reads every page, and so finds damage in the middle of the file.
            model.db.execute("SELECT count(vector) FROM pieces").fetchone()
    except sqlite3.DatabaseError:
        fix = Message("The model's file is damaged. Run: teamlore model install")
        return Recall("keywords", fix=fix)
    # Using an installed model takes only numpy, and not the rest of the extra.
    if not importlib.util.find_spec("numpy"):
        return Recall("keywords", model=name, licence=licence, fix=_EXTRA_IS_MISSING)
    if not sentence_folder or not os.path.isdir(sentence_folder):
        return Recall("meaning", model=name, licence=licence, fix=_ONLY_WORDS)
    return Recall("meaning", model=name, licence=licence, reads_sentences=True)


def install(source: str, progress: Callable[[int, int], None]) -> Recall:
    """Install the model in a folder, or else the one of that name on the Hugging Face hub.

    The earlier model stays until this one is whole.
    """
    if not has_extra():
        message = Message("A model needs the extra `semantic`.")
        raise TeamloreError("no-extra", message, _GET_THE_EXTRA)
    from teamlore.meaning import build, sources  # These import the extra.

    if os.path.isdir(source):
        folder = source
        name = os.path.basename(os.path.abspath(source))
    elif _is_hub_name(source):
        folder = sources.fetch(source)
        name = source
    else:
        raise TeamloreError(
            "no-model",
            Message("{source} is not a folder.", source=source),
            Message("Give a folder, or a name such as {default}.", default=DEFAULT),
        )

    tokens = sources.read(folder, progress)
    try:
        build.write(tokens, folder, {"name": name, "licence": sources.licence(folder)})
    except sources.FAULTS as error:
        raise sources.unreadable(folder, error) from None
    except OSError as error:
        raise files.write_failure(error, lexicon.location()) from None
    except sqlite3.OperationalError as error:
        raise TeamloreError(
            "write-failed",
            Message("Cannot write {path}: {error}.", path=lexicon.location(), error=error),
            Message("Check the disk."),
        ) from None
    finally:
        _remove_unused_networks()
    return recall()


def _remove_unused_networks() -> None:
    """Delete each sentence model's folder but that of the installed model."""
    in_use = ""
    if lexicon.identity():
        damage = contextlib.suppress(sqlite3.DatabaseError)
        with damage, contextlib.closing(lexicon.Lexicon()) as model:
            in_use = model.sentence_folder()
    with contextlib.suppress(OSError):
        for name in os.listdir(data_home()):
            folder = os.path.join(data_home(), name)
            if name.startswith(lexicon.SENTENCE_FOLDER_PREFIX) and folder != in_use:
                shutil.rmtree(folder, ignore_errors=True)


def _is_hub_name(source: str) -> bool:
    """Tell whether the text has the form OWNER/MODEL, and is not plainly a path."""
    if source.startswith((".", "~")) or os.path.isabs(source):
        return False
    return source.count("/") == 1


def remove() -> Recall:
    """Delete the model, if there is one."""
    with contextlib.suppress(FileNotFoundError):
        patient.remove(lexicon.location())
    _remove_unused_networks()
    return recall()
