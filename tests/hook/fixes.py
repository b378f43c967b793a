"""A repository in which a fix has given its reason, and the hook calls around an edit of it."""

import os
import time

from hook.answers import context

CODE = """\
import os


def save(path, data):
    draft = path + ".new"
    write_all(draft, data)
    os.rename(draft, path)
    return len(data)
"""
GUARD = '    flush_to_disk(draft, "data")\n'
FIXED = CODE.replace("    os.rename", f"{GUARD}    os.rename")
REASON = "Without a flush, a power cut leaves an empty file, because the rename comes first."


def commit_a_fix(repo, reason=REASON):
    """Commit the code and its fix, and return the fix's short id."""
    repo.write("store.py", CODE)
    repo.commit("Add the store")
    repo.write("store.py", FIXED)
    repo.commit(f"Fix empty files after a crash\n\n{reason}")
    return repo.git("rev-parse", "HEAD")[:10]


def wait_for_the_fence(repo):
    """Wait until no other process works in the repository. On a busy machine git may be late."""
    if not os.path.isdir("/proc"):
        time.sleep(1)  # Only Linux tells where a process works.
        return
    for process in filter(str.isdigit, os.listdir("/proc")):
        while _folder_of(process) == str(repo.root.resolve()):
            time.sleep(0.01)


def told(repo, tool, arguments, run=lambda: None, **options):
    """Return all that Claude Code's agent is told before and after a tool call."""
    call = {"tool_name": tool, "tool_input": arguments, **options}
    before = repo.hook("claude", "before-tool", **call)
    assert "permissionDecision" not in str(before)
    run()
    wait_for_the_fence(repo)
    after = context(repo.hook("claude", "after-tool", **call))
    wait_for_the_fence(repo)
    return context(before) + after


def told_on_writing(repo, content, **options):
    return told(repo, "Write", {"file_path": "store.py", "content": content}, **options)


def _folder_of(process):
    try:
        return os.readlink(f"/proc/{process}/cwd")
    except OSError:
        return None
