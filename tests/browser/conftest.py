"""Headless browsers from the PATH. A module has Chromium, unless it overrides `browser_name`."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# Each test gets a PATH of its own, which has no browser.
PATH = os.environ["PATH"]
# As long as any other wait, since a loaded machine can take more than the usual five seconds.
expect.set_options(timeout=30_000)


def program(*names):
    for name in names:
        found = shutil.which(name, path=PATH)
        if found:
            return found
    pytest.fail(f"These tests need {names[0]} on the PATH.")


@pytest.fixture(scope="session", autouse=True)
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def chromium(playwright):
    path = program("chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def firefox(playwright):
    # This channel drives an ordinary Firefox, rather than Playwright's own build.
    path = program("firefox-esr", "firefox")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path)


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture
def browser(request, browser_name):
    return request.getfixturevalue(browser_name)


def is_a_problem(message):
    """The browser also logs the status 409, with which the server refuses an outdated decision."""
    return message.type == "error" and "409" not in message.text


@pytest.fixture
def page(browser, address):
    """Return a page that must log no error and ask no other server for anything."""
    problems = []
    own_server = address.partition("?")[0]

    def check_message(message):
        if is_a_problem(message):
            problems.append(message.text)

    def check_request(request):
        if not request.url.startswith(own_server):
            problems.append(request.url)

    with browser.new_page() as page:
        page.on("console", check_message)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", check_request)
        yield page
    assert problems == []
