"""Runs pytest inside a new network namespace, with loopback switched on.

`make test-hosts` starts it.
"""

import fcntl
import os
import socket
import struct
import sys

SET_INTERFACE_FLAGS = 0x8914
UP = 1

with socket.socket() as control:
    fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
os.execv(sys.executable, [sys.executable, "-m", "pytest", *sys.argv[1:]])
