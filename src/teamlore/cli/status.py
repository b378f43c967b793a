"""`status`."""

from collections.abc import Iterator

from teamlore.cli import options, output
from teamlore.cli.model import described
from teamlore.cli.output import count, joined, styled
from teamlore.ops import status

_LOOKS = {"working": "good", "wired": "plain", "not-wired": "warning", "broken": "bad"}


@options.command("status")
def status_command() -> None:
    """Show whether each agent is connected, and what the hooks have delivered."""
    found = status.status(options.project())
    output.result(found, _lines(found))


def _lines(found: status.Status) -> Iterator[str]:
    records = ", ".join(f"{number:,} in {shelf}" for shelf, number in found.records.items())
    yield _row("Records", records or 'none yet. Add one with: teamlore add "TITLE" --body "TEXT"')
    yield _row("Inbox", f"{found.pending} pending. Decide with: teamlore review" if found.pending else "empty")
    yield _row("Review", found.review)
    yield _row("Recall", described(found.recall))
    spent = f"{count(found.deliveries, 'record')} in about {count(found.tokens, 'token')}"
    yield _row("Delivered", f"{spent}, in the last {status.DAYS} days")
    yield _row("Hook errors", str(found.hook_errors or "none"))
    yield from (f"  {error.at} {error.host} {error.hook}: {error.message}" for error in found.last_errors)
    yield ""
    for host in found.hosts:
        state = styled(f"{host.state:11}", _LOOKS[host.state])
        yield _row(host.name, joined(state, host.fix or f"last ran {host.last_run}"))
    if not found.hosts:
        yield "No coding agent was found. Connect one with: teamlore init --host NAME"


def _row(label: str, value: str) -> str:
    return joined(styled(f"{label:13}", "strong"), value)
