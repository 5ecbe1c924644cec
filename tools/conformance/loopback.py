"""Cuts this process, and those that it starts, off from every host but its own."""

import ctypes
import fcntl
import os
import socket
import struct
import tempfile
from pathlib import Path

CLONE_NEWNS, CLONE_NEWUSER, CLONE_NEWNET = 0x20000, 0x10000000, 0x40000000
MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1

# A lookup then asks no name server, not even through a daemon outside the namespace.
RESOLVER_FILES = {
    "/etc/hosts": f"127.0.0.1 localhost\n::1 localhost\n127.0.0.1 {socket.gethostname()}\n",
    "/etc/resolv.conf": "nameserver 127.0.0.1\n",
    "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\nservices: files\nprotocols: files\n",
}
NSCD_FOLDER = Path("/var/run/nscd")

_libc = ctypes.CDLL(None, use_errno=True)


class IsolationError(Exception):
    """The system would not give us a namespace."""


def enter() -> None:
    """Moves into a new network namespace that has only the loopback interface. The process must have one thread."""
    try:
        _unshare()
        with socket.socket() as handle:
            fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        _replace_resolver()
    except OSError as error:
        raise IsolationError(f"the network libraries' specs need a network namespace of their own: {error}") from error


def _check(result: int, call: str) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), f"{call}: {os.strerror(ctypes.get_errno())}")


def _unshare() -> None:
    user, group = os.geteuid(), os.getegid()
    _check(_libc.unshare(CLONE_NEWNET | CLONE_NEWNS | (CLONE_NEWUSER if user else 0)), "unshare")
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


def _mount(source: str, target: str, flags: int) -> None:
    _check(_libc.mount(source.encode(), target.encode(), None, ctypes.c_ulong(flags), None), f"mount {target}")


def _replace_resolver() -> None:
    _mount("none", "/", MS_REC | MS_PRIVATE)  # or the rest of the system would see the mounts below
    with tempfile.TemporaryDirectory() as folder:
        if NSCD_FOLDER.is_dir():
            _mount(folder, str(NSCD_FOLDER), MS_BIND)
    with tempfile.TemporaryDirectory() as folder:
        for target, text in RESOLVER_FILES.items():
            if Path(target).exists():
                replacement = Path(folder, Path(target).name)
                replacement.write_text(text)
                replacement.chmod(0o644)
                _mount(str(replacement), target, MS_BIND)
