"""Finds where a branch left another, and knows when a shallow clone cannot tell."""

from teamlore.system import git
from teamlore.system.clone import Clone, NotInClone
from teamlore.system.project import Project

# Each commit that the clone has, with its real parents.
Graph = dict[str, list[str]]


def merge_base(project: Project, clone: Clone, commit: str) -> str:
    """Return the commit at which HEAD left `commit`, or `commit` if the two are unrelated."""
    head = clone.head()
    if head is None:
        return commit
    if not clone.cuts(head, commit):
        return git.line(project, "merge-base", commit, head) or commit

    # git would answer from the commits that it can walk, and may name one that is too old.
    graph = _graph(project, clone, head, commit)
    ours = _ancestors(graph, head)
    theirs = _ancestors(graph, commit)
    if commit in ours:
        return commit
    if head in theirs:
        return head
    unshared = ours ^ theirs
    if not unshared <= graph.keys():
        # The two may meet again behind a cut that only one of them reaches.
        raise NotInClone
    shared = ours & theirs
    older: set[str] = set()
    for ancestor in shared:
        older.update(graph.get(ancestor, ()))
    for candidate in graph:
        if candidate in shared and candidate not in older:
            return candidate
    raise NotInClone


def _graph(project: Project, clone: Clone, *tips: str) -> Graph:
    """List the commits newest first, and join the pieces that separate fetches brought."""
    starts = (*tips, "--all")
    graph: Graph = {}
    listing = git.line(project, "rev-list", "--parents", *starts) or ""
    for line in listing.splitlines():
        commit, *parents = line.split()
        graph[commit] = parents
    for cut in clone.cuts(*starts):
        graph[cut.id] = cut.parents
    return graph


def _ancestors(graph: Graph, start: str) -> set[str]:
    """Return the commit and all before it, including the absent parents of cuts."""
    ancestors = {start}
    waiting = [start]
    while waiting:
        for parent in graph.get(waiting.pop(), ()):
            if parent not in ancestors:
                ancestors.add(parent)
                waiting.append(parent)
    return ancestors
