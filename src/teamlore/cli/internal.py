"""What the hook runs as a child process. These commands are not public: JSON in, JSON out."""

import json
import sys
import time

import click

from teamlore.briefs.request import Request
from teamlore.cli import options
from teamlore.lookup import brief
from teamlore.model.errors import TeamloreError

# The host writes its last lines after the hook has run.
_TRANSCRIPT_DELAY_SECONDS = 0.5


@options.command("_brief", hidden=True)
def brief_command() -> None:
    project = options.project()
    request = Request(**json.load(sys.stdin))
    click.echo(json.dumps(vars(brief.for_hook(project, request))))


@options.command("_capture", hidden=True)
def capture_command() -> None:
    from teamlore.proposals import capture

    request = json.load(sys.stdin)
    operation = capture.vouch if "waiting" in request else capture.capture
    click.echo(json.dumps(vars(operation(options.project(), **request))))


@options.command("_doubts", hidden=True)
def doubts_command() -> None:
    from teamlore.lookup import own_doubts

    lines = own_doubts.caused_by_edits(options.project(), **json.load(sys.stdin))
    click.echo(json.dumps({"lines": lines}))


@options.command("_drift", hidden=True)
def drift_command() -> None:
    from teamlore.hook import source_drift
    from teamlore.store import events

    project = options.project()
    request = json.load(sys.stdin)
    for location, digest in request["sources"].items():
        try:
            source_drift.compare(project, request["context"], location, digest)
        except (OSError, TeamloreError) as error:
            # The error's own text may quote the source.
            cause = error.code if isinstance(error, TeamloreError) else error.strerror
            message = f"{location} was not compared ({cause})."
            events.log(project, "error", host="teamlore", hook="drift", message=message)


@options.command("_prune", hidden=True)
def prune_command() -> None:
    from teamlore.upkeep import pruning

    pruning.prune(options.project())


@options.command("_reflect", hidden=True)
def reflect_command() -> None:
    from teamlore.sessions import budget, reflect
    from teamlore.store import events

    project = options.project()
    time.sleep(_TRANSCRIPT_DELAY_SECONDS)
    try:
        reflect.catch_up(project)
        budget.budget(project)
    except TeamloreError as error:
        events.log(project, "error", host="teamlore", hook="end", message=str(error))
