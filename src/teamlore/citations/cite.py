"""Turns what a person typed into a fingerprinted citation, or refuses with the nearest candidates."""

import difflib
import posixpath
import re
from collections.abc import Callable

from teamlore.citations import fingerprint, kinds, ranges, sketches
from teamlore.citations.fingerprint import Fingerprint, hashed
from teamlore.citations.source import Source
from teamlore.citations.tokens import Symbol
from teamlore.citations.worktree import Worktree
from teamlore.model import citation as citations
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

_CANDIDATES = 5


def cite(tree: Worktree, typed: str) -> Citation:
    """The path is taken from the working directory, or else from the root."""
    wanted = Citation(typed) if tree.find(typed) else citations.parse(typed)
    path = tree.find(wanted.path)
    if path is None:
        raise _no_file(tree, wanted.path)
    return cite_at(tree, wanted._replace(path=path))


def cite_at(tree: Worktree, wanted: Citation) -> Citation:
    source = tree.source(wanted.path)
    if source is None:
        raise _no_file(tree, wanted.path)
    return fingerprinted(source, wanted)


def fingerprinted(source: Source, wanted: Citation) -> Citation:
    if wanted.symbol:
        symbol = resolve(source, wanted.symbol)
        wanted, code = Citation(wanted.path, source.name_of(symbol)), source.code_of(symbol)
        copies = len(twins(source, last_part(symbol.name), hashed(code)))
        fields = Fingerprint(
            hashed(code), sketch=sketches.sketch(code, last_part(symbol.name)), copies=copies
        )
    elif wanted.lines:
        fields = _lines(source, wanted)
    else:
        fields = Fingerprint(
            hashed(source.texts), 0, sketches.sketch(source.texts), sketches.needle(source.texts)
        )
    return fingerprint.written(wanted, fields, source.content_hash)


def resolve(source: Source, typed: str) -> Symbol:
    """An exact name wins; otherwise the name must be the ending of exactly one."""
    if source.way != "grammar":
        cause = (
            Message("it is binary or too large")
            if kinds.kind_of(source.path)[0] == "grammar"
            else Message("of its language")
        )
        message = Message(
            "{path} has no symbols that teamlore can read, because {cause}.",
            path=source.path,
            cause=cause,
        )
        raise _refusal(
            message, Message("Cite lines, as in {path}:1-20, or the whole file.", path=source.path)
        )
    found = matching(source, typed)
    if len(found) == 1:
        return found[0]
    if found:
        names = [symbol.name for symbol in found]
        message = Message(
            "`{typed}` names {count} symbols in {path}.",
            typed=typed,
            count=len(found),
            path=source.path,
        )
    else:
        names = _nearest(typed, [source.name_of(symbol) for symbol in source.symbols], last_part)
        message = Message("{path} has no symbol `{typed}`.", path=source.path, typed=typed)
    choices = ", ".join(f"{source.path}#{name}" for name in names[: 2 * _CANDIDATES])
    raise _refusal(
        message,
        Message("Did you mean: {choices}", choices=choices)
        if choices
        else Message("Cite lines, or the whole file."),
    )


def matching(source: Source, typed: str) -> list[Symbol]:
    name = re.sub(r"::|(?<=\w)#", ".", typed.strip()).replace(".prototype.", ".")
    name = re.sub(r"^\(\*?(\w+)\)|(?<!operator)\(\)$", r"\1", "".join(name.split()))
    return source.named(name) or [
        symbol
        for symbol in source.symbols
        if f".{name}" in (symbol.name[-len(name) - 1 :], symbol.local[-len(name) - 1 :])
    ]


def twins(source: Source, name: str, code: int) -> list[Symbol]:
    """The symbols with this last name and exactly this code."""
    return [
        s for s in source.symbols if last_part(s.name) == name and hashed(source.code_of(s)) == code
    ]


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def _lines(source: Source, wanted: Citation) -> Fingerprint:
    first, last = wanted.span
    if source.is_binary:
        raise _refusal(
            Message("{path} is binary, so it has no lines.", path=source.path),
            Message("Cite the whole file."),
        )
    if not 1 <= first <= last <= source.line_count:
        message = Message(
            "{path} has {line_count} lines, so {lines} is not a range in it.",
            path=source.path,
            line_count=source.line_count,
            lines=wanted.lines,
        )
        raise _refusal(
            message,
            Message(
                "Give FIRST-LAST within {path}:1-{line_count}.",
                path=source.path,
                line_count=source.line_count,
            ),
        )
    if not (fields := ranges.describe(source, first, last)):
        raise _refusal(
            Message("There is nothing to check on {wanted}.", wanted=wanted),
            Message("Cite lines that hold code or words."),
        )
    return fields


def _no_file(tree: Worktree, path: str) -> TeamloreError:
    if any(file.startswith(path.rstrip("/") + "/") for file in tree.files):
        return _refusal(
            Message("{path} is a folder.", path=path),
            Message(
                "Cite a file in it, or cover it with: --path '{value}/**'", value=path.rstrip("/")
            ),
        )
    if reason := tree.why_unseen(path):
        return _refusal(
            Message("{path} cannot be cited: {reason}.", path=path, reason=reason),
            Message("Cite a file that is in this checkout."),
        )
    near = _nearest(path, tree.files, posixpath.basename)
    hint = (
        Message("Did you mean: {near}", near=", ".join(near))
        if near
        else Message("Give a file's path from the root.")
    )
    return _refusal(Message("There is no file {path} in the project.", path=path), hint)


def _nearest(typed: str, names: list[str], ending: Callable[[str], str]) -> list[str]:
    endings = difflib.get_close_matches(
        ending(typed).lower(), {ending(name).lower() for name in names}, _CANDIDATES, 0.5
    )
    near = [name for close in endings for name in names if ending(name).lower() == close]
    near = near[:200] or names[:_CANDIDATES] * (ending is last_part)
    return sorted(near, key=lambda name: -difflib.SequenceMatcher(None, typed, name).ratio())[
        :_CANDIDATES
    ]


def _refusal(message: str, hint: str) -> TeamloreError:
    return TeamloreError("bad-citation", message, hint)
