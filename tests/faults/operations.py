"""The commands under test. Each function stocks a repository, and returns the arguments."""

from .driver import run

PROMPT = "why do bucket uploads time out"
LESSON = (
    "Bucket uploads time out behind the proxy",
    "--body",
    "Send bucket uploads in parts, or they time out.",
)


def accepting(repo, *arguments):
    return "accept", run(repo, *arguments)["proposal"], "--yes"


def linked_records(repo):
    repo.record("net/retry", "Bucket uploads time out", "Retry bucket uploads that time out.")
    repo.record("net/README", "Exports", "See [retries](retry.md).")
    repo.record("jobs/README", "Backups", "See [retries](../net/retry.md).")
    repo.commit()


def supersede(repo):
    linked_records(repo)
    return accepting(repo, "propose", *LESSON, "--supersedes", "retry")


def rename(repo):
    linked_records(repo)
    return accepting(repo, "edit", "retry", "--rename", "bucket/timeouts")


def mk_memory(repo):
    repo.write(".claude/memory/fixes.md", "# Fixes\n")
    repo.write(".claude/memory/fixes.json", '{"version": "2.0.0", "patterns": []}\n')
    repo.commit()
    return accepting(repo, "propose", *LESSON, "--type", "bug", "--shelf", "mk")


def team_memory(repo):
    repo.write("docs/harness/memory/README.md", "# Team Memory\n\n## Index\n")
    repo.commit()
    return accepting(repo, "propose", *LESSON, "--type", "bug", "--shelf", "team")


def undo(repo):
    return "undo", run(repo, *rename(repo))["accepted"][0]["change"], "--yes"


def propose_merge(repo):
    linked_records(repo)
    repo.record("parts", LESSON[0], LESSON[2])
    repo.commit()
    return "retire", "retry", "--into", "parts"


def merge(repo):
    return accepting(repo, *propose_merge(repo))


def propose_copy(repo):
    linked_records(repo)
    repo.write(".serena/memories/memory-index.md", "# Index\n")
    repo.commit()
    return "shelf", "copy", "lore", "serena", "retry", "net/README"


def copy(repo):
    return accepting(repo, *propose_copy(repo))


def copy_to_a_new_shelf(repo):
    linked_records(repo)
    return accepting(repo, "shelf", "copy", "lore", "serena", "retry")


CHANGES = [supersede, rename, mk_memory, team_memory, undo, merge, copy]
EVERY = [*CHANGES, propose_merge, propose_copy]
