"""A terminal that a test can type in and look at. It is a tmux server of the test's own."""

import re
import subprocess

from real_hosts.waiting import wait_until

# teamlore promises that its form is whole at this width.
COLUMNS = 80
# This is tall enough that nothing scrolls out of sight.
ROWS = 200


class Terminal:
    def __init__(self, command, folder, environment, scratch):
        self.socket = scratch / "tmux"
        self.environment = environment
        # The screen outlasts the program, so that a failed test can show it.
        settings = scratch / "tmux.conf"
        settings.write_text("set -g remain-on-exit on\n")
        size = ["-x", str(COLUMNS), "-y", str(ROWS)]
        self.tmux("-f", settings, "new-session", "-d", "-c", folder, *size, "--", *command)

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-S", self.socket, *arguments]
        return subprocess.check_output(command, env=self.environment, encoding="utf-8")

    def screen(self):
        """Return the text on the screen, with one space for each run of blanks or line breaks."""
        return " ".join(self.tmux("capture-pane", "-p").split())

    def wait_for(self, pattern):
        """Wait until the screen matches this regular expression."""
        wait_until(lambda: re.search(pattern, self.screen()), lambda: f"{pattern}\n{self.screen()}")

    def press(self, key):
        self.tmux("send-keys", key)

    def enter(self, line):
        self.tmux("send-keys", "-l", line)
        # An Enter that comes together with the text is taken as part of a paste.
        self.wait_for(re.escape(line))
        self.press("Enter")

    def close(self):
        self.tmux("kill-server")
