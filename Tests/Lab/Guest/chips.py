"""Runs in the guest, and plays the chips on lab-bus's I2C and SPI buses, as their data sheets describe them.

The file that is its argument says which chip is where, and what each senses. Conversions take no time.
"""

import errno
import json
import os
import struct
import sys


def clamp(value, low, high):
    return max(low, min(high, round(value)))


class Chip:
    """`world` is this chip's entry in the file."""

    world = None


class Sensirion(Chip):
    """Commands of 16 bits, and replies of words that each have a CRC."""

    words = ()

    @staticmethod
    def with_crc(word):
        crc = word ^ 0xFF00
        for _ in range(16):
            crc = (crc << 1 ^ (0x3100 if crc & 0x8000 else 0)) & 0xFFFF
        return struct.pack(">HB", word, crc >> 8)

    def air(self):
        shares = [(self.world["celsius"] + 45) / 175, self.world["humidity"] / 100]
        return [clamp(share * 65535, 0, 65535) for share in shares]

    def write(self, data):
        self.words = self.obey(int.from_bytes(data[:2], "big"))

    def read(self, count):
        if not self.words:
            raise OSError(errno.EREMOTEIO, "there is nothing to read")
        reply, self.words = bytearray(b"".join(map(self.with_crc, self.words))), ()
        reply[0] ^= self.world.get("corrupt", 0)
        return reply.ljust(count, b"\xff")[:count]


class SHT3x(Sensirion):
    SINGLE_SHOTS = (0x2400, 0x240B, 0x2416, 0x2C06, 0x2C0D, 0x2C10)
    FETCH = 0xE000
    # The status, the serial number by either command, and the four limits of the alert.
    WORDS = {0xF32D: [0], 0x3780: [1, 2], 0x3682: [1, 2], 0xE11F: [0xCD33], 0xE114: [0xC92D], 0xE109: [0x3869]}
    WORDS |= {0xE102: [0x3466]}

    def obey(self, command):
        return self.air() if command in (*self.SINGLE_SHOTS, self.FETCH) else self.WORDS.get(command)


class SCD4x(Sensirion):
    START, STOP, IS_READY, FETCH = 0x21B1, 0x3F86, 0xE4B8, 0xEC05
    is_measuring = False

    def obey(self, command):
        if command == self.START and self.is_measuring:
            raise OSError(errno.EREMOTEIO, "it has started already")
        if command in (self.START, self.STOP):
            self.is_measuring = command == self.START
        if command == self.IS_READY:
            return [0x8006 if self.is_measuring else 0x8000]
        return [self.world["co2"], *self.air()] if command == self.FETCH and self.is_measuring else None


class BH1750(Chip):
    exposure, count = 69, 0

    def write(self, data):
        (command,) = data
        if command >> 3 == 0b01000:
            self.exposure = self.exposure & 31 | (command & 7) << 5
        elif command >> 5 == 0b011:
            self.exposure = self.exposure & ~31 | command & 31
        elif command >> 4 in (1, 2):
            gain = 2 if command & 3 == 1 else 1
            self.count = clamp(self.world["lux"] * 1.2 * gain * self.exposure / 69, 0, 65535)

    def read(self, count):
        return self.count.to_bytes(2, "big").ljust(count, b"\xff")[:count]


class BMP280(Chip):
    """It senses raw counts, so that no formula of this file stands between the two drivers."""

    ID = 0x58
    # Those of the data sheet's worked example.
    TRIMMING = struct.pack(
        "<HhhHhhhhhhhh", 27504, 26435, -1000, 36477, -10685, 3024, 2855, 140, -7, 15500, -14600, 6000
    )

    def __init__(self):
        self.pointer = 0
        self.reset()

    def reset(self):
        self.registers = bytearray(256)
        self.registers[0x88:0xA0] = self.TRIMMING
        self.registers[0xD0] = self.ID
        self.measure()

    def measure(self):
        """A quantity with no oversampling is skipped, and reads as its top bit alone."""
        control = self.registers[0xF4]
        for start, name, oversampling in [
            (0xF7, "raw_pressure", control >> 2 & 7),
            (0xFA, "raw_celsius", control >> 5),
        ]:
            self.registers[start : start + 3] = ((self.world[name] if oversampling else 0x80000) << 4).to_bytes(
                3, "big"
            )

    def write(self, data):
        self.pointer = data[0]
        for register, value in zip(data[::2], data[1::2], strict=False):
            if (register, value) == (0xE0, 0xB6):
                self.reset()
            elif register in (0xF2, 0xF4, 0xF5):
                self.registers[register] = value
            if register == 0xF4 and value & 3 in (1, 2):
                self.measure()
                self.registers[0xF4] &= ~3

    def read(self, count):
        if self.registers[0xF4] & 3 == 3:
            self.measure()
        start, self.pointer = self.pointer, self.pointer + count
        return self.registers[start : self.pointer].ljust(count, b"\0")


class BME280(BMP280):
    ID = 0x60

    def reset(self):
        super().reset()
        h1, h2, h3, h4, h5, h6 = 75, 362, 0, 313, 50, 30
        self.registers[0xA1] = h1
        self.registers[0xE1:0xE8] = struct.pack("<hBBBBb", h2, h3, h4 >> 4, h4 & 15 | (h5 & 15) << 4, h5 >> 4, h6)

    def measure(self):
        super().measure()
        self.registers[0xFD:0xFF] = (self.world["raw_humidity"] if self.registers[0xF2] & 7 else 0x8000).to_bytes(
            2, "big"
        )


class WordRegisters(Chip):
    """Texas Instruments' way: a pointer, and registers of 16 bits with the high byte first."""

    def __init__(self):
        self.pointer, self.registers = 0, dict(self.DEFAULTS)

    def write(self, data):
        self.pointer = data[0]
        if len(data) == 3:
            self.store(int.from_bytes(data[1:], "big"))

    def read(self, count):
        return (self.load() & 0xFFFF).to_bytes(2, "big").ljust(count, b"\xff")[:count]


class ADS1115(WordRegisters):
    DEFAULTS = {0: 0, 1: 0x8583, 2: 0x8000, 3: 0x7FFF}
    FULL_SCALES = (6.144, 4.096, 2.048, 1.024, 0.512, 0.256, 0.256, 0.256)
    GROUND = 4
    INPUTS = ((0, 1), (0, 3), (1, 3), (2, 3), (0, GROUND), (1, GROUND), (2, GROUND), (3, GROUND))

    def convert(self):
        config, volts = self.registers[1], [*self.world["volts"], 0]
        plus, minus = self.INPUTS[config >> 12 & 7]
        share = (volts[plus] - volts[minus]) / self.FULL_SCALES[config >> 9 & 7]
        self.registers[0] = clamp(share * 32768, -32768, 32767)

    def store(self, value):
        self.registers[self.pointer] = value
        if self.pointer == 1 and value & 0x8000:
            self.convert()

    def load(self):
        is_continuous = not self.registers[1] & 0x100
        if is_continuous:
            self.convert()
        if self.pointer == 1:
            return self.registers[1] & 0x7FFF | (0 if is_continuous else 0x8000)
        return self.registers[self.pointer]


class INA219(WordRegisters):
    DEFAULTS = {0: 0x399F, 5: 0}
    SHUNT_OHMS = 0.1

    def store(self, value):
        if self.pointer == 0 and value & 0x8000:
            self.registers = dict(self.DEFAULTS)
        elif self.pointer in self.registers:
            self.registers[self.pointer] = value & 0xFFFE if self.pointer == 5 else value

    def load(self):
        limit = 4000 << (self.registers[0] >> 11 & 3)
        shunt = clamp(self.world["amperes"] * self.SHUNT_OHMS / 10e-6, -limit, limit)
        bus = clamp(self.world["volts"] / 0.004, 0, 8000 if self.registers[0] & 0x2000 else 4000)
        current = int(shunt * self.registers[5] / 4096)
        is_ready, has_overflowed = 2, abs(current) > 32767
        measured = {1: shunt, 2: bus << 3 | is_ready | has_overflowed, 3: abs(current) * bus // 5000, 4: current}
        return (measured | self.registers).get(self.pointer, 0)


class MCP3008(Chip):
    """Bit by bit, since a driver may put the start bit anywhere in its bytes."""

    REFERENCE_VOLTS = 3.3

    def __init__(self):
        self.deselect()

    def deselect(self):
        self.heard, self.answer = "", ""

    def clock(self, bit):
        if len(self.heard) == 5:
            out, self.answer = self.answer[:1] or "0", self.answer[1:]
            return out
        self.heard = (self.heard + bit).lstrip("0")
        if len(self.heard) == 5:
            volts, channel = self.world["volts"], int(self.heard[2:], 2)
            sensed = volts[channel] - (0 if self.heard[1] == "1" else volts[channel ^ 1])
            code = f"{clamp(sensed / self.REFERENCE_VOLTS * 1024, 0, 1023):010b}"
            # One clock for the sample, a null bit, the code, and the code again from its low end.
            self.answer = f"10{code}{code[-2::-1]}"
        return "1"

    def exchange(self, data):
        return bytes(int("".join(map(self.clock, f"{byte:08b}")), 2) for byte in data)


class MAX31855(Chip):
    sent = 0

    def deselect(self):
        self.sent = 0

    def exchange(self, data):
        tip, junction = round(self.world["celsius"] * 4) << 2, round(self.world["chip_celsius"] * 16) << 4
        is_open = self.world.get("is_open", False)
        start, self.sent = self.sent, self.sent + len(data)
        return struct.pack(">hh", tip | is_open, junction | is_open)[start : self.sent].ljust(len(data), b"\0")


class PCA9685(Chip):
    MODE, SLEEPS, INCREMENTS, ALL, PRESCALE = 0, 0x10, 0x20, 0xFA, 0xFE

    def __init__(self):
        self.pointer = 0
        self.registers = bytearray([0x11, 0x04, 0xE2, 0xE4, 0xE8, 0xE0, *[0, 0, 0, 0x10] * 16]).ljust(256, b"\0")
        self.registers[self.PRESCALE] = 0x1E

    def step(self):
        register = self.pointer
        self.pointer = (register + bool(self.registers[self.MODE] & self.INCREMENTS)) % 256
        return register

    def write(self, data):
        self.pointer = data[0]
        for value in data[1:]:
            register = self.pointer
            if self.ALL <= register < self.PRESCALE:
                self.registers[6 + register - self.ALL : 70 : 4] = [value] * 16
            elif register != self.PRESCALE or self.registers[self.MODE] & self.SLEEPS:
                self.registers[register] = value
            self.step()

    def read(self, count):
        return bytes(self.registers[self.step()] for _ in range(count))


class HD44780(Chip):
    """Behind a PCF8574, whose pins are RS, RW, E, the backlight and D4 to D7. Its rows go to a file."""

    def __init__(self):
        self.pins, self.takes_halves, self.first_half = 0xFF, False, None
        self.memory, self.address = bytearray(b" " * 128), 0

    def write(self, data):
        for pins in data:
            if self.pins & 0x04 and not pins & 0x04 and not self.pins & 0x02:
                self.take(self.pins & 0xF0, is_data=self.pins & 0x01)
            self.pins = pins
        with open(self.world["file"] + ".new", "wb") as file:
            file.write(b"\n".join(self.memory[start : start + 16].rstrip() for start in (0, 0x40)))
        os.rename(file.name, self.world["file"])

    def take(self, byte, is_data):
        if self.takes_halves and self.first_half is None:
            self.first_half = byte
            return
        if self.takes_halves:
            byte, self.first_half = self.first_half | byte >> 4, None
        if is_data:
            self.memory[self.address] = byte
            self.address = (self.address + 1) % 128
        elif byte & 0x80:
            self.address = byte & 0x7F
        elif byte & 0xE0 == 0x20:
            self.takes_halves = not byte & 0x10
        elif byte == 0x01:
            self.memory, self.address = bytearray(b" " * 128), 0

    def read(self, count):
        return bytes([self.pins] * count)


KINDS = (SHT3x, SCD4x, BH1750, BMP280, BME280, ADS1115, INA219, MCP3008, MAX31855, PCA9685, HD44780)
PARTS = {part.__name__.lower(): part for part in KINDS}


def answer(chip, bus, is_read, is_last, data):
    if bus == b"s":
        if not chip:
            return b"\xff" * len(data)
        reply = chip.exchange(data)
        if is_last:
            chip.deselect()
        return reply
    if not chip:
        raise OSError(errno.EREMOTEIO, "no chip is there")
    if chip.world.get("is_stuck"):
        raise OSError(errno.ETIMEDOUT, "the bus is held low")
    if is_read:
        return chip.read(len(data))
    if data:
        chip.write(data)
    return b""


def serve(path):
    device, chips = os.open("/dev/lab-bus", os.O_RDWR), {}
    print("ready", flush=True)
    while True:
        request = os.read(device, 8200)
        bus, address, is_read, is_last, _ = struct.unpack_from("cBBBI", request)
        with open(path) as file:
            worlds = json.load(file)
        # A chip that is taken away loses its power, and so its registers.
        chips = {
            (place, world["part"]): chips.get((place, world["part"])) or PARTS[world["part"]]()
            for place, world in worlds.items()
        }
        place = f"{bus.decode()}{address}"
        chip = chips[place, worlds[place]["part"]] if place in worlds else None
        if chip:
            chip.world = worlds[place]
        try:
            reply = struct.pack("i", 0) + answer(chip, bus, is_read, is_last, request[8:])
        except OSError as error:
            reply = struct.pack("i", error.errno)
        os.write(device, reply)


if __name__ == "__main__":
    serve(sys.argv[1])
