"""Waits for a condition, since no fixed pause is long enough on a busy machine."""

import time

# Only a failing test waits this long. A client can take half a minute to start on a busy machine.
PATIENCE_SECONDS = 120
POLL_SECONDS = 0.05


def wait_until(condition, describe):
    """Return the condition's first true value. If none comes, fail with what `describe` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        if value := condition():
            return value
        time.sleep(POLL_SECONDS)
    raise AssertionError(f"Waited in vain.\n{describe()}")
