"""Adds up the times and sizes of files, and compares them with earlier totals.

A second process runs this file as a script, so it imports nothing of teamlore.
"""

import marshal
import os
import sys

# A folder's location, the names of some of its files joined by slashes, and their totals.
Tally = tuple[str, str, str]

ALL_AGREE = b"all agree"


def of_stamps(stamps: list[str]) -> str:
    changed = modified = size = 0
    for stamp in stamps:
        fields = stamp.split()
        changed += int(fields[0])
        modified += int(fields[1])
        size += int(fields[2])
    return f"{changed} {modified} {size}"


def all_agree(tallies: list[Tally]) -> bool:
    try:
        return all(_on_disk(location, names) == totals for location, names, totals in tallies)
    except (OSError, ValueError):
        return False


def _on_disk(location: str, names: str) -> str:
    changed = modified = size = 0
    # With its last slash, the path opens nothing but a folder.
    folder = os.open(f"{location}/", os.O_RDONLY)
    try:
        # This loop is most of a search, so it joins no path and encodes no name.
        for name in os.fsencode(names).split(b"/"):
            status = os.stat(name, dir_fd=folder)
            changed += status.st_ctime_ns
            modified += status.st_mtime_ns
            size += status.st_size
    finally:
        os.close(folder)
    return f"{changed} {modified} {size}"


if __name__ == "__main__" and all_agree(marshal.loads(sys.stdin.buffer.read())):
    sys.stdout.buffer.write(ALL_AGREE)
