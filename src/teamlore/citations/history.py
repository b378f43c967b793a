"""The cited code as it was, where git still has it."""

import textwrap

from teamlore.citations import cite, fingerprint, locate
from teamlore.citations.source import Source
from teamlore.citations.worktree import Worktree
from teamlore.markdown import lines
from teamlore.model import citation as citations
from teamlore.model import secrets
from teamlore.model.citation import Citation, Verdict
from teamlore.model.errors import TeamloreError
from teamlore.system import files, git, text
from teamlore.system.project import Project

_VERSIONS = 200
_PARSED_VERSIONS = 30
_DIFF_LINES = 200


def diff(project: Project, cited: Citation, verdict: Verdict) -> str | None:
    """From the code that was cited to what is there now."""
    tree = Worktree(project)
    then = _as_cited(tree, cited)
    if then is None:
        return None
    now = citations.parse(verdict.now) if verdict.now else None
    source = now and tree.source(now.path)
    shown = lines.unified(then, _excerpt(source, now) if source and now else "").split("\n")
    cut = [f"… and {len(shown) - _DIFF_LINES} more lines"] if len(shown) > _DIFF_LINES else []
    return secrets.redacted("\n".join(shown[:_DIFF_LINES] + cut))


def _as_cited(tree: Worktree, cited: Citation) -> str | None:
    if not (fields := fingerprint.read(cited)):
        return None
    log = git.line(tree.project, "log", "--all", f"-n{_VERSIONS}", "--format=%H", "--", git.literal(cited.path))
    names = [f"{revision}:{cited.path}" for revision in (":0", *(log or "").split())]
    versions = [data for data in dict.fromkeys(git.blobs(tree.project, names)) if data is not None]
    sealed = [d for d in versions if fingerprint.seal(cited, fields.code, fingerprint.content_hash(d)) == fields.seal]
    for data in sealed or versions[:_PARSED_VERSIONS]:
        source = Source(cited.path, data)
        place = None if source.is_binary else locate.at_home(source, cited, fields)
        if place and place.match == "same":
            return _excerpt(source, place.citation)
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
    """For a citation with no fingerprint: one of the code as it was when the record was last committed.

    The second value says why there is none, unless the record is newer than any commit.
    """
    project = tree.project
    log = git.line(project, "log", "-1", "--format=%H %P", "--", git.literal(record))
    if not log:
        return cited, ""
    commit, *parents = log.split()
    then, code = git.blobs(project, [f"{commit}:{record}", f"{commit}:{cited.path}"])
    if not text.same(then, files.read_code(project, record)):
        return cited, ""
    if not parents and git.line(project, "rev-parse", "--is-shallow-repository") == "true":
        return cited, "it has no fingerprint, and this shallow clone lacks the history"
    try:
        if code is not None:
            return cite.fingerprinted(Source(cited.path, code), cited), ""
    except TeamloreError:
        pass
    return cited, "it has no fingerprint, and git has no version of it from the record's time"
