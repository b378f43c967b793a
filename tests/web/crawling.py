"""Reads the served pages without a browser, and follows the links in their bodies."""

import http.client
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlencode, urlsplit


class BodyLink(NamedTuple):
    """`url` is empty for a link that cannot be followed."""

    label: str
    title: str
    url: str
    is_dead: bool

    @property
    def leads_to(self):
        """Return the record's id or the file's path, with the line or the heading."""
        address = urlsplit(self.url)
        fields = {name: values[0] for name, values in parse_qs(address.query).items()}
        place = fields.get("id", "")
        if address.path == "/file":
            place = "/" + fields.get("path", "")
        if "line" in fields:
            place += f":{fields['line']}"
        if address.fragment:
            place += f"#{unquote(address.fragment)}"
        return place


class Page(HTMLParser):
    """`words` and `links` are those of the rendered body alone."""

    def __init__(self, status, html):
        super().__init__()
        self.status = status
        self.html = html
        self.words = ""
        self.links = []
        self.ids = []
        self._is_in_body = False
        self._open_link = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        classes = attributes.get("class", "").split()
        if "prose" in classes:
            self._is_in_body = True
        if "id" in attributes:
            self.ids.append(attributes["id"])
        if self._is_in_body and tag in ("a", "span") and "title" in attributes:
            url = attributes.get("href", "")
            self._open_link = BodyLink("", attributes["title"], url, "dead" in classes)

    def handle_data(self, data):
        if self._is_in_body:
            self.words += data
        if self._open_link:
            self._open_link = self._open_link._replace(label=self._open_link.label + data)

    def handle_endtag(self, tag):
        if tag == "div":
            self._is_in_body = False
        if tag in ("a", "span") and self._open_link:
            self.links.append(self._open_link)
            self._open_link = None

    @property
    def places(self):
        """Return where each link leads, by its label."""
        return {link.label: link.leads_to for link in self.links}

    @property
    def dead(self):
        return [link.label for link in self.links if link.is_dead]


class Site:
    def __init__(self, address):
        self._address = urlsplit(address)

    def get(self, path, /, **fields):
        return self.follow(f"{path}?{urlencode(fields)}&{self._address.query}")

    def follow(self, url):
        connection = http.client.HTTPConnection(self._address.netloc)
        connection.request("GET", url.partition("#")[0])
        answer = connection.getresponse()
        page = Page(answer.status, answer.read().decode())
        connection.close()
        return page


class Crawl(NamedTuple):
    """`dead` has the record's id and the link's target, for each link that is marked so."""

    links: list[BodyLink]
    dead: set[tuple[str, str]]
    failures: list[str]


def crawl(site, record_ids):
    """Open each record, and then every page of this site that one of the bodies links to."""
    found = Crawl([], set(), [])
    opened = set()
    for record_id in record_ids:
        page = site.get("/record", id=record_id)
        if page.status != 200:
            found.failures.append(record_id)
        opened.add(record_id)
        found.links.extend(page.links)
        for link in page.links:
            if link.is_dead:
                target = link.title.partition(" does not exist")[0].partition("#")[0]
                found.dead.add((record_id, target))
    for link in found.links:
        place = link.leads_to.partition("#")[0]
        if link.url.startswith("/") and place not in opened:
            opened.add(place)
            if site.follow(link.url).status != 200:
                found.failures.append(link.url)
    return found


def broken_by_check(repo):
    """Return the record's id and the target, for each link that `check` calls broken."""
    findings = repo.json("check", "--code", "broken-link")["findings"]
    return {(finding["record"], finding["message"].split("`")[1]) for finding in findings}
