"""The commits that explain the code which `why` is asked about."""

import os
from dataclasses import dataclass
from typing import TypedDict

from teamlore.citations.worktree import Worktree
from teamlore.history import blame, explain, quoting
from teamlore.lookup import git_answers
from teamlore.lookup.targets import Target
from teamlore.model.citation import Citation
from teamlore.model.messages import Message
from teamlore.system.project import Project

# Each takes up to a second.
_MOST_TARGETS = 5


@dataclass(frozen=True)
class Change:
    """A commit behind `target`, which nobody has reviewed. `quote` may be empty."""

    commit: str
    date: str
    subject: str
    quote: str
    target: str


class _Explained(TypedDict):
    """Each of `commits` is an id, a date, a subject and a quote, with secrets redacted."""

    commits: list[list[str]]
    is_cut_off: bool


def history(tree: Worktree, targets: list[Target]) -> list[Change]:
    """Return the commits that explain each file or part of one, and say what is left out."""
    project = tree.project
    in_files = [one for one in targets if os.path.isfile(project.at(one.named.path))]
    in_files = [one for one in dict.fromkeys(in_files) if not one.is_unknown]
    if not in_files or not project.git_dir:
        return []
    if project.settings.only_approved:
        project.notify(Message('History is unreviewed, so `deliver = "approved"` leaves it out.'))
        return []
    if len(in_files) > _MOST_TARGETS:
        notice = Message(
            "History is given for the first {count} files. Ask again for the others.",
            count=_MOST_TARGETS,
        )
        project.notify(notice)
    return [change for target in in_files[:_MOST_TARGETS] for change in _changes(tree, target)]


def _changes(tree: Worktree, target: Target) -> list[Change]:
    path = tree.project.relative(os.path.realpath(tree.project.at(target.named.path))) or ""
    source = tree.source(path)
    name = _name(target.named)
    if source is None or source.is_binary:
        notice = Message("{path} is binary or too large, so its history is not read.", path=name)
        tree.project.notify(notice)
        return []
    if not source.line_count:
        return []
    first, last = target.lines or (1, source.line_count)
    explanation = git_answers.recall(
        tree.project,
        inputs=lambda: ["why", f"{first}-{last}", *blame.inputs(tree.project, path, source.text)],
        ask_git=lambda: _explained(tree.project, path, source.text, first, last),
    )
    if explanation is None:
        if tree.clone.is_partial:
            notice = Message(
                "This partial clone lacks the history of {path}. To fetch it: git blame {path}",
                path=path,
            )
            tree.project.notify(notice)
        return []
    if explanation["is_cut_off"]:
        notice = Message(
            "This shallow clone lacks the older history of {path}."
            " To fetch it: git fetch --unshallow",
            path=name,
        )
        tree.project.notify(notice)
    changes = []
    for commit, date, subject, quote in explanation["commits"]:
        changes.append(Change(commit, date, subject, quote, name))
    return changes


def _explained(project: Project, path: str, text: str, first: int, last: int) -> _Explained | None:
    explanation = explain.explain(project, path, text, first, last)
    if explanation is None:
        return None
    commits = []
    for commit, words in explanation.quotes:
        subject, quote = quoting.without_secrets(commit, words)
        commits.append([commit.id, commit.date, subject, quote])
    return _Explained(commits=commits, is_cut_off=explanation.is_cut_off)


def _name(named: Citation) -> str:
    if named.lines and named.span[0] == named.span[1]:
        return f"{named.path}:{named.span[0]}"
    return str(named)
