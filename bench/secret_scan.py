"""How often the secret scanner raises an alarm on folders of text, and how long it takes."""

import argparse
import statistics
import sys
import time
from pathlib import Path

from teamlore.model import secrets


def texts_in(folders: list[Path]) -> dict[Path, str]:
    """Return every UTF-8 file under the folders, but for links and git's own files."""
    texts = {}
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_symlink() or not path.is_file() or ".git" in path.parts:
                continue
            try:
                text = path.read_bytes().decode()
            except UnicodeDecodeError:
                continue
            if "\0" not in text:
                texts[path] = text
    return texts


def alarms_in(texts: dict[Path, str]) -> list[str]:
    """Return the place and the kind of each alarm, never its value."""
    alarms = []
    for path, text in texts.items():
        for kind, offset in secrets.found_in(text):
            line = text.count("\n", 0, offset) + 1
            alarms.append(f"{path}:{line}: {kind}")
    return alarms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="folders that hold no real secret")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    texts = texts_in(arguments.folders)
    times = []
    for _ in range(arguments.rounds):
        started = time.process_time()
        alarms = alarms_in(texts)
        times.append(time.process_time() - started)
    for alarm in alarms:
        print(alarm)
    megabytes = sum(len(text.encode()) for text in texts.values()) / 1e6
    print(f"files scanned: {len(texts):,} ({megabytes:.1f} MB)")
    print(f"alarms: {len(alarms):,}")
    print(f"processor time: {statistics.median(times):.2f} s")
    if alarms:
        sys.exit(1)


if __name__ == "__main__":
    main()
