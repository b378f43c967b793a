"""Reads a project's last meetings against its other documents, and prints what asks for attention.

The meetings are read oldest first into one queue, as a team would read them. A reader must judge
each drift and each critical gap. Only planted conflicts are scored, by a key: see plants.py.
"""

import argparse
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import harness
from plants import Plant, plants_in

DATE = re.compile(r"\d{4}-\d\d-\d\d")
SHELF = "documents"


def date_of(meeting: Path) -> str:
    date = DATE.search(meeting.name)
    return date[0] if date else ""


def meetings_in(folder: Path) -> list[Path]:
    """Return the Markdown files that have a date in their name, oldest first."""
    meetings = [file for file in sorted(folder.rglob("*.md")) if date_of(file)]
    return sorted(meetings, key=date_of)


def make_project(bench: harness.Bench, clone: Path, minutes: Path) -> Path:
    """Return a new repository whose memory is every Markdown file outside the minutes."""
    project = bench.folder / "project"
    for file in clone.rglob("*.md"):
        path = file.relative_to(clone)
        is_hidden = any(part.startswith(".") for part in path.parts)
        if is_hidden or file.is_relative_to(minutes):
            continue
        copy = project / SHELF / path
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    bench.commit(project)
    bench.teamlore(project, "shelf", "add", SHELF)
    bench.commit(project)
    return project


def print_pair(label: str, pair: dict) -> None:
    print(f"  {label}  {pair['record']}")
    print(f"      memory: {pair['claim']}")
    print(f"      source: {pair['quote']}")


def word_count(pair: dict) -> int:
    return len(pair["claim"].split()) + len(pair["quote"].split())


def report(name: str, reading: dict, shows_pairs: bool) -> Counter[str]:
    """Print one meeting's drift and critical gaps, and return its counts."""
    gaps = reading["artifacts"] + reading["entities"]
    critical = [gap for gap in gaps if gap["rank"] == "critical"]
    counts = Counter(
        {
            "drifts": len(reading["drift"]),
            "critical gaps": len(critical),
            "pairs to compare": len(reading["compare"]),
            "words in pairs": sum(word_count(pair) for pair in reading["compare"]),
            "newly queued": reading["queued"],
        }
    )
    print(f"{name}: {summary(counts)}")
    for pair in reading["drift"]:
        print_pair(f"drift ({pair['kind']})", pair)
    if shows_pairs:
        for pair in reading["compare"]:
            print_pair("compare", pair)
    for gap in critical:
        print(f"  critical  {gap['text']}  ({gap['kind']}, {gap['why']})")
    return counts


def report_plants(plants: list[Plant], readings: dict[str, dict]) -> None:
    """Print what became of each planted conflict, and count the drifts that nobody planted."""
    print()
    outcomes: Counter[str] = Counter()
    for plant in plants:
        reading = readings[plant.meeting]
        outcome = plant.outcome(reading)
        outcomes[outcome] += 1
        print(f"{plant.meeting}: {outcome} ({len(reading['compare'])} pairs shown)")
        print(f"      {plant.planted}")
    print(f"\n{len(plants)} plants: {summary(outcomes)}")

    other_drifts = 0
    for meeting, reading in readings.items():
        own_plants = [plant for plant in plants if plant.meeting == meeting]
        for pair in reading["drift"]:
            if not any(plant.is_shown_by(pair) for plant in own_plants):
                other_drifts += 1
    print(f"Drifts that are not in the key: {other_drifts}")


def summary(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a clone or a git directory, only read")
    parser.add_argument("minutes", help="the folder of minutes, within the repository")
    parser.add_argument("count", type=int, help="how many meetings to read")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the newest")
    parser.add_argument(
        "--altered", type=Path, help="a folder of copies, read in place of meetings of their names"
    )
    parser.add_argument("--key", type=Path, help="the conflicts that those copies have planted")
    parser.add_argument(
        "--pairs", action="store_true", help="print the pairs to compare, as --altered does"
    )
    parser.add_argument("--model", help="what to give `teamlore model install`")
    return parser.parse_args()


def altered_copies(folder: Path | None, meetings: list[Path]) -> dict[str, Path]:
    """Return the copies by name. One that stands for none of the meetings ends the benchmark."""
    if folder is None:
        return {}
    copies = {file.name: file.resolve() for file in meetings_in(folder)}
    if not copies:
        sys.exit(f"{folder} has no Markdown file with a date in its name.")
    if strays := copies.keys() - {meeting.name for meeting in meetings}:
        sys.exit(f"These are not among the meetings to read: {', '.join(sorted(strays))}")
    return copies


def main() -> None:
    arguments = parse_arguments()
    place = harness.installed(arguments.model) if arguments.model else harness.scratch()
    with place as bench:
        clone = bench.folder / "clone"
        origin = str(arguments.repository.resolve())
        bench.output(bench.folder, "git", "clone", "--quiet", origin, str(clone))
        minutes = clone / arguments.minutes
        meetings = meetings_in(minutes)
        if arguments.skip:
            meetings = meetings[: -arguments.skip]
        meetings = meetings[-arguments.count :]
        if not meetings:
            sys.exit(f"{arguments.minutes} has no Markdown file with a date in its name.")
        copies = altered_copies(arguments.altered, meetings)
        plants = plants_in(arguments.key) if arguments.key else []
        if strays := {plant.meeting for plant in plants} - copies.keys():
            sys.exit(f"The key names meetings with no altered copy: {', '.join(sorted(strays))}")
        project = make_project(bench, clone, minutes)

        readings = {}
        total: Counter[str] = Counter()
        most_critical = 0
        for meeting in meetings:
            file = copies.get(meeting.name, meeting)
            reading = bench.teamlore(project, "read", str(file))
            readings[meeting.name] = reading
            counts = report(meeting.name, reading, arguments.pairs or meeting.name in copies)
            total.update(counts)
            most_critical = max(most_critical, counts["critical gaps"])
    print(f"\n{len(meetings)} meetings: {summary(total)}")
    print(f"The most critical gaps in one meeting: {most_critical}")
    if plants:
        report_plants(plants, readings)


if __name__ == "__main__":
    main()
