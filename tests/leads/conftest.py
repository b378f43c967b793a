import pytest

UPLOAD = """\
def upload(bucket, payload):
    connection = bucket.open_connection()
    connection.send_everything(payload)
    return connection.read_receipt()
"""
FLUSH = "    connection.flush_buffers(force=True)\n"
WHY = "The bucket drops the last block otherwise, which corrupts the upload."


class Story:
    """A repository with one function, in which a test makes and reads leads."""

    why = WHY
    before = UPLOAD
    after = UPLOAD.replace("    return", FLUSH + "    return")

    def __init__(self, repo):
        self.repo = repo
        self.change(self.before, "Start")

    def change(self, text, message, path="upload.py"):
        """Commit a file, and return the source that a lead from that commit would name."""
        self.repo.write(path, text)
        self.repo.commit(message)
        return "commit:" + self.repo.git("rev-parse", "HEAD")[:10]

    def fix(self, body=WHY, subject="Fix truncated uploads"):
        return self.change(self.after, f"{subject}\n\n{body}")

    def fix_elsewhere(self, name):
        """Make a lead in a file of its own."""
        path = f"{name}.py"
        self.change(self.before.replace("connection", name), "More", path)
        message = f"Fix the {name} queue\n\nThe {name} hangs forever, because no {name} is flushed."
        return self.change(self.after.replace("connection", name), message, path)

    def leads(self, *flags, where=None):
        return (where or self.repo).json("learn", "--from", "commits", *flags)["leads"]

    def sources(self, *flags, where=None):
        return [lead["source"] for lead in self.leads(*flags, where=where)]


@pytest.fixture
def story(repo):
    return Story(repo)
