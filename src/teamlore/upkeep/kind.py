"""How a module in `findings` declares a kind of finding."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from teamlore.layouts.staging import StagedFiles
from teamlore.proposals.planning.plan import Plan
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.scope import Scope


@dataclass(frozen=True)
class Kind:
    """A code, what it means in a few words, and what `tidy` does about it.

    `tidy` calls `plan_one` or `plan_all` only for findings whose `fix` is set. Both stage their
    changes on the files that they are given, whose `reason` starts as the finding's message.
    """

    code: str
    meaning: str
    _: KW_ONLY
    # Plans a proposal for one finding. These count towards `tidy --limit`.
    plan_one: Callable[[Scope, StagedFiles, Diagnosis], Plan] | None = None
    # Plans one proposal for all the findings, where the change is mechanical.
    plan_all: Callable[[Scope, StagedFiles, Sequence[Diagnosis]], Plan] | None = None
    # It needs a person's judgement, so `tidy` asks and proposes nothing.
    is_question: bool = False
    # It says nothing about whether the record is right, so it comes after everything that does.
    is_weak: bool = False
    # Its fix rewrites much of a record or counts its tokens, so it waits for other changes.
    waits_for_others: bool = False
