"""Tells a refusal by its wording, where the host has no field for it.

Ask only about a call that did not run. A program's own error may also say `blocked by`.
"""

import re

_REFUSAL = re.compile(
    r"(?i)doesn't want to proceed|blocked by|execution blocked|denied by|permission to use"
    r"|requested permissions|was rejected by|user rejected|teamlore (?:stopped|held)"
    r"|interrupted by user"
)
# The host says so at the start of the output.
_SEARCHED_CHARACTERS = 300


def is_worded_as_one(output: str) -> bool:
    return bool(_REFUSAL.search(output[:_SEARCHED_CHARACTERS]))
