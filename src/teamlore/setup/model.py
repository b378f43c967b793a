"""Installs, describes and removes the model that adds meaning to ranking. Nothing is downloaded unasked."""

import contextlib
import importlib.util
import os
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from teamlore.meaning import lexicon
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system import files

DEFAULT = "Xenova/all-MiniLM-L6-v2"
DEFAULT_FACTS = Message("Apache-2.0, a 90 MB download")
_EXTRA = ("numpy", "onnxruntime", "huggingface_hub", "safetensors")
_GET_THE_EXTRA = Message(
    "Install teamlore with the extra, from its clone: pipx install --force '.[semantic]'"
)


@dataclass(frozen=True)
class Recall:
    """`by` is `meaning` or `keywords`. In the second case, `fix` says why, and what to do."""

    by: str
    model: str | None
    licence: str | None
    fix: str


def has_extra() -> bool:
    return all(map(importlib.util.find_spec, _EXTRA))


def recall() -> Recall:
    if not lexicon.identity():
        return Recall(
            "keywords",
            None,
            None,
            Message("Add meaning with: teamlore model install")
            if has_extra()
            else Message(
                "The extra `semantic` is missing. {get_the_extra}", get_the_extra=_GET_THE_EXTRA
            ),
        )
    try:
        with contextlib.closing(lexicon.Lexicon()) as model:
            name, licence = model.about["name"], model.about["licence"]
    except sqlite3.DatabaseError:
        return Recall(
            "keywords",
            None,
            None,
            Message("The model's file is damaged. Run: teamlore model install"),
        )
    if not importlib.util.find_spec("numpy"):
        return Recall(
            "keywords",
            name,
            licence,
            Message(
                "The extra `semantic` is missing. {get_the_extra}", get_the_extra=_GET_THE_EXTRA
            ),
        )
    return Recall("meaning", name, licence, "")


def install(source: str, progress: Callable[[int, int], None]) -> Recall:
    """`source` is a folder, or else a name on the Hugging Face hub. The earlier model stays until this one is whole."""
    if not has_extra():
        raise TeamloreError(
            "no-extra", Message("A model needs the extra `semantic`."), _GET_THE_EXTRA
        )
    from teamlore.meaning import build, sources

    if not os.path.isdir(source) and (
        source.startswith((".", "~")) or os.path.isabs(source) or source.count("/") != 1
    ):
        raise TeamloreError(
            "no-model",
            Message("{source} is not a folder.", source=source),
            Message("Give a folder, or a name such as {default}.", default=DEFAULT),
        )
    folder = source if os.path.isdir(source) else sources.fetch(source)
    name = os.path.basename(os.path.abspath(source)) if os.path.isdir(source) else source
    tokens = sources.read(folder, progress)
    try:
        build.write(tokens, {"name": name, "licence": sources.licence(folder)})
    except OSError as error:
        raise files.write_failure(error, lexicon.location()) from None
    except sqlite3.OperationalError as error:
        raise TeamloreError(
            "write-failed",
            Message("Cannot write {lexicon}: {error}.", lexicon=lexicon.location(), error=error),
            Message("Check the disk."),
        ) from None
    return recall()


def remove() -> Recall:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(lexicon.location())
    return recall()
