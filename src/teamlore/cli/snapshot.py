"""`snapshot`, and the same under its old name, `manage-memory`."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

import click

from teamlore.cli import options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.model import limits, secrets
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.sessions import snapshot
from teamlore.store.snapshots import CATEGORY
from teamlore.system.text import decode_loosely

Answer = dict[str, Any]
category = click.option("--category", help=f"{CATEGORY}, the only one.")


def _report(operation: Callable[[], Answer], lines: Callable[[Answer], Iterable[str]]) -> int:
    """In TOON an error has manage-memories' shape. In text and JSON it has teamlore's."""
    try:
        answer = operation()
    except TeamloreError as error:
        if output.chosen_format() != "toon":
            raise
        answer = _failure(error)
    if "error" in answer and output.is_text():
        raise TeamloreError(
            answer["error"], answer["message"], Message("Mend the file, or save it again.")
        )
    if "error" in answer and output.chosen_format() == "json":
        answer = answer | {
            "error": {
                "code": answer["error"],
                "message": answer["message"],
                "hint": "Mend the file.",
            }
        }
    output.result(answer, () if "error" in answer else lines(answer))
    return int("error" in answer)


def _failure(error: TeamloreError) -> Answer:
    return {"status": "error", "error": error.code, "message": secrets.redacted(str(error))}


@options.command("save")
@category
@click.option("--identifier", required=True, help="A name. Today's date goes in front of it.")
@click.option(
    "--content", metavar="JSON|-", required=True, help="Any JSON value. - reads standard input."
)
@click.option("--session-id", help="Which conversation it came from.")
def save_command(
    category: str | None, identifier: str, content: str, session_id: str | None
) -> int:
    """Save working state for a later session."""
    if content == "-":
        content = decode_loosely(
            sys.stdin.buffer.read(2 * limits.SNAPSHOT_BYTES) if sys.stdin else b""
        )
    return _report(
        lambda: snapshot.save(
            options.project(),
            CATEGORY if category is None else category,
            identifier,
            content,
            session_id,
        ),
        lambda done: [
            joined(styled(_("Saved"), "good"), f" {done['path']}"),
            styled(
                _(
                    "Pick it up with: teamlore snapshot load --identifier {identifier}",
                    identifier=done["identifier"],
                ),
                "faint",
            ),
        ],
    )


@options.command("load")
@category
@click.option(
    "--identifier",
    help="Its full name, or the name it was saved under. By default this branch's latest.",
)
def load_command(category: str | None, identifier: str | None) -> int:
    """Print a snapshot."""
    return _report(
        lambda: snapshot.load(
            options.project(), CATEGORY if category is None else category, identifier
        ),
        lambda done: [
            joined(
                styled(done["path"], "name"),
                styled(f"  {done['meta'].get('created', '')}", "faint"),
            ),
            *json.dumps(done["content"], indent=2, ensure_ascii=False).split("\n"),
        ],
    )


@options.command("list")
@category
@click.option("--since", metavar="AGE", help="Only those within an age such as 7d, 12h or 30m.")
def list_command(category: str | None, since: str | None) -> int:
    """List snapshots, newest first."""
    return _report(lambda: snapshot.listed(options.project(), category, since), _files)


@options.command("query")
@click.option(
    "--pattern", metavar="GLOB", required=True, help="Part of a name or a summary, such as 'auth*'."
)
@category
def query_command(pattern: str, category: str | None) -> int:
    """Find snapshots by name."""
    return _report(lambda: snapshot.query(options.project(), category, pattern), _files)


@options.command("cleanup")
@category
@click.option("--older-than", metavar="AGE", help="Such as 7d. By default the retention setting.")
@click.option("--dry-run", is_flag=True, help="List them and stop.")
def cleanup_command(category: str | None, older_than: str | None, dry_run: bool) -> int:
    """Delete old snapshots."""

    def summary(done: Answer) -> str:
        snapshots, age = (
            counted(done["removed_count"], "{n} snapshot", "{n} snapshots"),
            done["older_than"],
        )
        if dry_run:
            return _("Would remove {snapshots} older than {age}.", snapshots=snapshots, age=age)
        return _("Removed {snapshots} older than {age}.", snapshots=snapshots, age=age)

    return _report(
        lambda: snapshot.cleanup(options.project(), category, older_than, dry_run),
        lambda done: [*done["removed"], summary(done), *map(_kept, done["kept"])],
    )


def _kept(file: dict[str, str]) -> str:
    path = file["path"]
    if file["reason"] == "tracked":
        return _("Kept {path}: git tracks it. Remove it with git rm.", path=path)
    if file["reason"] == "git-failed":
        return _("Kept {path}: git could not say whether it is tracked.", path=path)
    if file["reason"] == "not-a-snapshot":
        return _("Kept {path}: it is not a valid snapshot.", path=path)
    return _("Kept {path}: it could not be removed. Check its permissions.", path=path)


@options.command("validate")
@click.argument("path", required=False)
@click.option("--file", metavar="PATH", help="The same as PATH.")
def validate_command(path: str | None, file: str | None) -> int:
    """Check a snapshot file's form. Exit status 1 means that it is invalid."""
    if not (typed := path or file):
        raise UsageError(Message("No file was named."), Message("Give its path."))
    return _report(
        lambda: snapshot.validate(options.project(), typed),
        lambda done: [_("{typed} is a valid snapshot.", typed=typed)],
    )


def _files(done: Answer) -> Iterator[str]:
    for file in done["files"]:
        yield joined(
            styled(file["name"], "name"),
            styled(
                f"{file['created']}  " + counted(file["size"], "{n} byte", "{n} bytes"), "faint"
            ),
            between="  ",
        )
    if done["files"]:
        yield styled(
            _(
                "Read one with: teamlore snapshot load --identifier {name}",
                name=render.argument(done["files"][0]["name"]),
            ),
            "faint",
        )
    else:
        yield _("No snapshots.")


snapshot_command = options.group(
    "snapshot",
    "Save and load working state between sessions. Snapshots are local, need no review, and expire.",
    list_command,
    [save_command, load_command, query_command, cleanup_command, validate_command],
)


def manage_memory() -> NoReturn:
    from teamlore.cli import main

    main.use_utf8("snapshot", "--format=toon")
    arguments = ["--format=toon", *sys.argv[1:]] if sys.argv[1:] else ["--help"]
    try:
        sys.exit(
            snapshot_command.main(
                arguments, "manage-memory", standalone_mode=False, windows_expand_args=False
            )
        )
    except click.ClickException as error:
        failure: TeamloreError = UsageError(error.format_message(), "See: manage-memory --help")
    except TeamloreError as error:
        failure = error
    except click.Abort:
        sys.exit(130)
    if (form := options.format_in(arguments)) == "toon":
        click.echo(output.encoded(_failure(failure), form))
    else:
        output.error(failure, form)
    sys.exit(2 if isinstance(failure, UsageError) else 1)
