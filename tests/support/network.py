"""Moves this process, and all that it starts, into a network namespace that has only loopback."""

import ctypes
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

CLONE_NEWUSER = 0x10000000
CLONE_NEWNET = 0x40000000
SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def keep_only_loopback():
    """Returns whether it could. A child tries first, since there is no way back from half a move."""
    if sys.platform != "linux":
        return False
    if [name for _, name in socket.if_nameindex()] == ["lo"]:
        return True
    if subprocess.run([sys.executable, "-I", __file__], capture_output=True).returncode:
        return False
    return enter_namespace()


def enter_namespace():
    import fcntl

    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None).unshare(CLONE_NEWNET | (CLONE_NEWUSER if user else 0)):
        return False
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    return True


if __name__ == "__main__":
    sys.exit(not enter_namespace())
