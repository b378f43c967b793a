"""The source `reviews`: what reviewers asked for in merged pull requests.

`gh` runs the person's own GitHub CLI, and `pages` asks it for what has not been read. `hearing`
keeps the comments that make a point, and `choosing` makes leads of them.
"""

from collections.abc import Iterator

from teamlore.leads.lead import Candidate
from teamlore.leads.reviews import choosing, gh, pages
from teamlore.leads.search import Search


def find(search: Search) -> Iterator[Candidate]:
    repository = gh.repository(search.project)
    return choosing.candidates(search, pages.points(search, repository))
