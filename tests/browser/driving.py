"""What the browser tests do to a page, and ask of a repository."""


def press(page, *keys):
    """Press each key, and wait for the page that it leads to."""
    for key in keys:
        with page.expect_navigation():
            page.keyboard.press(key)


def titles(repo):
    return sorted(record.title for record in repo.memory.records())
