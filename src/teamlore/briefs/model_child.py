"""Runs the sentence model in a child process, so that the hook loads only the standard library."""

import json
import os
import subprocess
import sys

from teamlore.index.close_reading import failure

# The person is waiting. A model that takes longer than this is worse than silence.
_WAIT_SECONDS = 2.5
# Collecting garbage would take a tenth of the time that the libraries need to load.
_PROGRAM = "import gc; gc.disable(); from teamlore.meaning.sentences import main; main()"
# -P keeps a `teamlore` folder in the working directory from being imported.
_COMMAND = (sys.executable, "-P", "-c", _PROGRAM)


def run(texts: list[str]) -> list[bytes]:
    try:
        child = subprocess.run(
            _COMMAND,
            input=json.dumps(texts).encode(),
            capture_output=True,
            timeout=_WAIT_SECONDS,
            # Starting a thread for each core takes numpy longer than the whole of this work.
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            check=True,
        )
        return [bytes.fromhex(vector) for vector in json.loads(child.stdout)]
    except subprocess.TimeoutExpired:
        raise failure(f"it took over {_WAIT_SECONDS:g} seconds") from None
    except (subprocess.CalledProcessError, OSError, ValueError):
        raise failure("its process failed") from None
