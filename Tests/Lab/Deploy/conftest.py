"""A guest with sshd and a user who has sudo, reached through a cable that a test can cut."""

import select
import shutil
import socket
import subprocess
import threading

import pytest
from guest import Guest


class Cable:
    """Passes connections on 127.0.0.1 to the guest's port there."""

    def __init__(self, guest_port):
        self.guest_port = guest_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.mend()
        threading.Thread(target=self.accept, daemon=True).start()

    def mend(self, for_bytes=float("inf")):
        self.bytes_left = for_bytes

    def cut(self):
        self.bytes_left = 0

    def accept(self):
        while True:
            threading.Thread(target=self.carry, args=self.listener.accept()[:1], daemon=True).start()

    def carry(self, near):
        with near, socket.create_connection(("127.0.0.1", self.guest_port)) as far:
            while self.bytes_left > 0:
                for end in select.select([near, far], [], [], 0.05)[0]:
                    try:
                        data = end.recv(65536)
                        (far if end is near else near).sendall(data)
                    except OSError:
                        return
                    if not data:
                        return
                    self.bytes_left -= len(data)


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Guest(tmp_path_factory.mktemp("guest"), ssh_port=port) as guest:
        guest.boot()
        guest.run("""
            rm -rf /opt/lab/lib /etc/apt/sources.list*; systemctl is-system-running --wait || true
            modprobe virtio_net; udevadm settle; name=$(basename /sys/class/net/e*)
            busybox ip address add 10.0.2.15/24 dev $name; busybox ip link set $name up
            echo "127.0.0.1 $(uname -n)" >>/etc/hosts; rm -f /run/nologin
            useradd -m -p '*' pi; echo 'pi ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/pi
        """)
        yield guest


@pytest.fixture(scope="module")
def cable(guest):
    return Cable(guest.ssh_port)


@pytest.fixture(scope="module")
def ssh_config(guest, cable, tmp_path_factory):
    """Whatever host is named, this leads to the guest, with keys of its own."""
    folder = tmp_path_factory.mktemp("ssh")
    for name in ["host", "user"]:
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    guest.write("/run/host-key", (folder / "host").read_text())
    guest.write("/etc/ssh/pi", (folder / "user.pub").read_text())
    guest.run("""
        chmod 600 /run/host-key; mkdir -p /run/sshd
        /usr/sbin/sshd -f /dev/null -h /run/host-key -o AuthorizedKeysFile=/etc/ssh/%u -o PidFile=/run/listening
        until [ -e /run/listening ]; do sleep 0.1; done
    """)
    (folder / "known_hosts").write_text(f"board {(folder / 'host.pub').read_text()}")
    settings = f"""
        HostName 127.0.0.1
        Port {cable.port}
        HostKeyAlias board
        UserKnownHostsFile {folder}/known_hosts
        GlobalKnownHostsFile /dev/null
        StrictHostKeyChecking yes
        IdentityFile {folder}/user
        IdentitiesOnly yes
        IdentityAgent none
        KexAlgorithms curve25519-sha256
        BatchMode yes
    """
    path = folder / "it's my $config"
    path.write_text(settings)
    yield path
    shutil.rmtree(folder)
