"""What the real clients have in common. A test plays both the person and the model."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

from real_hosts.protocols import Reply
from real_hosts.terminal import Terminal
from real_hosts.waiting import PATIENCE_SECONDS, wait_until

PACKAGES = Path(__file__).resolve().parents[3] / "build" / "clients" / "node_modules"
USUAL_CONTEXT_TOKENS = 1000
# A client that is told of this many tokens finds its context full, and compacts it.
FULL_CONTEXT_TOKENS = 900_000


class Client:
    """One conversation in a real client. Without a terminal, each turn is a process.

    `request` is what the client has last sent to the model. A method such as `shell` answers it
    with a call of the host's own tool, and returns once the next request has come.

    A host's class has its `name` and `protocol`, and these methods:

    - `configure()` writes its settings, and returns the variables that it needs.
    - `arguments(prompt)` returns the command line of a turn, without the program.
    - `terminal_arguments(prompt)` returns the one that opens the client in a terminal.
    - `shell`, `read`, `edit`, `write` and `use_teamlore` call its tools. Paths start at the root.
    - `run_in_background(command)` starts a command, waits for its end and reads its output.
    - `launch(task)` starts a sub-agent, and leaves the main agent waiting for its report.
    """

    def __init__(self, repo, model, scratch, folder="."):
        self.repo = repo
        self.model = model
        self.scratch = scratch
        self.folder = repo.root / folder
        self.program = PACKAGES / ".bin" / self.name
        self.process = None
        self.terminal = None
        self.request = None
        self.prompts = []
        self.context_tokens = USUAL_CONTEXT_TOKENS
        self.task = None
        self.is_in_sub_agent = False
        (scratch / "tmp").mkdir()
        # Nothing else of the test's own environment reaches the client.
        self.environment = {
            "HOME": str(Path.home()),
            "PATH": os.environ["PATH"],
            "TMPDIR": str(scratch / "tmp"),
            "LANG": "C.UTF-8",
            "TERM": "dumb",
            "SHELL": "/bin/bash",
            "GIT_CONFIG_NOSYSTEM": "1",
            **self.configure(),
        }

    def ask(self, prompt):
        """Start a turn. Each one after the first continues the conversation."""
        with open(self.scratch / "out", "w") as out, open(self.scratch / "err", "w") as err:
            self.process = subprocess.Popen(
                [self.program, *self.arguments(prompt)],
                cwd=self.folder,
                env=self.environment | {"PWD": str(self.folder)},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        self.prompts.append(prompt)
        self.receive()

    def open_terminal(self, prompt):
        """Start the conversation in a terminal, as a person would, and return the terminal."""
        command = [self.program, *self.terminal_arguments(prompt)]
        self.terminal = Terminal(command, self.folder, self.environment, self.scratch)
        self.prompts.append(prompt)
        self.receive()
        return self.terminal

    def call(self, tool, arguments, namespace=None):
        self.answer(tool=tool, arguments=arguments, namespace=namespace)
        self.receive()

    def answer(self, **reply):
        """Answer the request, without waiting for the next."""
        self.request.answer(Reply(input_tokens=self.context_tokens, **reply))
        self.context_tokens = USUAL_CONTEXT_TOKENS

    def finish(self, answer):
        """End the turn with this answer, and return what the client has printed."""
        self.answer(text=answer)
        # If a hook continues the turn, the test sees that in `request` and in what is printed.
        if request := self.next_request():
            self.request = request
            self.answer(text="The turn was continued.")
            assert not self.next_request(), "The turn was continued twice."
        assert self.process.returncode == 0, self.describe()
        return (self.scratch / "out").read_text().strip()

    def compact(self):
        """Have the client compact its context, and go on. Most do so when they find it full."""
        self.context_tokens = FULL_CONTEXT_TOKENS
        self.shell("true")

    @contextlib.contextmanager
    def sub_agent(self, task, report):
        """Within the block, the test plays a sub-agent's model. That ends with this report."""
        self.task = task
        self.launch(task)
        self.is_in_sub_agent = True
        self.receive()
        yield
        self.report(report)
        self.is_in_sub_agent = False
        self.receive()
        self.task = None

    def report(self, text):
        """End the sub-agent's work with this text."""
        self.answer(text=text)

    def idle_until(self, text):
        """Keep the turn going until the client sends this text to the model."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in self.request.text:
            assert time.monotonic() < deadline, f"{text!r} never came.\n{self.describe()}"
            # Some clients end a turn in which the same call is made again and again.
            self.shell(f"sleep 0.5 # {time.monotonic()}")

    def receive(self):
        """Wait for the next request, which must come."""
        request = self.next_request()
        assert request, f"The client ended early.\n{self.describe()}"
        self.request = request

    def next_request(self):
        """Wait for the next request of the agent in play. Return None if the client ends first."""
        wait_until(lambda: self.has_ended() or self.model.has(self.is_in_play), self.describe)
        return self.model.take(self.is_in_play)

    def is_in_play(self, request):
        # A sub-agent's context has its task, and nothing that the person has said.
        has_task = self.task is not None and self.task in request.text
        is_from_sub_agent = has_task and self.prompts[-1] not in request.text
        return is_from_sub_agent == self.is_in_sub_agent

    def has_ended(self):
        return self.process is not None and self.process.poll() is not None

    def describe(self):
        if self.terminal:
            return self.terminal.screen()
        return (self.scratch / "out").read_text() + (self.scratch / "err").read_text()

    def path(self, name):
        return str(self.repo.root / name)

    def close(self):
        """Close the terminal, and end a turn that a failed test has left running."""
        if self.terminal:
            self.terminal.close()
        if self.process and not self.has_ended():
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
