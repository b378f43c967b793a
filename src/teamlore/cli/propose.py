"""`propose`, `add`, `edit`, `retire` and `confirm`."""

import dataclasses
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from teamlore.cli import complete, decide, options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _
from teamlore.model import limits, names
from teamlore.model.errors import TeamloreError, Unreadable, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import CLEARABLE, OUTCOMES, RELATIONS, SEVERITIES, Draft
from teamlore.proposals import accept, confirm, edit, inbox, merge, propose, retire, submit
from teamlore.proposals.submit import Receipt
from teamlore.system import actors
from teamlore.system.text import decode

reason = click.option(
    "--reason",
    help="Why this change, for the reviewer. It is not saved in the record, but a changelog quotes it.",
)
record_flags = options.together(
    click.option(
        "--type",
        metavar="TYPE",
        shell_complete=complete.among(names.TYPES),
        help=f"{', '.join(names.TYPES)}, or your own. A new record is a fact.",
    ),
    click.option(
        "--body",
        metavar="TEXT|-",
        help="Why, and how to apply it, in Markdown. - reads standard input.",
    ),
    click.option("--description", help="One sentence for lists."),
    click.option("--tag", "tags", metavar="TAG", multiple=True, help="A keyword. Repeatable."),
    click.option(
        "--severity",
        metavar="LEVEL",
        shell_complete=complete.among(SEVERITIES),
        help=f"{', '.join(SEVERITIES)}.",
    ),
    click.option(
        "--cite",
        "cites",
        type=click.Path(readable=False),
        metavar="PATH",
        multiple=True,
        help="Code that it is about: PATH, PATH#SYMBOL or PATH:FIRST-LAST. Repeatable.",
    ),
    click.option(
        "--path",
        "paths",
        metavar="GLOB",
        multiple=True,
        help="Files that it applies to. Repeatable.",
    ),
    click.option(
        "--error", "errors", multiple=True, help="Error text that it explains. Repeatable."
    ),
    click.option("--applies-when", help="The situation in which it matters."),
    click.option(
        "--outcome",
        metavar="OUTCOME",
        shell_complete=complete.among(OUTCOMES),
        help=f"{', '.join(OUTCOMES)}.",
    ),
    click.option(
        "--source", "sources", multiple=True, help="Where it came from, such as a URL. Repeatable."
    ),
    click.option(
        "--supersedes",
        metavar="ID",
        shell_complete=complete.records,
        multiple=True,
        help="A record that it replaces. Repeatable.",
    ),
    click.option(
        "--link",
        "links",
        metavar="RELATION:ID",
        multiple=True,
        help=f"{', '.join(RELATIONS)}. Repeatable.",
    ),
    click.option(
        "--shelf",
        metavar="NAME",
        shell_complete=complete.shelves,
        help="The shelf to write to, if not the default.",
    ),
    reason,
)


@options.command("propose")
@click.argument("title")
@record_flags
def propose_command(**flags: Any) -> None:
    """Put a new record in the inbox for a person to review."""
    report(propose.propose(options.project(), drafted(flags)))


@options.command("add")
@click.argument("title")
@record_flags
@options.yes
def add_command(yes: bool, **flags: Any) -> None:
    """Propose and accept a record in one step, as a person."""
    project = options.project()
    receipt = propose.propose(
        project,
        drafted(flags),
        actors.person(project) if yes else None,
        to_accept_now=True,
        may_observe=False,
    )
    if receipt.proposal is None:
        return report(receipt)
    verdicts = accept.accept(
        project,
        decide.agreed(project, inbox.with_ids(project, [receipt.proposal]), yes, no_rejects=True),
    )
    for refusal in verdicts.conflicts:
        hint = (
            Message("It is pending as {proposal}.", proposal=refusal.proposal)
            * refusal.stays_pending
        )
        raise TeamloreError(refusal.code, refusal.message, f"{refusal.hint} {hint}".strip())
    (done,) = verdicts.accepted
    record = submit.record_named(project, done.record)
    receipt = dataclasses.replace(
        receipt,
        state="written",
        path=done.path,
        record=record,
        warnings=receipt.warnings + verdicts.warnings,
    )
    made = {"change": done.change, "branch": done.branch, "push": done.push}
    output.result(vars(receipt) | made, [*decide.receipt(done), *_offers(receipt)])
    return decide.warn(receipt.warnings)


@options.command("edit")
@click.argument("name", metavar="ID", shell_complete=complete.records)
@click.option("--title", help="A new title. The file keeps its name.")
@click.option(
    "--observe", help="Add a dated line saying that it came up again. --source says who saw it."
)
@click.option(
    "--rename", metavar="NAME", help="Give the file another name, and mend the links to it."
)
@click.option(
    "--clear",
    metavar="KEY",
    shell_complete=complete.among(CLEARABLE),
    multiple=True,
    help=f"Empty a key first: {', '.join(CLEARABLE)}. Repeatable.",
)
@record_flags
def edit_command(name: str, **flags: Any) -> None:
    """Propose a change to a record.

    A repeatable flag adds to its list. To replace a list, also give --clear, as in `--clear tags --tag db`.
    `--clear status` brings a retired record back.
    """
    report(edit.edit(options.project(), name, drafted(flags)))


@options.command("retire")
@click.argument("name", metavar="ID", shell_complete=complete.records)
@click.option("--delete", is_flag=True, help="Delete the file, rather than mark it deprecated.")
@click.option(
    "--into",
    metavar="ID",
    shell_complete=complete.records,
    help="Merge it into this record, which takes its sightings, citations and links.",
)
@reason
def retire_command(name: str, delete: bool, into: str | None, reason: str | None) -> None:
    """Propose taking a record out of recall."""
    if into and delete:
        raise UsageError(
            Message("A merged record is kept, so --into does not go with --delete."),
            Message("Delete it afterwards."),
        )
    project = options.project()
    report(
        merge.merge(project, name, into, reason)
        if into
        else retire.retire(project, name, delete, reason)
    )


@options.command("confirm")
@click.argument("ids", metavar="ID...", shell_complete=complete.records, nargs=-1, required=True)
@reason
def confirm_command(ids: Sequence[str], reason: str | None) -> None:
    """Propose that records are still true of today's code.

    One proposal renews the citations and the approval of them all. Moved code is cited where it is now.
    """
    report(confirm.confirm(options.project(), ids, reason))


def drafted(flags: dict[str, Any]) -> Draft:
    if flags["body"] == "-":
        data = sys.stdin.buffer.read(limits.RECORD_BYTES + 1) if sys.stdin else b""
        if len(data) > limits.RECORD_BYTES:
            raise TeamloreError(
                "too-large",
                Message("The body is over the limit of 1 MiB."),
                Message("Split it into several records."),
            )
        try:
            flags["body"] = decode(data)
        except Unreadable as error:
            raise error.inside(Message("standard input")) from None
    return Draft(**flags)


def report(receipt: Receipt) -> None:
    output.result(receipt, _lines(receipt))
    decide.warn(receipt.warnings)


def _lines(receipt: Receipt) -> Iterator[str]:
    if receipt.state == "duplicate" and receipt.record and not receipt.proposal:
        yield _(
            "Nothing to do: {id} already says this (duplicate).",
            id=styled(receipt.record.id, "name"),
        )
    elif receipt.state == "rejected-before":
        yield _("Not proposed: a person rejected this text before.")
        yield styled(
            _(
                "A person can put it back in the inbox with: teamlore undo {proposal}",
                proposal=receipt.proposal,
            ),
            "faint",
        )
    elif receipt.state == "observed" and receipt.record:
        yield _(
            "{id} already says this, so a dated sighting of it is proposed instead.",
            id=styled(receipt.record.id, "name"),
        )
        yield styled(
            _("A person decides on {proposal} with: teamlore review", proposal=receipt.proposal),
            "faint",
        )
    elif receipt.state == "written":
        what = (
            f"{receipt.path}, {receipt.record.review}"
            if receipt.record
            else _("the record in {path} is deleted", path=receipt.path)
        )
        yield joined(styled(_("Written"), "good"), f": {what}.")
        yield from _offers(receipt)
        yield styled(_("Commit it and open a pull request. Merging it is the approval."), "faint")
    else:
        yield _(
            "Proposal {id} is pending: {path}",
            id=styled(receipt.proposal or "", "name"),
            path=receipt.path,
        )
        yield from _offers(receipt)
        yield styled(_("A person decides with: teamlore review"), "faint")


def _offers(receipt: Receipt) -> Iterator[str]:
    for hit in receipt.similar:
        yield joined(
            _("  similar to “{title}”  ", title=hit.title),
            styled(hit.id, "name"),
            " ",
            render.marks(hit),
        )
    if receipt.suggested_cites:
        flags = " ".join(f"--cite {render.argument(cited)}" for cited in receipt.suggested_cites)
        yield _("  it mentions code that it could cite: {flags}", flags=flags)
