"""Edits all over a long table, which are proposed and accepted."""

from collections.abc import Iterator

from limit_cases.trial import Case, Check, Trial, expect

HEADER = "| Job | Owner |\n|---|---|\n"


def reviewed(old_rows: list[str], new_rows: list[str]) -> Check:
    """Return a check that the edit arrives whole, in a file that keeps its CRLF line ends."""

    def check(trial: Trial) -> str:
        old = f"# Jobs\n\n{HEADER}" + "".join(old_rows)
        body = HEADER + "".join(new_rows)
        trial.write("lore/jobs.md", old.replace("\n", "\r\n"))
        proposal = trial.works("edit", "jobs", "--body", "-", feed=body)["proposal"]
        trial.works("accept", proposal, "--yes")
        saved = (trial.root / "lore/jobs.md").read_bytes().decode()
        expect(body.replace("\n", "\r\n") in saved, "the table is not as it was proposed")
        return "proposed, accepted"

    return check


def edited_and_moved(rows: list[str]) -> list[str]:
    """Edit every second row, and move the last one to the top."""
    edited = list(rows)
    edited[::2] = [row.replace("ops", "web") for row in rows[::2]]
    return [edited[-1], *edited[:-1]]


def table() -> Iterator[Case]:
    for count in (4000, 16_000):
        rows = [f"| j{number} | ops |\n" for number in range(count)]
        repeated = [rows[number % 151] for number in range(count)]
        yield f"{count:,} rows, every second edited", reviewed(rows, edited_and_moved(rows))
        yield f"{count:,} rows, reversed", reviewed(rows, rows[::-1])
        yield f"{count:,} rows that repeat", reviewed(repeated, edited_and_moved(repeated))
