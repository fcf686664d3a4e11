"""A Raspberry Pi under QEMU, with Linux's own device tree for it, and the pin controller's registers as the witness."""

import shutil
import subprocess
from dataclasses import dataclass

import serial
from guest import Guest, output_of
from helpers import ROOT

PL011, MINI_UART = "/soc/serial@7e201000", "/soc/serial@7e215040"


@dataclass
class Model:
    machine: str
    tree: str
    title: str
    registers: int
    # Otherwise the mini UART is on the header, as it is by default. The other one carries the lab's own shell.
    has_pl011_on_header: bool = False
    # What QEMU lacks, and the kernel would die of.
    missing: tuple = ()


PI_3 = Model("raspi3b", "bcm2837-rpi-3-b", "Raspberry Pi 3 Model B", 0x3F200000)
PI_4 = Model(
    "raspi4b",
    "bcm2711-rpi-4-b",
    "Raspberry Pi 4 Model B",
    0xFE200000,
    has_pl011_on_header=True,
    missing=("clock@7ef00000", "interrupt-controller@7ef00100", "i2c@7ef04500", "i2c@7ef09500"),
)


class Pi(Guest):
    def __init__(self, folder, model):
        self.folder, self.model = folder, model
        self.system = output_of("scripts/lab/pi-system.sh")
        self.process = self.uart_cable = None

    def __exit__(self, *_):
        self.cut_power()

    def make_tree(self):
        tree = self.folder / "tree.dtb"
        shutil.copy(f"{self.system}/trees/broadcom/{self.model.tree}.dtb", tree)

        def run(*words):
            return subprocess.check_output([words[0], tree, *words[1:]], text=True).strip()

        # This leaves a tty on the pins of the Bluetooth chip, as Raspberry Pi OS did before Debian 12.
        run("fdtput", "-r", f"{PL011}/bluetooth")
        for node in self.model.missing:
            run("fdtput", "-ts", f"/soc/{node}", "status", "disabled")
        if self.model.has_pl011_on_header:
            # What dtoverlay=miniuart-bt does.
            for uart, pins in [(PL011, "uart0-gpio14"), (MINI_UART, "uart1-gpio32")]:
                run("fdtput", uart, "pinctrl-0", run("fdtget", f"/soc/gpio@7e200000/{pins}", "phandle"))
        return tree

    def power_on(self):
        folder, qemu = self.folder, f"{self.system}/qemu/usr"
        libraries = f"{qemu}/lib/x86_64-linux-gnu"
        ports = (
            ["chardev:uart", "chardev:agent"] if self.model.has_pl011_on_header else ["chardev:agent", "chardev:uart"]
        )
        boot = f"agent=/dev/{'ttyS1' if self.model.has_pl011_on_header else 'ttyAMA0'} console=tty0 quiet panic=-1"
        boot += " maxcpus=1 mitigations=off nokaslr init_on_alloc=0 cryptomgr.notests audit=0 apparmor=0 nowatchdog"
        # As in Raspberry Pi's own kernels, so that an output is safe only if something made it so.
        boot += " pinctrl_bcm2835.persist_gpio_outputs=1"
        options = {
            "-L": [f"{qemu}/share/qemu"],
            "-M": [self.model.machine],
            "-accel": ["tcg"],
            "-display": ["none"],
            "-kernel": [f"{self.system}/Image"],
            "-dtb": [self.make_tree()],
            "-initrd": [ROOT / ".build/lab/pi/initrd"],
            "-append": [boot],
            "-qmp": [f"unix:{folder}/qmp,server=on,wait=off"],
            "-qtest": [f"unix:{folder}/qtest,server=on,wait=off"],
            "-qtest-log": ["none"],
            "-chardev": [f"socket,id=agent,path={folder}/agent,server=on,wait=off", "pty,id=uart"],
            "-serial": ports,
            "-device": ["tmp105,id=thermometer,bus=i2c-bus.1,address=0x48"],
        }
        arguments = [part for flag, values in options.items() for value in values for part in (flag, value)]
        # It is Debian 13's, so it runs on the libraries that came with it.
        command = [f"{libraries}/ld-linux-x86-64.so.2", "--library-path", libraries, f"{qemu}/bin/qemu-system-aarch64"]
        environment = {"QEMU_MODULE_DIR": f"{libraries}/qemu"}
        self.process = subprocess.Popen(
            [*command, "-no-reboot", *arguments], env=environment, stdout=subprocess.DEVNULL
        )

    def boot(self):
        self.power_on()
        self.connect()
        self.uart_cable = serial.Serial(self.pty_of("uart"), timeout=60)
        self.bus = self.open("qtest").makefile("rw", buffering=1)

    def wait_for_shell(self):
        # Linux sends bytes through the mini UART as it probes it.
        while not self.answer().endswith("ready"):
            pass

    def access(self, command, offset, *value):
        print(command, hex(self.model.registers + offset), *value, file=self.bus, flush=True)
        status, *answer = self.bus.readline().split()
        assert status == "OK"
        return int(answer[0], 16) if answer else None

    def outputs(self):
        """The level of each of the header's 28 lines whose function is "output", from GPFSEL and GPLEV."""
        functions = [self.access("readl", 4 * register) for register in range(3)]
        levels = self.access("readl", 0x34)
        return {line: levels >> line & 1 for line in range(28) if functions[line // 10] >> 3 * (line % 10) & 7 == 1}

    def make_inputs(self):
        """Puts back the state of power-up, for every line but the UART's and the I2C bus's."""
        for register, kept in enumerate([0o7700, 0o770000, 0]):
            self.access("writel", 4 * register, self.access("readl", 4 * register) & kept)

    def drive(self, line, is_high):
        """QEMU has no input from outside, but keeps what is written to GPSET and GPCLR as an input's level."""
        self.access("writel", 0x1C if is_high else 0x28, 1 << line)
