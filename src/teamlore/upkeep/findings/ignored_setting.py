"""Settings that have no effect."""

from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for path, message in scope.project.settings.ignored:
        if scope.includes(path):
            yield diagnosis.of_file(path, "ignored-setting", message, level="warning")


KINDS = [Kind("ignored-setting", Message("a setting with no effect"))]
