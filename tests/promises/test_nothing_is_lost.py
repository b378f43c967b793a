"""Whatever is proposed and then accepted can be found in the store."""

import pytest
from hypothesis import Phase, given, settings, strategies

from teamlore.model.record import SEVERITIES
from teamlore.proposals import accept
from teamlore.store import inbox
from teamlore.system.project import Project


def accept_all(repo):
    project = Project(str(repo.root))
    for refusal in accept.accept(project, inbox.pending(project)).conflicts:
        assert "already says the same" in refusal.message, refusal


def holds(record, draft):
    text = f"{record.description}\n{record.body}"
    found = {
        "tags": record.tags,
        "errors": record.errors,
        "paths": record.paths,
        "sources": [
            *record.sources,
            *(source for source in draft.get("sources", ()) if f"{source}]:" in text),
        ],
        "cites": [cited.now for cited in record.citations],
        "links": [f"{link.relation}:{link.record}" for link in record.links],
    }
    return (
        record.title == draft["title"]
        and all((draft.get(key) or "") in text for key in ("body", "description"))
        and all(
            draft[key] == getattr(record, key)
            for key in ("type", "applies_when", "outcome")
            if key in draft
        )
        and all(set(draft.get(key, ())) <= set(values) for key, values in found.items())
        and SEVERITIES.index(record.severity) >= SEVERITIES.index(draft.get("severity", "standard"))
    )


@pytest.mark.parametrize("shelf", ["lore", "serena", "team", "keeper", "mk"])
@settings(max_examples=12, phases=[Phase.generate])
@given(data=strategies.data())
def test_every_word_and_detail_is_in_some_record(new_project, drafts, shelf, data):
    repo = new_project()
    first = data.draw(drafts)
    if data.draw(strategies.booleans()):
        # It is known from an earlier day, so that a repeat is a sighting.
        repo.record("known", f'"{first["title"]}"', first["body"] or "", date="2026-01-01")
    repeats = drafts.map(lambda draft: draft | {"title": first["title"], "body": first["body"]})
    proposed = [first, *data.draw(strategies.lists(repeats | drafts, min_size=2, max_size=4))]
    for draft in proposed:
        repo.memory.propose(**draft, shelf=shelf)
        if data.draw(strategies.booleans()):
            accept_all(repo)
    accept_all(repo)
    records = [repo.memory.get(name) for name in repo.ids()]
    for draft in proposed:
        assert any(holds(record, draft) for record in records), draft
