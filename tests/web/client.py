"""Reads pages and sends their forms, without a browser."""

import html
import re
import urllib.error
import urllib.request
from urllib.parse import urlencode, urljoin


class Client:
    """Follows redirects, and returns each page's text."""

    def __init__(self, address):
        self.server, _, self.token = address.partition("/?")
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(self, path, **fields):
        return self.follow(f"{path}?{urlencode(fields)}&{self.token}")

    def post(self, path, fields):
        return self.follow(f"{path}?{self.token}", urlencode(fields).encode())

    def press(self, page, label, **typed):
        """Send the first form that has a button with this label."""
        for action, form in re.findall(r'(?s)<form[^>]* action="([^"]+)"(.*?)</form>', page):
            if label in map(words_in, re.findall(r"(?s)<button.*?</button>", form)):
                return self.follow(action, urlencode(_hidden_fields(form) | typed).encode())
        raise AssertionError(f"No button says {label!r}: {words_in(page)}")

    def follow(self, link, form=None):
        try:
            answer = self.opener.open(urljoin(self.server, html.unescape(link)), form)
        except urllib.error.HTTPError as refusal:
            assert refusal.code == 409
            answer = refusal
        with answer:
            return answer.read().decode()


def form_in(page, action):
    """Return the hidden fields of the form with this action."""
    form = re.search(rf'(?s)action="{action}\?.*?</form>', page)[0]
    return _hidden_fields(form)


def _hidden_fields(form):
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in fields}


def words_in(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())
