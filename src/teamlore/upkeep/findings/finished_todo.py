"""Todos that say that they are done. The fix retires one."""

from collections.abc import Iterator

from teamlore.index import query
from teamlore.model.messages import Message
from teamlore.upkeep import age, plans
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in scope.records():
        if record.type != "todo" or record.has_expired:
            continue
        if record.finished:
            evidence = "status: done"
        else:
            from teamlore.upkeep import done_words  # Its patterns are slow to compile.

            evidence = done_words.says_it_is_done(record.title, query.body(scope.db, record))
        if evidence:
            message = Message("It seems finished: {evidence}", evidence=quoted(evidence))
            yield age.nominate(scope, record, "finished-todo", message)


KINDS = [Kind("finished-todo", Message("a todo that is done"), plan_one=plans.retire)]
