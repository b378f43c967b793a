import shutil

import pytest
from hook.guarding import RECORD, patch_for


@pytest.fixture
def team(repo, tmp_path):
    """Return a repository with a committed record.

    Beside it are a patch, a folder and archives named `records`, which hold that record, and the
    same named `code`, which hold none.
    """
    repo.record("fact/a", "Retry webhooks", "Use the worker queue.")
    repo.write("src/app.py", "old_name = 1\n")
    repo.write("docs/guide.md", "A guide.\n")
    repo.commit()
    for name, path in (("records", RECORD), ("code", "src/app.py")):
        (tmp_path / f"{name}.diff").write_text(patch_for(path))
        folder = tmp_path / name
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_text("new\n")
        for form in ("gztar", "zip"):
            shutil.make_archive(folder, form, folder)
    # Listing the records builds the index.
    repo.ids()
    return repo
