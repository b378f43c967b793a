"""`status`."""

from collections import Counter
from collections.abc import Iterator

from teamlore.cli import options, output
from teamlore.cli.model import described
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, padded, translated
from teamlore.upkeep import status

_MOST_SHOWN = 6
_LOOKS = {"working": "good", "wired": "plain", "not-wired": "warning", "broken": "bad"}


@options.command("status")
def status_command() -> None:
    """Show the store's health, whether each agent is connected, and what to do next."""
    found = status.status(options.project())
    output.result(found, _lines(found))


def _lines(found: status.Status) -> Iterator[str]:
    records = _some(
        [
            _("{number:,} in {shelf}", number=number, shelf=shelf)
            for shelf, number in Counter(found.records).most_common()
        ]
    )
    records += _("; {retired:,} retired", retired=found.retired) * bool(found.retired and records)
    yield _row(
        _("Records"), records or _('none yet. Add one with: teamlore add "TITLE" --body "TEXT"')
    )
    if found.by_type:
        yield from _health(found)
    yield _row(
        _("Inbox"),
        _("{pending} pending. Decide with: teamlore review", pending=found.pending)
        if found.pending
        else _("empty"),
    )
    yield _row(_("Review"), found.review)
    yield _row(_("Recall"), described(found.recall))
    spent = _(
        "{records} in about {tokens}",
        records=counted(found.deliveries, "{n} record", "{n} records"),
        tokens=counted(found.tokens, "{n} token", "{n} tokens"),
    )
    yield _row(_("Delivered"), _("{spent}, in the last {days} days", spent=spent, days=status.DAYS))
    yield _row(_("Hook errors"), str(found.hook_errors or _("none")))
    yield from (
        f"  {error.at} {error.host} {error.hook}: {error.message}" for error in found.last_errors
    )
    yield ""
    for host in found.hosts:
        state = styled(f"{host.state:11}", _LOOKS[host.state])
        yield _row(
            host.name,
            joined(state, translated(host.fix) or _("last ran {last_run}", last_run=host.last_run)),
        )
    if not found.hosts:
        yield _("No coding agent was found. Connect one with: teamlore init --host NAME")
    yield from ("", _row(_("Next"), translated(found.next)))


def _health(found: status.Status) -> Iterator[str]:
    for label, counts in (
        (_("Types"), found.by_type),
        (_("Freshness"), found.by_freshness),
        (_("Approval"), found.by_review),
    ):
        yield _row(label, _some([f"{number:,} {name}" for name, number in counts.items()]))
    size, links = found.size, found.links
    total = (
        _("about {tokens:,} tokens (an estimate)", tokens=size.tokens)
        if size.counted_by == "estimate"
        else _("{tokens:,} tokens ({counted_by})", tokens=size.tokens, counted_by=size.counted_by)
    )
    yield _row(
        _("Size"),
        _(
            "{total}; the largest is {record}, with {tokens:,}",
            total=total,
            record=size.largest[0].record,
            tokens=size.largest[0].tokens,
        ),
    )
    yield _row(
        _("Links"),
        _(
            "{per_record:g} per record; {unlinked:,} records have none, {broken:,} links are broken",
            per_record=links.per_record,
            unlinked=links.unlinked,
            broken=links.broken,
        ),
    )
    yield _row(
        _("Index"),
        _(
            "current, last changed {updated}; a search ranks in {search_ms:g} ms",
            updated=found.index.updated or _("never"),
            search_ms=found.index.search_ms,
        ),
    )


def _some(parts: list[str]) -> str:
    return ", ".join(parts[:_MOST_SHOWN]) + _(
        ", and {parts} more", parts=len(parts) - _MOST_SHOWN
    ) * (len(parts) > _MOST_SHOWN)


def _row(label: str, value: str) -> str:
    return joined(styled(padded(label, 13), "strong"), value)
