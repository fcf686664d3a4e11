"""Runs a program in a network of its own, whose one name server is silent or absent: private_dns.py silent|absent …"""

import ctypes
import fcntl
import os
import socket
import struct
import sys
import tempfile
from pathlib import Path

NEW_USER_MOUNTS_AND_NETWORK = 0x10000000 | 0x00020000 | 0x40000000
BIND, SET_FLAGS, UP = 0x1000, 0x8914, 1
libc = ctypes.CDLL(None, use_errno=True)

user, group = os.geteuid(), os.getegid()
assert libc.unshare(NEW_USER_MOUNTS_AND_NETWORK) == 0, os.strerror(ctypes.get_errno())
for name, text in [("setgroups", "deny"), ("uid_map", f"0 {user} 1"), ("gid_map", f"0 {group} 1")]:
    Path("/proc/self", name).write_text(text)
for path, text in [("/etc/resolv.conf", "nameserver 127.0.0.1\n"), ("/etc/nsswitch.conf", "hosts: dns\n")]:
    with tempfile.NamedTemporaryFile("w") as file:
        print(text, file=file, flush=True)
        assert libc.mount(file.name.encode(), path.encode(), None, BIND, None) == 0, os.strerror(ctypes.get_errno())

server = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
fcntl.ioctl(server, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
if sys.argv[1] == "silent":
    # The program keeps it open, and nothing ever reads it.
    server.bind(("127.0.0.1", 53))
    server.set_inheritable(True)
os.execv(sys.argv[2], sys.argv[2:])
