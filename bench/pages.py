"""How long each web page takes on a store, once the index is warm.

It times every page that the server has, and one address of each form that those link to.
"""

import argparse
import contextlib
import functools
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from html.parser import HTMLParser
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import harness

MOST_UNITS = 15
LIST_THE_PAGES = "from teamlore.web import server; print(*server._PAGES)"
# These cannot be found by following links.
TYPED = ("/browse?q=testing+coverage",)
# The page is on this machine, whatever proxy the environment names.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Links(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.addresses: list[str] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        address = dict(attrs).get("href")
        if tag == "a" and address:
            self.addresses.append(address)


@contextlib.contextmanager
def serving(bench: harness.Bench, root: Path) -> Iterator[str]:
    """Start `teamlore ui`, and yield its address."""
    command = ("teamlore", "ui", "--no-open")
    server = subprocess.Popen(
        command, cwd=root, env=bench.environment, stdout=subprocess.PIPE, text=True
    )
    try:
        address = server.stdout.readline().strip()
        if not address:
            sys.exit("teamlore ui did not start.")
        yield address
    finally:
        server.terminate()
        server.wait()


def fetch(address: str) -> str | None:
    """Return a page, or None if the server refuses the address. A crash ends the benchmark."""
    try:
        with OPENER.open(address) as response:
            # The inbox's news never end, and are no page.
            if response.headers.get_content_type() != "text/html":
                return None
            return response.read().decode(errors="replace")
    except urllib.error.HTTPError as error:
        if error.code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            sys.exit(f"{form_of(address)} ended with {error.code}")
        return None


def form_of(address: str) -> str:
    """Return the path and the names of its fields, such as `/record?id`."""
    parts = urlsplit(address)
    fields = sorted({name for name, _ in parse_qsl(parts.query)} - {"token"})
    if not fields:
        return parts.path
    return f"{parts.path}?{'&'.join(fields)}"


def working_addresses(home: str, paths: list[str]) -> dict[str, str]:
    """Start at these paths and follow the links. Return an address that works, for each form."""
    own = urlsplit(home)
    waiting = []
    for path in paths:
        parts = urlsplit(path)
        query = urlencode(parse_qsl(parts.query) + parse_qsl(own.query))
        waiting.append(own._replace(path=parts.path, query=query).geturl())

    working = {}
    tried = set()
    while waiting:
        address = waiting.pop(0)
        is_new = address not in tried and form_of(address) not in working
        # Records link to other sites too.
        if not is_new or urlsplit(address)[:2] != own[:2]:
            continue
        tried.add(address)
        html = fetch(address)
        if html is not None:
            working[form_of(address)] = address
            waiting += [urljoin(address, link) for link in Links(html).addresses]
    return dict(sorted(working.items()))


def timed(address: str) -> harness.Sample:
    started = time.perf_counter()
    fetch(address)
    return harness.Sample(time.perf_counter() - started, megabytes=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("store", type=Path, help="a folder with records, which is only read")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with harness.installed() as bench:
        root = bench.copy_of(arguments.store)
        # The inbox needs something to show.
        bench.output(root, "teamlore", "tidy")
        paths = bench.output(root, "python", "-c", LIST_THE_PAGES).split()
        with serving(bench, root) as home:
            addresses = working_addresses(home, [*paths, *TYPED])
            cases = {form: functools.partial(timed, address) for form, address in addresses.items()}
            units = bench.report(cases, arguments.rounds)

    reached = {urlsplit(address).path for address in addresses.values()}
    for path in paths:
        if path not in reached:
            print(f"{path} was not timed: it is a stream, or needs a field that no link gives.")
    slow = [form for form in addresses if units[form] > MOST_UNITS]
    if slow:
        sys.exit(f"Over {MOST_UNITS} units: {', '.join(slow)}")


if __name__ == "__main__":
    main()
