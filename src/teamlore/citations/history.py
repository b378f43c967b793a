"""The cited code as it was, where git still has it."""

import re
import textwrap

from teamlore.citations import cite, fingerprint, locate
from teamlore.citations.fingerprint import Fingerprint
from teamlore.citations.source import Source
from teamlore.citations.worktree import Worktree
from teamlore.markdown import lines
from teamlore.model import citation as citations
from teamlore.model import secrets
from teamlore.model.citation import Citation, Verdict
from teamlore.model.errors import TeamloreError
from teamlore.system import git
from teamlore.system.text import decode_loosely

_PARSED_VERSIONS = 30
_DIFF_LINES = 200


def diff(tree: Worktree, cited: Citation, verdict: Verdict) -> str | None:
    """From the code that was cited to what is there now."""
    fields = fingerprint.read(cited)
    if not (then := fields and _as_cited(tree, cited, fields)) or then[1].is_binary:
        return None
    now = citations.parse(verdict.now) if verdict.now else None
    source = now and tree.source(now.path)
    shown = lines.unified(_excerpt(*then[1:]), _excerpt(source, now) if source and now else "").split("\n")
    cut = [f"… and {len(shown) - _DIFF_LINES} more lines"] if len(shown) > _DIFF_LINES else []
    return secrets.redacted("\n".join(shown[:_DIFF_LINES] + cut))


def was_there_all_along(tree: Worktree, cited: Citation, fields: Fingerprint, path: str) -> bool:
    """Whether this other file already had such code when the cited version was committed: a twin, not a move."""
    then = _as_cited(tree, cited, fields)
    other = then and then[0] and tree.source_at(then[0], path)
    return bool(other and locate.abroad(other, cited, fields, home_is_gone=True))


def _as_cited(tree: Worktree, cited: Citation, fields: Fingerprint) -> tuple[str, Source, Citation] | None:
    """The commit (empty for git's index), the file's version there, and the code's place in it."""
    versions = tree.versions(cited.path)
    sealed = [v for v in versions if fingerprint.seal(cited, fields.code, v[1].content_hash) == fields.seal]
    for commit, source in sealed[::-1] or versions[:_PARSED_VERSIONS]:
        place = locate.at_home(source, cited, fields)
        if place and place.match == "same":
            return commit, source, place.citation
    return None


def _excerpt(source: Source, place: Citation) -> str:
    spans = [place.span] if place.lines else [(1, source.line_count)]
    if place.symbol:
        offsets = [span for symbol in source.named(place.symbol) for span in symbol.spans]
        spans = [(source.line_at(start), source.line_at(end - 1)) for start, end in offsets]
    every = source.text.split("\n")
    excerpt = "".join(f"{line}\n" for first, last in spans for line in every[first - 1 : last])
    return textwrap.dedent(excerpt) if place.symbol else excerpt


def baseline(tree: Worktree, cited: Citation, record: str) -> tuple[Citation, str]:
    """For a citation with no fingerprint: one of the code as it was when the citing line was last committed.

    The second value says why there is none, unless that line is newer than any commit.
    """
    project = tree.project
    now = {line for line in decode_loosely(tree.content(record)).split("\n") if cited.path in line}
    pattern = re.sub(r"([.\[\]()*+?{}|^$\\])", r"\\\1", cited.path)
    log = git.line(project, "log", "-1", "--format=%H %P", f"-G{pattern}", "--", git.literal(record))
    if not log:
        return cited, ""
    commit, *parents = log.split()
    if not now <= set(decode_loosely(git.blobs(project, [f"{commit}:{record}"])[0]).split("\n")):
        return cited, ""
    if not parents and git.line(project, "rev-parse", "--is-shallow-repository") == "true":
        return cited, "it has no fingerprint, and this shallow clone lacks the history"
    try:
        if source := tree.source_at(commit, cited.path):
            return cite.fingerprinted(source, cited), ""
    except TeamloreError:
        pass
    return cited, "it has no fingerprint, and git has no version of it from the record's time"
