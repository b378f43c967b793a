"""Holds the agent to the records' constraints: before a tool, after it, and at the end of a turn.

The hook itself only asks whether a constraint may be concerned. If so, a child process decides,
from an index that it has brought up to date.
"""

# A request ends with one of these, by which the prompt hook knows it.
WHOLE_ANSWER = "Then end with your whole answer again, since only your last message is passed on."
CLOSING = "A rule holds until a person has accepted a change to it. Do not work around it."
