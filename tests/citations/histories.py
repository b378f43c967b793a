"""Builds the small git histories that the tests of clones and of blame share."""

from teamlore.system.project import Project
from teamlore.upkeep.check import check

POST = """\
def post(entry, database):
    database.begin("IMMEDIATE")
    database.insert(entry, retries=3)
    return database.commit()
"""
CLOSE = "def close():\n    return 1\n"
LEDGER = f"{POST}\n\n{CLOSE}"
CITED_FILE = "src/ledger.py"
TARGETS = [f"{CITED_FILE}#post", f"{CITED_FILE}:1-4", CITED_FILE]
SHALLOW = "--depth=1"
BLOBLESS = "--filter=blob:none"
TREELESS = "--filter=tree:0"


def cite(repo, targets=TARGETS):
    repo.memory.propose("Lock first", cites=targets)


def commit(repo, files):
    """Commit a new text for each path. None deletes the file."""
    for path, text in files.items():
        if text is None:
            (repo.root / path).unlink()
        else:
            repo.write(path, text)
    repo.commit()


def states(repo):
    return [cited.state for record in repo.memory.records() for cited in record.citations]


def checked(repo, since=None):
    """Return the codes of the errors and warnings, and what was not checked."""
    report = check(Project(str(repo.root)), since)
    codes = [finding.code for finding in report.findings if finding.level != "info"]
    return codes, [(entry.kind, entry.cause) for entry in report.unchecked]
