"""`snapshot`, and the same under its old name, `manage-memory`."""

import contextlib
import json
import sys
from collections.abc import Iterator
from typing import NoReturn

import click

from teamlore.cli import options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.sessions import snapshot
from teamlore.sessions.snapshot_json import CleanedUp, Failure, File, KeptFile, Loaded, Saved
from teamlore.store.snapshots import CATEGORY, FILE_BYTES
from teamlore.system.text import decode_loosely

_INTERRUPTED = 130

_category = click.option("--category", help=f"{CATEGORY}, the only one.")


@contextlib.contextmanager
def _errors_as_toon() -> Iterator[None]:
    """Give an error manage-memories' shape in TOON. In text and JSON it keeps teamlore's."""
    try:
        yield
    except TeamloreError as error:
        if output.chosen_format() != "toon":
            raise
        output.result(_failure(error), [])
        click.get_current_context().exit(1)


def _failure(error: TeamloreError) -> Failure:
    return Failure(status="error", error=error.code, message=secrets.redacted(str(error)))


@options.command("save")
@_category
@click.option("--identifier", required=True, help="A name. Today's date goes in front of it.")
@click.option(
    "--content", metavar="JSON|-", required=True, help="Any JSON value. - reads standard input."
)
@click.option("--session-id", help="Which conversation it came from.")
def save_command(
    category: str | None, identifier: str, content: str, session_id: str | None
) -> None:
    """Save working state for a later session."""
    if content == "-":
        content = _standard_input()
    with _errors_as_toon():
        saved = snapshot.save(options.project(), category, identifier, content, session_id)
    output.result(saved, _saved_lines(saved))


def _standard_input() -> str:
    if not sys.stdin:
        return ""
    return decode_loosely(sys.stdin.buffer.read(FILE_BYTES))


def _saved_lines(saved: Saved) -> Iterator[str]:
    yield joined(styled(_("Saved"), "good"), saved["path"], between=" ")
    hint = _(
        "Pick it up with: teamlore snapshot load --identifier {identifier}",
        identifier=saved["identifier"],
    )
    yield styled(hint, "faint")


@options.command("load")
@_category
@click.option(
    "--identifier",
    help="Its full name, or the name it was saved under. By default this branch's latest.",
)
def load_command(category: str | None, identifier: str | None) -> None:
    """Print a snapshot."""
    with _errors_as_toon():
        loaded = snapshot.load(options.project(), category, identifier)
    output.result(loaded, _loaded_lines(loaded))


def _loaded_lines(loaded: Loaded) -> Iterator[str]:
    created = loaded["meta"].get("created", "")
    yield joined(styled(loaded["path"], "name"), styled(f"  {created}", "faint"))
    yield from json.dumps(loaded["content"], indent=2, ensure_ascii=False).split("\n")


@options.command("list")
@_category
@click.option("--since", metavar="AGE", help="Only those within an age such as 7d, 12h or 30m.")
def list_command(category: str | None, since: str | None) -> None:
    """List snapshots, newest first."""
    with _errors_as_toon():
        listed = snapshot.listed(options.project(), category, since)
    output.result(listed, _file_lines(listed["files"]))


@options.command("query")
@click.option(
    "--pattern", metavar="GLOB", required=True, help="Part of a name or a summary, such as 'auth*'."
)
@_category
def query_command(pattern: str, category: str | None) -> None:
    """Find snapshots by name."""
    with _errors_as_toon():
        queried = snapshot.query(options.project(), category, pattern)
    output.result(queried, _file_lines(queried["files"]))


def _file_lines(files: list[File]) -> Iterator[str]:
    if not files:
        yield _("No snapshots.")
        return
    for file in files:
        size = counted(file["size"], "{n} byte", "{n} bytes")
        details = styled(f"{file['created']}  {size}", "faint")
        yield joined(styled(file["name"], "name"), details, between="  ")
    newest = render.argument(files[0]["name"])
    hint = _("Read one with: teamlore snapshot load --identifier {name}", name=newest)
    yield styled(hint, "faint")


@options.command("cleanup")
@_category
@click.option("--older-than", metavar="AGE", help="Such as 7d. By default the retention setting.")
@click.option("--dry-run", is_flag=True, help="List them and stop.")
def cleanup_command(category: str | None, older_than: str | None, dry_run: bool) -> None:
    """Delete old snapshots."""
    with _errors_as_toon():
        cleaned_up = snapshot.cleanup(options.project(), category, older_than, dry_run)
    output.result(cleaned_up, _cleanup_lines(cleaned_up))


def _cleanup_lines(cleaned_up: CleanedUp) -> Iterator[str]:
    yield from cleaned_up["removed"]
    snapshots = counted(cleaned_up["removed_count"], "{n} snapshot", "{n} snapshots")
    age = cleaned_up["older_than"]
    if cleaned_up["status"] == "dry_run":
        yield _("Would remove {snapshots} older than {age}.", snapshots=snapshots, age=age)
    else:
        yield _("Removed {snapshots} older than {age}.", snapshots=snapshots, age=age)
    for file in cleaned_up["kept"]:
        yield _kept_line(file)


def _kept_line(file: KeptFile) -> str:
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
    path = path or file
    if not path:
        raise UsageError(Message("No file was named."), Message("Give its path."))
    with _errors_as_toon():
        validated = snapshot.validate(options.project(), path)
    if validated["valid"]:
        output.result(validated, [_("{path} is a valid snapshot.", path=path)])
        return 0

    code = validated["error"]
    message = validated["message"]
    if output.is_text():
        raise TeamloreError(code, message, Message("Mend the file, or save it again."))
    if output.chosen_format() == "json":
        error = {"code": code, "message": message, "hint": "Mend the file."}
        output.result({**validated, "error": error}, [])
    else:
        output.result(validated, [])
    return 1


snapshot_command = options.group(
    "snapshot",
    "Save and load working state between sessions."
    " Snapshots are local, need no review, and expire.",
    list_command,
    [save_command, load_command, query_command, cleanup_command, validate_command],
)


def manage_memory() -> NoReturn:
    """Run the program `manage-memory`, which is `teamlore snapshot` with TOON as its output."""
    from teamlore.cli import main

    main.use_utf8("snapshot", "--format=toon")
    if len(sys.argv) > 1:
        arguments = ["--format=toon", *sys.argv[1:]]
    else:
        arguments = ["--help"]
    try:
        status = snapshot_command.main(
            arguments, "manage-memory", standalone_mode=False, windows_expand_args=False
        )
    except click.ClickException as error:
        hint = Message("See: manage-memory --help")
        status = _report(UsageError(error.format_message(), hint), arguments)
    except TeamloreError as error:
        status = _report(error, arguments)
    except click.Abort:
        status = _INTERRUPTED
    sys.exit(status)


def _report(error: TeamloreError, arguments: list[str]) -> int:
    """Print the error in the format that the arguments ask for, and return the exit status."""
    output_format = options.format_in(arguments)
    if output_format == "toon":
        click.echo(output.encoded(_failure(error), output_format))
    else:
        output.error(error, output_format)
    if isinstance(error, UsageError):
        return 2
    return 1
