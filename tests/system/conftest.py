import subprocess

import pytest

FORMATS = {
    "usual": {},
    "sha256": {"GIT_DEFAULT_HASH": "sha256"},
    "reftable": {"GIT_DEFAULT_REF_FORMAT": "reftable"},
}


@pytest.fixture
def use_format(monkeypatch):
    """Return a function that chooses the format of the repositories that are made afterwards."""

    def use(name):
        usage = subprocess.run(["git", "init", "-h"], capture_output=True, text=True)
        if name == "reftable" and "ref-format" not in usage.stdout + usage.stderr:
            pytest.skip("reftable needs git 2.45 or later: run `make test-reftable`")
        for variable, value in FORMATS[name].items():
            monkeypatch.setenv(variable, value)

    return use
