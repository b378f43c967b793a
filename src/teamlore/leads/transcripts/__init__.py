"""The source `transcripts`: this project's past conversations with agents.

`reading` keeps the little that matters of each, with `hearing` for the person's words. `repeats`
makes leads of those words, and `solved` of the errors.
"""

from collections.abc import Iterator

from teamlore.leads.lead import Candidate
from teamlore.leads.search import Search
from teamlore.leads.transcripts import reading, repeats, solved


def find(search: Search) -> Iterator[Candidate]:
    digests = reading.digests(search)
    yield from repeats.candidates(search, digests)
    yield from solved.candidates(search, digests)
