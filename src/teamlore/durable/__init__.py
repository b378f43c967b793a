"""Says whether a turn holds a fact worth keeping. It reads English only.

`prose` finds the writer's own sentences, `clauses` splits them, and `clause` takes one apart.
Each module of `kinds/` knows one kind of fact. The classes of words are in `grammar`, `verbs` and
`topics`. They are sets, since compiling large patterns would slow every prompt.
"""

from teamlore.durable import clauses, kinds


def from_a_person(text: str) -> bool:
    """Say whether a person's prompt states a durable fact."""
    return any(kinds.is_durable(clause) for clause in clauses.read(text))


def from_an_agent(text: str) -> bool:
    """Say whether an agent's message states a durable fact, which a summary of work does not."""
    return any(kinds.is_durable_from_an_agent(clause) for clause in clauses.read(text))
