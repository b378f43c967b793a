"""Makes the README's picture of the inbox, in the demo's repository."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from teamlore.cli.demo import Demo

TEAMLORE = [sys.executable, "-m", "teamlore"]
PICTURE = Path(__file__).with_name("inbox.png")
# Each is the arguments of `teamlore propose`.
PROPOSALS = (
    """
    "Ledger writes take the lock first" --type decision --severity critical --tag sqlite
    --cite src/ledger.py#Ledger.post
    --reason "Two workers deadlocked while both were retrying."
    --body "When the database is locked, retries deadlock. Ledger writes begin `IMMEDIATE` instead."
    """,
    '"Amounts are whole cents" --type convention',
    '"The tax service drops idle connections" --type bug',
    '"Refunds are new entries, never edits" --type decision',
)


def photograph(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 760}, device_scale_factor=1.5)
        page.goto(url)
        page.screenshot(path=PICTURE)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        demo = Demo(Path(folder))
        demo.environment["CLAUDECODE"] = "1"  # The proposals are to come from an agent.
        for proposal in PROPOSALS:
            demo.execute(f"teamlore propose {proposal}")
        command = [*TEAMLORE, "ui", "--no-open"]
        with subprocess.Popen(
            command, cwd=demo.root, env=demo.environment, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                photograph(url=server.stdout.readline())
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
