"""`status`."""

from collections import Counter
from collections.abc import Iterator

from teamlore.cli import options, output
from teamlore.cli.model import described
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, padded, translated
from teamlore.upkeep import health, status
from teamlore.upkeep.host_status import Host

_MOST_SHOWN = 6
_LOOKS = {
    "working": "good",
    "wired": "plain",
    "root-only": "warning",
    "not-wired": "warning",
    "broken": "bad",
}


@options.command("status")
def status_command() -> None:
    """Show the store's health, whether each agent is connected, and what to do next."""
    found = status.status(options.project())
    output.result(found, _lines(found))


def _lines(found: status.Status) -> Iterator[str]:
    yield _row(_("Records"), _records(found))
    if found.by_type:
        yield _row(_("Types"), _tally(found.by_type))
        yield _row(_("Freshness"), _tally(found.by_freshness))
        yield _row(_("Approval"), _tally(found.by_review))
        yield _row(_("Size"), _size(found.size))
        yield _row(_("Links"), _links(found.links))
        yield _row(_("Index"), _index(found.index))
    yield _row(_("Inbox"), _inbox(found.pending))
    yield _row(_("Review"), found.review)
    yield _row(_("Recall"), described(found.recall))
    yield _row(_("Delivered"), _delivered(found))
    constraints = found.constraints
    if constraints.in_force or constraints.not_in_force or constraints.catches:
        yield _row(_("Constraints"), _constraints(constraints))
    yield _row(_("Hook errors"), str(found.hook_errors or _("none")))
    for error in found.last_errors:
        yield f"  {error.at} {error.host} {error.hook}: {error.message}"
    yield ""
    for host in found.hosts:
        yield _row(host.name, _host(host))
    if not found.hosts:
        yield _("No coding agent was found. Connect one with: teamlore init --host NAME")
    yield ""
    yield _row(_("Next"), translated(found.next))


def _records(found: status.Status) -> str:
    if not found.records:
        return _('none yet. Add one with: teamlore add "TITLE" --body "TEXT"')
    shelves = []
    for shelf, number in Counter(found.records).most_common():
        shelves.append(_("{number:,} in {shelf}", number=number, shelf=shelf))
    text = _first_few(shelves)
    if found.retired:
        text += _("; {retired:,} retired", retired=found.retired)
    return text


def _tally(counts: dict[str, int]) -> str:
    return _first_few([f"{number:,} {name}" for name, number in counts.items()])


def _size(size: health.Size) -> str:
    if size.counted_by == "estimate":
        total = _("about {tokens:,} tokens (an estimate)", tokens=size.tokens)
    else:
        total = _(
            "{tokens:,} tokens ({counted_by})", tokens=size.tokens, counted_by=size.counted_by
        )
    largest = size.largest[0]
    return _(
        "{total}; the largest is {record}, with {tokens:,}",
        total=total,
        record=largest.record,
        tokens=largest.tokens,
    )


def _links(links: health.Links) -> str:
    return _(
        "{per_record:g} per record; {unlinked}, {broken}",
        per_record=links.per_record,
        unlinked=counted(links.unlinked, "{n} record has none", "{n} records have none"),
        broken=counted(links.broken, "{n} link is broken", "{n} links are broken"),
    )


def _index(index: health.Index) -> str:
    return _(
        "current, last changed {updated}; a search ranks in {search_ms:g} ms",
        updated=index.updated or _("never"),
        search_ms=index.search_ms,
    )


def _inbox(pending: int) -> str:
    if pending:
        return _("{pending} pending. Decide with: teamlore review", pending=pending)
    return _("empty")


def _delivered(found: status.Status) -> str:
    spent = _(
        "{records} in about {tokens}",
        records=counted(found.deliveries, "{n} record", "{n} records"),
        tokens=counted(found.tokens, "{n} token", "{n} tokens"),
    )
    return _("{spent}, in the last {days} days", spent=spent, days=status.DAYS)


def _constraints(constraints: status.Constraints) -> str:
    text = _("{number:,} in force", number=constraints.in_force)
    if constraints.not_in_force:
        text += _(", {number:,} stated but not in force", number=constraints.not_in_force)
    if not constraints.catches:
        return text + _("; no catch in this clone")
    return text + counted(
        constraints.catches,
        "; {n} catch in this clone, last at {time}",
        "; {n} catches in this clone, last at {time}",
        time=constraints.last_caught,
    )


def _host(host: Host) -> str:
    state = styled(f"{host.state:11}", _LOOKS[host.state])
    if host.fix:
        return joined(state, translated(host.fix))
    return joined(state, _("last ran {last_run}", last_run=host.last_run))


def _first_few(parts: list[str]) -> str:
    text = ", ".join(parts[:_MOST_SHOWN])
    if len(parts) > _MOST_SHOWN:
        text += _(", and {parts} more", parts=len(parts) - _MOST_SHOWN)
    return text


def _row(label: str, value: str) -> str:
    return joined(styled(padded(label, 13), "strong"), value)
