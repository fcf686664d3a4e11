"""A QEMU guest, driven from the host through a shell, QEMU's monitor, and ptys that stand for cables."""

import json
import os
import shlex
import socket
import subprocess

import serial
from bench import TRACING
from helpers import PATIENCE, ROOT, until


def output_of(script, *arguments):
    return subprocess.run([ROOT / script, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


class Guest:
    """A machine with a disk of its own, which keeps what the guest has written to it across a power cut."""

    def __init__(self, folder, ssh_port=None):
        assert "LAB_SUITE" in os.environ, "run these through 'make lab' or scripts/lab/run"
        self.suite = os.environ["LAB_SUITE"]
        self.folder = folder
        self.ssh_port = ssh_port
        self.cables = 0
        self.process = self.uart_cable = None
        subprocess.run(
            ["cp", "--sparse=always", ROOT / ".build/lab" / self.suite / "disk", folder / "disk"], check=True
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut_power()
        (self.folder / "disk").unlink()

    def boot(self):
        self.power_on()
        self.connect()
        self.uart_cable = serial.Serial(self.pty_of("uart"), timeout=60)
        self.run(f"""
            modprobe -a configfs gpio-sim xhci-pci
            for kind in config:configfs tracing:tracefs debug:debugfs; do
              mountpoint -q /sys/kernel/${{kind%:*}} || mount -t ${{kind#*:}} none /sys/kernel/${{kind%:*}} || true
            done
            echo mono >{TRACING}/trace_clock; echo 1 >{TRACING}/events/gpio/gpio_value/enable
        """)

    def power_on(self):
        folder, kernel = self.folder, output_of("scripts/lab/kernel.sh")
        boot = "console=ttyS0 quiet panic=-1 no_timer_check tsc=reliable"
        # Hardening is slow to emulate. Without these, starting a program takes nearly twice as long.
        boot += " mitigations=off norandmaps nokaslr init_on_alloc=0 randomize_kstack_offset=0"
        boot += " cryptomgr.notests audit=0 apparmor=0 nowatchdog rodata=off"
        # Routing interrupts through ACPI, and starting drivers that no test uses, only slow the boot.
        boot += " acpi=noirq initcall_blacklist=jent_mod_init,i8042_init"
        options = {
            "-accel": ["tcg"],
            # With no source of random numbers, the first Swift program would wait while the kernel gathered some.
            "-cpu": ["qemu64,+rdrand"],
            "-m": ["768"],
            "-display": ["none"],
            "-kernel": [f"{kernel}/vmlinux"],
            "-initrd": [f"{kernel}/initrd"],
            "-drive": [f"file={folder}/disk,format=raw,if=virtio,cache=unsafe"],
            "-append": [boot],
            "-qmp": [f"unix:{folder}/qmp,server=on,wait=off"],
            "-chardev": [f"socket,id=agent,path={folder}/agent,server=on,wait=off", "pty,id=uart"],
            "-serial": [f"file:{folder}/console.log", "chardev:uart"],
            "-device": ["virtio-serial-pci", "virtserialport,chardev=agent,name=agent", "qemu-xhci,id=usb"],
        }
        if self.ssh_port:
            # The guest can be reached, and can reach nothing.
            options["-nic"] = [f"user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:{self.ssh_port}-:22"]
        arguments = [part for flag, values in options.items() for value in values for part in (flag, value)]
        command = ["qemu-system-x86_64", "-nodefaults", "-no-reboot", *arguments]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def connect(self):
        self.shell = self.open("agent")
        self.monitor = self.open("qmp").makefile("rw", buffering=1)
        self.monitor.readline()
        self.qmp("qmp_capabilities")
        self.wait_for_shell()

    def wait_for_shell(self):
        assert self.answer() == "ready", (self.folder / "console.log").read_text()

    def open(self, name):
        connection = socket.socket(socket.AF_UNIX)
        until(lambda: connection.connect_ex(str(self.folder / name)) == 0, "QEMU to start")
        connection.settimeout(5 * PATIENCE)
        return connection

    def cut_power(self):
        """Whatever the guest's kernel has not yet sent to its disk is lost."""
        if self.process:
            self.process.kill()
            self.process.wait()
        if self.uart_cable:
            self.uart_cable.close()

    def attempt(self, command):
        """Runs a shell command in the guest, and returns its status and output."""
        self.shell.sendall(command.encode() + b"\0")
        status, _, output = self.answer().partition(" ")
        return int(status), output

    def answer(self):
        received = bytearray()
        while not received.endswith(b"\0"):
            more = self.shell.recv(1 << 16)
            assert more, "the guest has gone"
            received += more
        return received[:-1].decode(errors="replace")

    def run(self, command):
        status, output = self.attempt(command)
        assert status == 0, f"{command}\n{output}"
        return output.strip()

    def read(self, path):
        return self.run(f'printf %s "$(<{path})"')

    def write(self, path, text):
        self.run(f"printf %s {shlex.quote(text)} >{path}")

    def attempt_qmp(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self.monitor, flush=True)
        while "event" in (reply := json.loads(self.monitor.readline())):
            pass
        return reply

    def qmp(self, command, **arguments):
        reply = self.attempt_qmp(command, **arguments)
        assert "return" in reply, reply
        return reply["return"]

    def pty_of(self, chardev):
        return next(c["filename"] for c in self.qmp("query-chardev") if c["label"] == chardev).removeprefix("pty:")

    def new_cable(self):
        self.cables += 1
        name = f"cable{self.cables}"
        self.qmp("chardev-add", id=name, backend={"type": "pty", "data": {}})
        return name

    def plug(self, cable, serial, socket_number):
        """Plugs in an emulated FTDI adapter."""
        properties = {"chardev": cable, "serial": serial, "always-plugged": True, "port": str(socket_number)}
        properties |= {"driver": "usb-serial", "id": f"ftdi{socket_number}", "bus": "usb.0"}

        def is_added():
            # QEMU lets go of the cable a moment after the last adapter on it has gone.
            error = self.attempt_qmp("device_add", **properties).get("error")
            assert error is None or "is in use" in error["desc"], error
            return error is None

        until(is_added, "the cable to be free")

    def unplug(self, socket_number):
        self.qmp("device_del", id=f"ftdi{socket_number}")
