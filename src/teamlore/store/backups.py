"""Where team-memory keeps the records that it deletes.

A record may be deleted to be rid of a secret, so git must never pick up its copy.
"""

FOLDER = ".harness/memory_backup"
IGNORE_EVERYTHING = b"*\n"


def ignore_file_for(path: str) -> str | None:
    """Return the path of the `.gitignore` that hides this backup, or None for any other file.

    Each dated folder has its own. It outranks the rules above it, and changes none of the team's.
    """
    if not path.startswith(f"{FOLDER}/"):
        return None
    dated_folder = path.removeprefix(f"{FOLDER}/").partition("/")[0]
    return f"{FOLDER}/{dated_folder}/.gitignore"
