import pytest


@pytest.fixture
def origin(repo, monkeypatch):
    """A repository that can be cloned in part, and in which a proposal is written at once."""
    monkeypatch.setenv("TEAMLORE_REVIEW", "pull-request")
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.write("README.md", "Read me.\n")
    repo.commit()
    return repo


@pytest.fixture
def clone(origin, tmp_path_factory):
    """A function that clones `origin` with the given flags."""
    return lambda *flags: origin.clone(tmp_path_factory.mktemp("clone"), *flags)
