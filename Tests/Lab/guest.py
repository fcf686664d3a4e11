"""A QEMU guest, driven from the host through a shell, QEMU's monitor, and ptys that stand for cables."""

import base64
import json
import os
import socket
import subprocess

import serial
from bench import TRACING
from helpers import PATIENCE, ROOT, until


def output_of(script, *arguments):
    return subprocess.run([ROOT / script, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


class Guest:
    """A machine with a disk of its own, which keeps what the guest has written to it across a power cut."""

    def __init__(self, folder):
        assert "LAB_DISK" in os.environ, "run these through 'make lab' or scripts/lab/run"
        self.suite = os.environ["LAB_SUITE"]
        self.folder = folder
        self.cables = 0
        self.process = self.uart_cable = None
        subprocess.run(["cp", "--sparse=always", os.environ["LAB_DISK"], folder / "disk"], check=True)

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
        boot = "console=ttyS0 quiet mitigations=off panic=-1 no_timer_check"
        options = {
            "-accel": ["tcg"],
            "-cpu": ["qemu64"],
            "-m": ["2048"],
            "-nic": ["none"],
            "-display": ["none"],
            "-kernel": [f"{kernel}/vmlinuz"],
            "-initrd": [f"{kernel}/initrd"],
            "-drive": [f"file={folder}/disk,format=raw,if=virtio,cache=unsafe"],
            "-append": [boot],
            "-qmp": [f"unix:{folder}/qmp,server=on,wait=off"],
            "-chardev": [f"socket,id=agent,path={folder}/agent,server=on,wait=off", "pty,id=uart"],
            "-serial": [f"file:{folder}/console.log", "chardev:uart"],
            "-device": ["virtio-serial-pci", "virtserialport,chardev=agent,name=agent", "qemu-xhci,id=usb"],
        }
        arguments = [part for flag, values in options.items() for value in values for part in (flag, value)]
        self.process = subprocess.Popen(["qemu-system-x86_64", "-no-reboot", *arguments], stdout=subprocess.DEVNULL)

    def connect(self):
        self.shell = self.open("agent")
        self.monitor = self.open("qmp")
        self.monitor.readline()
        self.qmp("qmp_capabilities")
        assert self.shell.readline() == "ready\n", (self.folder / "console.log").read_text()

    def open(self, name):
        connection = socket.socket(socket.AF_UNIX)
        until(lambda: connection.connect_ex(str(self.folder / name)) == 0, "QEMU to start")
        connection.settimeout(5 * PATIENCE)
        return connection.makefile("rw", buffering=1)

    def cut_power(self):
        """Whatever the guest's kernel has not yet sent to its disk is lost."""
        if self.process:
            self.process.kill()
            self.process.wait()
        if self.uart_cable:
            self.uart_cable.close()

    def attempt(self, command):
        """Runs a shell command in the guest, and returns its status and output."""
        print(base64.b64encode(command.encode()).decode(), file=self.shell, flush=True)
        status, _, output = self.shell.readline().partition(" ")
        return int(status), base64.b64decode(output).decode(errors="replace")

    def run(self, command):
        status, output = self.attempt(command)
        assert status == 0, f"{command}\n{output}"
        return output.strip()

    def write(self, path, text):
        self.run(f"base64 -d >{path} <<<{base64.b64encode(text.encode()).decode()}")

    def qmp(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self.monitor, flush=True)
        while "event" in (reply := json.loads(self.monitor.readline())):
            pass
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
        self.qmp("device_add", driver="usb-serial", id=f"ftdi{socket_number}", bus="usb.0", **properties)

    def unplug(self, socket_number):
        self.qmp("device_del", id=f"ftdi{socket_number}")
