"""Reads git's history into the cache, newest first and a batch at a time, so that it can resume."""

import sqlite3

from teamlore.citations.worktree import Worktree
from teamlore.doubt.uncited import database, definitions, technologies
from teamlore.doubt.uncited.database import UNCOMMITTED
from teamlore.doubt.uncited.fates import last_part
from teamlore.doubt.uncited.timing import NOTE_ENDINGS
from teamlore.system import git, removals
from teamlore.system.project import Project

# How far back the first reading goes. Patches cost ten times as much as lists of files.
_MOST_COMMITS = 20_000
_MOST_PATCHES = 3000
# Time is checked between batches, and one of these takes a few tenths of a second.
_COMMITS_IN_A_BATCH = 250
_PATCHES_IN_A_BATCH = 25
# The working tree is later than any commit.
_LAST_POSITION = 2**62

# This character starts the line with a commit's id.
_HEADING = "\x01"
_EACH_COMMIT = ("diff-tree", "--stdin", "--root", "-r", "--format=%x01%H")
_REMOVALS = ("-z", "--name-status", "--diff-filter=DR")
_WRITINGS = ("-z", "--name-only", "--diff-filter=AM", "--no-renames")
_PATCH = ("-p", "-U0", "-M100%", "--no-ext-diff", "--no-textconv")


def follow_head(project: Project, db: sqlite3.Connection) -> None:
    """List the commits that HEAD has gained as unread, and forget those that it no longer has."""
    head = git.commit_of(project) or ""
    old_head = database.fact(db, "head")
    depth = database.depth_stamp(project)
    if database.fact(db, "depth") != depth:
        old_head = ""
    elif head == old_head:
        return

    left_behind = None
    if head and old_head:
        left_behind = _commits(project, f"{head}..{old_head}")
    gained = None
    if head:
        gained = _commits(project, head if left_behind is None else f"{old_head}..{head}")

    with db:
        if left_behind is None:
            for table in ("commits", "removals", "writings", "timings", "definitions"):
                db.execute(f"DELETE FROM {table}")
        # Rows of the other tables count only while their commit is listed.
        db.executemany("DELETE FROM commits WHERE id = ?", [(name,) for name in left_behind or []])
        _add_unread(db, gained or {})
        database.set_fact(db, "head", head)
        database.set_fact(db, "depth", depth)


def _commits(project: Project, span: str) -> dict[str, int] | None:
    """Return each commit's time, newest first, or None if git does not know an end of the span."""
    flags = ("--timestamp", "--no-merges", "--date-order", f"--max-count={_MOST_COMMITS}")
    output = git.run(project, "rev-list", *flags, span, "--")
    if output is None:
        return None
    lines = [line.split() for line in output.decode().splitlines()]
    return {commit: int(seconds) for seconds, commit in lines}


def _add_unread(db: sqlite3.Connection, commits: dict[str, int]) -> None:
    query = "SELECT coalesce(max(position), 0) FROM commits WHERE id != ?"
    newest = db.execute(query, (UNCOMMITTED,)).fetchone()[0] + len(commits)
    rows = [
        (commit, newest - age, made_at, True, age < _MOST_PATCHES)
        for age, (commit, made_at) in enumerate(commits.items())
    ]
    rows.append((UNCOMMITTED, _LAST_POSITION, 0, False, False))
    db.executemany("INSERT OR REPLACE INTO commits VALUES (?, ?, ?, ?, ?)", rows)


def read_paths(project: Project, db: sqlite3.Connection) -> bool:
    """Note the files that the next batch removed or wrote. Return False if none was left."""
    with db:
        commits = _next_batch(db, "unread_paths", _COMMITS_IN_A_BATCH)
        if commits:
            _note_removals(project, db, commits)
            _note_writings(project, db, commits)
            _mark_as_read(db, "unread_paths", commits)
    return bool(commits)


def read_code(project: Project, db: sqlite3.Connection) -> bool:
    """Note the definitions that the next batch changed. Return False if none was left."""
    with db:
        commits = _next_batch(db, "unread_code", _PATCHES_IN_A_BATCH)
        if commits:
            _note_definitions(project, db, commits)
            _mark_as_read(db, "unread_code", commits)
    return bool(commits)


def _next_batch(db: sqlite3.Connection, column: str, size: int) -> bytes:
    """Return the newest unread commits, one on each line as git wants them."""
    query = f"SELECT id FROM commits WHERE {column} ORDER BY position DESC LIMIT ?"
    return "".join(f"{commit}\n" for (commit,) in db.execute(query, (size,))).encode()


def _mark_as_read(db: sqlite3.Connection, column: str, commits: bytes) -> None:
    rows = [(commit,) for commit in commits.decode().split()]
    db.executemany(f"UPDATE commits SET {column} = 0 WHERE id = ?", rows)


def _note_removals(project: Project, db: sqlite3.Connection, commits: bytes) -> None:
    output = git.run(project, *_EACH_COMMIT, *_REMOVALS, "-M", feed=commits)
    is_exact = output is None
    if output is None:
        # A partial clone lacks old files. What git printed before it gave up is true.
        flags = (*_EACH_COMMIT, *_REMOVALS, "-M100%")
        output = git.run(project, *flags, feed=commits, ok=(0, git.FATAL)) or b""
    for section in output.split(_HEADING.encode())[1:]:
        commit, _, listing = section.partition(b"\0")
        successors = removals.successors_in(listing.lstrip(b"\n"))
        if is_exact and "" in successors.values():
            successors = _without_guesses(project, commit.decode(), successors)
        _insert_removals(db, commit.decode(), successors)


def _note_writings(project: Project, db: sqlite3.Connection, commits: bytes) -> None:
    arguments = (*_EACH_COMMIT, *_WRITINGS, "--", *(f"*{ending}" for ending in NOTE_ENDINGS))
    output = git.run(project, *arguments, feed=commits, ok=(0, git.FATAL)) or b""
    for section in output.split(_HEADING.encode())[1:]:
        commit, _, listing = section.partition(b"\0")
        rows = [(path, commit.decode()) for path in git.fields(listing.lstrip(b"\n"))]
        db.executemany("INSERT OR REPLACE INTO writings VALUES (?, ?)", rows)


def _without_guesses(project: Project, commit: str, exact: dict[str, str]) -> dict[str, str]:
    """Leave out the files that may have been renamed and edited, for all that this clone knows."""
    flags = ("diff-tree", "-r", "--no-commit-id")
    listing = git.run(project, *flags, *_REMOVALS, "-M", commit)
    if listing is not None:
        return removals.successors_in(listing)
    added = git.run(project, *flags, "-z", "--name-only", "--diff-filter=A", "-M100%", commit)
    endings = {path.rpartition(".")[2] for path in git.fields(added)}
    return {old: new for old, new in exact.items() if new or old.rpartition(".")[2] not in endings}


def _insert_removals(db: sqlite3.Connection, commit: str, successors: dict[str, str]) -> None:
    rows = [(last_part(old), old, commit, False, new) for old, new in successors.items()]
    for old, new in removals.successors_of_folders(successors).items():
        rows.append((last_part(old), old, commit, True, new))
    db.executemany("INSERT OR REPLACE INTO removals VALUES (?, ?, ?, ?, ?)", rows)


def _note_definitions(project: Project, db: sqlite3.Connection, commits: bytes) -> None:
    arguments = (*_EACH_COMMIT, *_PATCH, "--", *definitions.PATHSPECS)
    output = git.run(project, *arguments, feed=commits, ok=(0, git.FATAL)) or b""
    for section in f"\n{output.decode(errors='replace')}".split(f"\n{_HEADING}")[1:]:
        commit, _, patch = section.partition("\n")
        if commit.isalnum():
            _insert_definitions(db, commit, patch)


def _insert_definitions(db: sqlite3.Connection, commit: str, patch: str) -> None:
    rows = [
        (change.name, commit, change.path, change.is_removal, change.successor)
        for change in definitions.changes(patch)
    ]
    db.executemany("INSERT OR REPLACE INTO definitions VALUES (?, ?, ?, ?, ?)", rows)


def read_working_tree(tree: Worktree, db: sqlite3.Connection) -> None:
    """Note what has gone since HEAD, whether or not that is staged."""
    project = tree.project
    listing = git.run(project, "diff-index", *_REMOVALS, "-M", "HEAD", "--")
    successors = removals.successors_in(listing or b"")
    if "" in successors.values():
        successors |= _unstaged_moves(tree, [old for old, new in successors.items() if not new])
    patch = git.run(project, "diff-index", *_PATCH, "HEAD", "--", *definitions.PATHSPECS) or b""
    with db:
        for table in ("removals", "definitions"):
            db.execute(f"DELETE FROM {table} WHERE commit_id = ?", (UNCOMMITTED,))
        _insert_removals(db, UNCOMMITTED, successors)
        _insert_definitions(db, UNCOMMITTED, patch.decode(errors="replace"))


def _unstaged_moves(tree: Worktree, removed: list[str]) -> dict[str, str]:
    """Find the untracked files that have the name or the content of a removed one."""
    untracked = git.fields(git.run(tree.project, "ls-files", "-z", "-o", "--exclude-standard"))
    if not untracked:
        return {}
    by_name = {last_part(path): path for path in untracked}
    by_content = {hash(tree.content(path)): path for path in untracked}
    old_contents = tree.clone.contents("HEAD", removed)
    moves = {}
    for path, content in old_contents.items():
        moves[path] = by_content.get(hash(content)) or by_name.get(last_part(path), "")
    return moves


def note_todays_paths(tree: Worktree, db: sqlite3.Connection) -> None:
    """Store today's files and folders, and work out which technologies have none left."""
    query = "SELECT path FROM removals WHERE commit_id = ? AND NOT is_folder"
    files = set(tree.files) - {path for (path,) in db.execute(query, (UNCOMMITTED,))}
    paths = files | {folder for file in files for folder in removals.folders_of(file)}
    query = """
        SELECT path, commit_id, is_folder, successor FROM removals JOIN commits ON id = commit_id
        ORDER BY position, path
    """
    gone = [row for row in db.execute(query) if row[0] not in paths]
    # What git now ignores was only taken out of git. A build or a person makes it.
    asked = {f"{path}/" if is_folder else path for path, _, is_folder, _ in gone}
    ignored = {path.rstrip("/") for path in git.ignored(tree.project, sorted(asked))}

    rows = {(last_part(path), path, "") for path in paths}
    rows |= {(last_part(path), path, "ignored") for path in ignored}
    stored = set(db.execute("SELECT name, path, absence FROM paths"))
    lost_files = {path: commit for path, commit, is_folder, _ in gone if not is_folder}
    with db:
        query = "DELETE FROM paths WHERE name = ? AND path = ? AND absence = ?"
        db.executemany(query, stored - rows)
        db.executemany("INSERT OR REPLACE INTO paths VALUES (?, ?, ?)", rows - stored)
        db.execute("DELETE FROM technologies")
        for name, path in technologies.last_files(files | ignored, list(lost_files)).items():
            db.execute("INSERT INTO technologies VALUES (?, ?, ?)", (name, path, lost_files[path]))
