"""Takes single citations out of a record."""

from collections.abc import Sequence

from teamlore.citations.verify import Verifier
from teamlore.markdown.fields import as_citation, as_list
from teamlore.model import citation as citations
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord
from teamlore.proposals.planning import steps


def without_citations(
    verifier: Verifier, record: StoredRecord, typed_places: Sequence[str]
) -> StoredRecord:
    """Return the record without the citations that were typed. The others stay as written."""
    unwanted = []
    for typed in typed_places:
        unwanted += _citations_meant(verifier, record, typed)
    layout = steps.writer_for(verifier.project, record)
    written = as_list(layout.parts(record.raw).values.get("cites", ""))
    kept = [item for item in written if as_citation(item) not in unwanted]
    return layout.parsed(layout.changed(record.raw, {"cites": kept or None}))


def _citations_meant(verifier: Verifier, record: StoredRecord, typed: str) -> list[Citation]:
    """Find a citation as the record spells it, or else by where its code is now."""
    wanted = citations.parse(typed)
    places = [typed, str(wanted)]
    for path in verifier.project.possible_paths(wanted.path):
        places.append(str(wanted._replace(path=path)))

    for place in places:
        as_written = [cited for cited in record.cites if str(cited) == place]
        if as_written:
            return as_written
    for cited in record.cites:
        if verifier.verdict(cited, record.path).now in places:
            return [cited]

    message = Message("{record} does not cite {typed}.", record=record.id, typed=typed)
    if not record.cites:
        raise TeamloreError("bad-citation", message, Message("It has no citations."))
    hint = Message("It cites: {places}", places=", ".join(str(cited) for cited in record.cites))
    raise TeamloreError("bad-citation", message, hint)
