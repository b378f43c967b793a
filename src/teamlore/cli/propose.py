"""`propose`, `add`, `edit`, `retire` and `confirm`."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from teamlore.cli import complete, decide, options, output, preview, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, translated
from teamlore.constraints import trial_words
from teamlore.model import limits, names
from teamlore.model.errors import TeamloreError, Unreadable, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import CLEARABLE, OUTCOMES, RELATIONS, SEVERITIES, Draft
from teamlore.proposals import add, confirm, edit, inbox, merge, propose, retire
from teamlore.proposals.receipt import Receipt
from teamlore.system.text import decode

_reason_option = click.option(
    "--reason",
    help="Why this change, for the reviewer."
    " It is not saved in the record, but a changelog quotes it.",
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
    click.option(
        "--forbid",
        metavar="TEXT",
        multiple=True,
        help="Code that nobody may add under its paths. ... stands for any code. Repeatable.",
    ),
    click.option(
        "--require",
        metavar="TEXT",
        multiple=True,
        help="Code that the cited code must keep. Repeatable.",
    ),
    click.option(
        "--forbid-command",
        metavar="WORDS",
        multiple=True,
        help="The first words of a command that no agent may run. Repeatable.",
    ),
    click.option(
        "--changes-with",
        metavar="GLOB",
        multiple=True,
        help="Files that must change whenever its paths do. Repeatable.",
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
    _reason_option,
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
    receipt = add.begin(project, drafted(flags), has_agreed=yes)
    if receipt.proposal is None:
        report(receipt)
        return

    proposal = inbox.load(project, receipt.proposal)
    answer = yes or decide.ask_about(project, proposal, receipt.trials)
    if answer is None:
        raise decide.nobody_agreed([proposal])
    if not answer:
        add.decline(project, proposal)

    receipt, accepted = add.finish(project, receipt, proposal)
    change = {"change": accepted.change, "branch": accepted.branch, "push": accepted.push}
    lines = [*decide.accepted_lines(accepted), *_suggestion_lines(receipt)]
    if yes:
        lines += preview.trials(receipt.trials)
    output.result(vars(receipt) | change, lines)
    decide.warn(receipt.warnings)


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
    "--uncite",
    "uncites",
    type=click.Path(readable=False),
    metavar="PATH",
    multiple=True,
    help="Take out one citation: PATH, PATH#SYMBOL or PATH:FIRST-LAST. Repeatable.",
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

    A repeatable flag adds to its list. To replace a list, also give --clear, as in
    `--clear tags --tag db`. `--clear status` brings a retired record back.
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
@_reason_option
def retire_command(name: str, delete: bool, into: str | None, reason: str | None) -> None:
    """Propose taking a record out of recall."""
    if into and delete:
        raise UsageError(
            Message("A merged record is kept, so --into does not go with --delete."),
            Message("Delete it afterwards."),
        )
    project = options.project()
    if into:
        report(merge.merge(project, name, into, reason))
    else:
        report(retire.retire(project, name, delete, reason))


@options.command("confirm")
@click.argument("ids", metavar="ID...", shell_complete=complete.records, nargs=-1)
@click.option("--doubtful", is_flag=True, help="Every record in high doubt.")
@_reason_option
def confirm_command(ids: Sequence[str], doubtful: bool, reason: str | None) -> None:
    """Propose that records are still true of today's code.

    One proposal renews the citations and the approval of them all. Moved code is cited where
    it is now.
    """
    project = options.project()
    if doubtful:
        ids = [*ids, *confirm.doubtful_ids(project)]
    if not ids:
        hint = Message("Give its ID, or --doubtful for all that are in high doubt.")
        raise UsageError(Message("No record is named."), hint)
    report(confirm.confirm(project, ids, reason))


def drafted(flags: dict[str, Any]) -> Draft:
    """Return the record flags as a draft. For `--body -`, this reads standard input."""
    if flags["body"] == "-":
        flags["body"] = _read_body()
    return Draft(**flags)


def _read_body() -> str:
    if not sys.stdin:
        return ""
    data = sys.stdin.buffer.read(limits.RECORD_BYTES + 1)
    if len(data) > limits.RECORD_BYTES:
        message = Message("The body is over the limit of 1 MiB.")
        raise TeamloreError("too-large", message, Message("Split it into several records."))
    try:
        return decode(data)
    except Unreadable as error:
        raise error.inside(Message("standard input")) from None


def report(receipt: Receipt) -> None:
    """Print what became of a draft, and any warnings."""
    output.result(receipt, _receipt_lines(receipt))
    decide.warn(receipt.warnings)


def _receipt_lines(receipt: Receipt) -> Iterator[str]:
    if receipt.state == "duplicate" and receipt.record and not receipt.proposal:
        record_id = styled(receipt.record.id, "name")
        yield _("Nothing to do: {id} already says this (duplicate).", id=record_id)
        return

    if receipt.state == "rejected-before":
        yield _("Not proposed: a person rejected this text before.")
        next_step = _(
            "A person can put it back in the inbox with: teamlore undo {proposal}",
            proposal=receipt.proposal,
        )
    elif receipt.state == "observed" and receipt.record:
        record_id = styled(receipt.record.id, "name")
        yield _(
            "{id} already says this, so a dated sighting of it is proposed instead.", id=record_id
        )
        next_step = _(
            "A person decides on {proposal} with: teamlore review", proposal=receipt.proposal
        )
    elif receipt.state == "written":
        yield joined(styled(_("Written"), "good"), f": {_what_was_written(receipt)}.")
        yield from decide.confirmed_lines(receipt.confirms)
        yield from _suggestion_lines(receipt)
        next_step = _("Commit it and open a pull request. Merging it is the approval.")
    else:
        proposal_id = styled(receipt.proposal or "", "name")
        place = decide.place_or_count(receipt.path, receipt.confirms)
        yield _("Proposal {id} is pending: {path}", id=proposal_id, path=place)
        yield from decide.confirmed_lines(receipt.confirms)
        yield from _suggestion_lines(receipt)
        next_step = _("A person decides with: teamlore review")
    for trial in receipt.trials:
        look = "warning" if trial.warnings else "plain"
        yield styled("  " + translated(trial_words.brief(trial)), look)
    yield styled(next_step, "faint")


def _what_was_written(receipt: Receipt) -> str:
    if receipt.record:
        place = decide.place_or_count(receipt.path, receipt.confirms)
        return f"{place}, {receipt.record.review}"
    return _("the record in {path} is deleted", path=receipt.path)


def _suggestion_lines(receipt: Receipt) -> Iterator[str]:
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
