// swift-format-ignore-file
// Generated from boards/ by scripts/compile-boards. Edit those files, and run "make boards".

package let compiledBoards: [String: String] = [
  "beaglebone-black": ##"""
format = 1
title = "BeagleBone Black"
compatible = ["ti,am335x-bone-black"]
systems = "no system: it is 32-bit, and Debian has no Swift for that"
overlays = "Overlays are listed in /boot/uEnv.txt."
sources = [
  "torvalds/linux: am335x-boneblack.dts, gpio-omap.c",
  "beagleboard/BeagleBoard-DeviceTrees: am335x-boneblack.dts, am33xx-l4.dtsi",
  "periph/host: beagle/bone/bone.go",
]
unverified = [
  "Nothing here has been measured on a board.",
  "uart5's device path is inferred from its alias.",
  "The buses' controllers are those of the SoC's device tree; the names of their overlays are not known.",
]

# By parent device: the labels follow the order of probing, which changed in Linux 5.15.
[chips]
bank0 = "44e07000.gpio"
bank1 = "4804c000.gpio"
bank2 = "481ac000.gpio"
bank3 = "481ae000.gpio"

[uarts.uart1]
controller = "48022000.serial"
device = "/dev/ttyS1"
tx = "P9:24"
rx = "P9:26"
setup = "load the overlay BB-UART1"

[uarts.uart2]
controller = "48024000.serial"
device = "/dev/ttyS2"
tx = "P9:21"
rx = "P9:22"
setup = "load the overlay BB-UART2"

[uarts.uart4]
controller = "481a8000.serial"
device = "/dev/ttyS4"
tx = "P9:13"
rx = "P9:11"
setup = "load the overlay BB-UART4"

[uarts.uart5]
controller = "481aa000.serial"
device = "/dev/ttyS5"
tx = "P8:37"
rx = "P8:38"
setup = "load the overlay BB-UART5"

[buses.i2c1]
kind = "i2c"
controller = "4802a000.i2c"
pins = { SDA = "P9:18", SCL = "P9:17" }
setup = "enable i2c1 on these pins in the device tree"

[buses.i2c2]
kind = "i2c"
controller = "4819c000.i2c"
pins = { SDA = "P9:20", SCL = "P9:19" }
setup = "enable i2c2 on these pins in the device tree"

[buses.spi0]
kind = "spi"
controller = "48030000.spi"
pins = { MOSI = "P9:18", MISO = "P9:21", SCLK = "P9:22" }
channels = [{ number = 0, pin = "P9:17" }]
setup = "enable spi0 on these pins in the device tree, with a spidev device"

[buses.spi1]
kind = "spi"
controller = "481a0000.spi"
pins = { MOSI = "P9:30", MISO = "P9:29", SCLK = "P9:31" }
channels = [{ number = 0, pin = "P9:28" }]
setup = "enable spi1 on these pins in the device tree, with a spidev device"

[buses.ehrpwm1]
kind = "pwm"
controller = "48302200.pwm"
channels = [{ number = 0, pin = "P9:14" }, { number = 1, pin = "P9:16" }]
setup = "enable ehrpwm1 on these pins in the device tree"

[buses.ehrpwm2]
kind = "pwm"
controller = "48304200.pwm"
channels = [{ number = 0, pin = "P8:19" }, { number = 1, pin = "P8:13" }]
setup = "enable ehrpwm2 on these pins in the device tree"

[headers.P8]
1 = { name = "DGND", kind = "ground" }
2 = { name = "DGND", kind = "ground" }
3 = { name = "GPIO1_6", chip = "bank1", line = 6, caution = "the eMMC uses it" }
4 = { name = "GPIO1_7", chip = "bank1", line = 7, caution = "the eMMC uses it" }
5 = { name = "GPIO1_2", chip = "bank1", line = 2, caution = "the eMMC uses it" }
6 = { name = "GPIO1_3", chip = "bank1", line = 3, caution = "the eMMC uses it" }
7 = { name = "GPIO2_2", chip = "bank2", line = 2 }
8 = { name = "GPIO2_3", chip = "bank2", line = 3 }
9 = { name = "GPIO2_5", chip = "bank2", line = 5 }
10 = { name = "GPIO2_4", chip = "bank2", line = 4 }
11 = { name = "GPIO1_13", chip = "bank1", line = 13 }
12 = { name = "GPIO1_12", chip = "bank1", line = 12 }
13 = { name = "GPIO0_23", chip = "bank0", line = 23, function = "ehrpwm2b" }
14 = { name = "GPIO0_26", chip = "bank0", line = 26 }
15 = { name = "GPIO1_15", chip = "bank1", line = 15 }
16 = { name = "GPIO1_14", chip = "bank1", line = 14 }
17 = { name = "GPIO0_27", chip = "bank0", line = 27 }
18 = { name = "GPIO2_1", chip = "bank2", line = 1 }
19 = { name = "GPIO0_22", chip = "bank0", line = 22, function = "ehrpwm2a" }
20 = { name = "GPIO1_31", chip = "bank1", line = 31, caution = "the eMMC uses it" }
21 = { name = "GPIO1_30", chip = "bank1", line = 30, caution = "the eMMC uses it" }
22 = { name = "GPIO1_5", chip = "bank1", line = 5, caution = "the eMMC uses it" }
23 = { name = "GPIO1_4", chip = "bank1", line = 4, caution = "the eMMC uses it" }
24 = { name = "GPIO1_1", chip = "bank1", line = 1, caution = "the eMMC uses it" }
25 = { name = "GPIO1_0", chip = "bank1", line = 0, caution = "the eMMC uses it" }
26 = { name = "GPIO1_29", chip = "bank1", line = 29 }
27 = { name = "GPIO2_22", chip = "bank2", line = 22, caution = "HDMI uses it" }
28 = { name = "GPIO2_24", chip = "bank2", line = 24, caution = "HDMI uses it" }
29 = { name = "GPIO2_23", chip = "bank2", line = 23, caution = "HDMI uses it" }
30 = { name = "GPIO2_25", chip = "bank2", line = 25, caution = "HDMI uses it" }
31 = { name = "GPIO0_10", chip = "bank0", line = 10, function = "uart5_cts", caution = "HDMI uses it" }
32 = { name = "GPIO0_11", chip = "bank0", line = 11, function = "uart5_rts", caution = "HDMI uses it" }
33 = { name = "GPIO0_9", chip = "bank0", line = 9, function = "uart4_rts", caution = "HDMI uses it" }
34 = { name = "GPIO2_17", chip = "bank2", line = 17, function = "uart3_rts", caution = "HDMI uses it" }
35 = { name = "GPIO0_8", chip = "bank0", line = 8, function = "uart4_cts", caution = "HDMI uses it" }
36 = { name = "GPIO2_16", chip = "bank2", line = 16, function = "uart3_cts", caution = "HDMI uses it" }
37 = { name = "GPIO2_14", chip = "bank2", line = 14, function = "uart5_tx", caution = "HDMI uses it" }
38 = { name = "GPIO2_15", chip = "bank2", line = 15, function = "uart5_rx", caution = "HDMI uses it" }
39 = { name = "GPIO2_12", chip = "bank2", line = 12, caution = "HDMI uses it" }
40 = { name = "GPIO2_13", chip = "bank2", line = 13, caution = "HDMI uses it" }
41 = { name = "GPIO2_10", chip = "bank2", line = 10, caution = "HDMI uses it" }
42 = { name = "GPIO2_11", chip = "bank2", line = 11, caution = "HDMI uses it" }
43 = { name = "GPIO2_8", chip = "bank2", line = 8, caution = "HDMI uses it" }
44 = { name = "GPIO2_9", chip = "bank2", line = 9, caution = "HDMI uses it" }
45 = { name = "GPIO2_6", chip = "bank2", line = 6, caution = "HDMI uses it" }
46 = { name = "GPIO2_7", chip = "bank2", line = 7, caution = "HDMI uses it" }

[headers.P9]
1 = { name = "DGND", kind = "ground" }
2 = { name = "DGND", kind = "ground" }
3 = { name = "VDD_3V3", kind = "power" }
4 = { name = "VDD_3V3", kind = "power" }
5 = { name = "VDD_5V", kind = "power" }
6 = { name = "VDD_5V", kind = "power" }
7 = { name = "SYS_5V", kind = "power" }
8 = { name = "SYS_5V", kind = "power" }
9 = { name = "PWR_BUT", kind = "other" }
10 = { name = "SYS_RESETn", kind = "other" }
11 = { name = "GPIO0_30", chip = "bank0", line = 30, function = "uart4_rx" }
12 = { name = "GPIO1_28", chip = "bank1", line = 28 }
13 = { name = "GPIO0_31", chip = "bank0", line = 31, function = "uart4_tx" }
14 = { name = "GPIO1_18", chip = "bank1", line = 18, function = "ehrpwm1a" }
15 = { name = "GPIO1_16", chip = "bank1", line = 16, caution = "a second line shares it, and must stay an input" }
16 = { name = "GPIO1_19", chip = "bank1", line = 19, function = "ehrpwm1b" }
17 = { name = "GPIO0_5", chip = "bank0", line = 5, function = "i2c1_scl" }
18 = { name = "GPIO0_4", chip = "bank0", line = 4, function = "i2c1_sda" }
19 = { name = "GPIO0_13", chip = "bank0", line = 13, function = "i2c2_scl" }
20 = { name = "GPIO0_12", chip = "bank0", line = 12, function = "i2c2_sda" }
21 = { name = "GPIO0_3", chip = "bank0", line = 3, function = "uart2_tx" }
22 = { name = "GPIO0_2", chip = "bank0", line = 2, function = "uart2_rx" }
23 = { name = "GPIO1_17", chip = "bank1", line = 17 }
24 = { name = "GPIO0_15", chip = "bank0", line = 15, function = "uart1_tx" }
25 = { name = "GPIO3_21", chip = "bank3", line = 21 }
26 = { name = "GPIO0_14", chip = "bank0", line = 14, function = "uart1_rx" }
27 = { name = "GPIO3_19", chip = "bank3", line = 19 }
28 = { name = "GPIO3_17", chip = "bank3", line = 17, function = "spi1_cs0" }
29 = { name = "GPIO3_15", chip = "bank3", line = 15, function = "spi1_d0" }
30 = { name = "GPIO3_16", chip = "bank3", line = 16, function = "spi1_d1" }
31 = { name = "GPIO3_14", chip = "bank3", line = 14, function = "spi1_sclk" }
32 = { name = "VDD_ADC", kind = "power" }
33 = { name = "AIN4", kind = "other" }
34 = { name = "GNDA_ADC", kind = "ground" }
35 = { name = "AIN6", kind = "other" }
36 = { name = "AIN5", kind = "other" }
37 = { name = "AIN2", kind = "other" }
38 = { name = "AIN3", kind = "other" }
39 = { name = "AIN0", kind = "other" }
40 = { name = "AIN1", kind = "other" }
41 = { name = "GPIO0_20", chip = "bank0", line = 20, caution = "a second line shares it, and must stay an input" }
42 = { name = "GPIO0_7", chip = "bank0", line = 7, caution = "a second line shares it, and must stay an input" }
43 = { name = "DGND", kind = "ground" }
44 = { name = "DGND", kind = "ground" }
45 = { name = "DGND", kind = "ground" }
46 = { name = "DGND", kind = "ground" }

"""##,
  "jetson-orin-nano": ##"""
format = 1
title = "NVIDIA Jetson Orin Nano Developer Kit"
compatible = [
  "nvidia,p3768-0000+p3767-0003",
  "nvidia,p3768-0000+p3767-0003-super",
  "nvidia,p3768-0000+p3767-0004",
  "nvidia,p3768-0000+p3767-0004-super",
  "nvidia,p3768-0000+p3767-0005",
  "nvidia,p3768-0000+p3767-0005-super",
  "nvidia,p3509-0000+p3767-0003",
  "nvidia,p3509-0000+p3767-0003-super",
  "nvidia,p3509-0000+p3767-0004",
  "nvidia,p3509-0000+p3767-0004-super",
  "nvidia,p3509-0000+p3767-0005",
  "nvidia,p3509-0000+p3767-0005-super",
]
ignores-bias = true
output-caution = "on JetPack 6 it does not move until an overlay sets its pin multiplexer to output"
systems = "a 64-bit Debian, but not JetPack 6, whose systemd is too old"
header-uart = "uart1"
overlays = "The header is set up with 'sudo /opt/nvidia/jetson-io/jetson-io.py'."
sources = [
  "NVIDIA/jetson-gpio: gpio_pin_data.py",
  "torvalds/linux: tegra234-p3768-0000+p3767.dtsi",
  "OE4T/t23x-public-dts: tegra234-p3767-0000-common-hdr40.dtsi",
]
unverified = [
  "Nothing here has been measured on a board.",
  "Power and ground pins rest on one source.",
  "The UART path is that of JetPack 6.",
  "Buses have the SoC's numbers, which are not the module's or Linux's.",
]

[chips]
soc = "tegra234-gpio"

[uarts.uart1]
controller = "serial@3100000"
device = "/dev/ttyTHS1"
tx = "hdr40:8"
rx = "hdr40:10"
setup = "it is on by default"

[buses.i2c2]
kind = "i2c"
controller = "i2c@c240000"
pins = { SDA = "hdr40:27", SCL = "hdr40:28" }
setup = "enable i2c2 on these pins in the device tree"

[buses.i2c8]
kind = "i2c"
controller = "i2c@c250000"
pins = { SDA = "hdr40:3", SCL = "hdr40:5" }
setup = "enable i2c8 on these pins in the device tree"

[buses.spi1]
kind = "spi"
controller = "spi@3210000"
pins = { MOSI = "hdr40:19", MISO = "hdr40:21", SCLK = "hdr40:23" }
channels = [{ number = 0, pin = "hdr40:24" }, { number = 1, pin = "hdr40:26" }]
setup = "turn it on with jetson-io"

[buses.spi3]
kind = "spi"
controller = "spi@3230000"
pins = { MOSI = "hdr40:37", MISO = "hdr40:22", SCLK = "hdr40:13" }
channels = [{ number = 0, pin = "hdr40:18" }, { number = 1, pin = "hdr40:16" }]
setup = "turn it on with jetson-io"

[buses.pwm1]
kind = "pwm"
controller = "3280000.pwm"
channels = [{ number = 0, pin = "hdr40:15" }]
setup = "turn it on with jetson-io"

[buses.pwm5]
kind = "pwm"
controller = "32c0000.pwm"
channels = [{ number = 0, pin = "hdr40:33" }]
setup = "turn it on with jetson-io"

[buses.pwm7]
kind = "pwm"
controller = "32e0000.pwm"
channels = [{ number = 0, pin = "hdr40:32" }]
setup = "turn it on with jetson-io"

[headers.hdr40]
1 = { name = "3V3", kind = "power" }
2 = { name = "5V", kind = "power" }
3 = { kind = "other", function = "i2c8_sda" }
4 = { name = "5V", kind = "power" }
5 = { kind = "other", function = "i2c8_scl" }
6 = { name = "GND", kind = "ground" }
7 = { name = ["GPIO09", "PAC.06"], chip = "soc", line = 144 }
8 = { kind = "other", function = "uart1_tx" }
9 = { name = "GND", kind = "ground" }
10 = { kind = "other", function = "uart1_rx" }
11 = { name = ["UART1_RTS", "PR.04"], chip = "soc", line = 112, function = "uart1_rts" }
12 = { name = ["I2S0_SCLK", "PH.07"], chip = "soc", line = 50 }
13 = { name = ["SPI1_SCK", "PY.00"], chip = "soc", line = 122, function = "spi3_sclk" }
14 = { name = "GND", kind = "ground" }
15 = { name = ["GPIO12", "PN.01"], chip = "soc", line = 85, function = "pwm" }
16 = { name = ["SPI1_CS1", "PY.04"], chip = "soc", line = 126, function = "spi3_cs1" }
17 = { name = "3V3", kind = "power" }
18 = { name = ["SPI1_CS0", "PY.03"], chip = "soc", line = 125, function = "spi3_cs0" }
19 = { name = ["SPI0_MOSI", "PZ.05"], chip = "soc", line = 135, function = "spi1_mosi" }
20 = { name = "GND", kind = "ground" }
21 = { name = ["SPI0_MISO", "PZ.04"], chip = "soc", line = 134, function = "spi1_miso" }
22 = { name = ["SPI1_MISO", "PY.01"], chip = "soc", line = 123, function = "spi3_miso" }
23 = { name = ["SPI0_SCK", "PZ.03"], chip = "soc", line = 133, function = "spi1_sclk" }
24 = { name = ["SPI0_CS0", "PZ.06"], chip = "soc", line = 136, function = "spi1_cs0" }
25 = { name = "GND", kind = "ground" }
26 = { name = ["SPI0_CS1", "PZ.07"], chip = "soc", line = 137, function = "spi1_cs1" }
27 = { kind = "other", function = "i2c2_sda" }
28 = { kind = "other", function = "i2c2_scl" }
29 = { name = ["GPIO01", "PQ.05"], chip = "soc", line = 105 }
30 = { name = "GND", kind = "ground" }
31 = { name = ["GPIO11", "PQ.06"], chip = "soc", line = 106 }
32 = { name = ["GPIO07", "PG.06"], chip = "soc", line = 41, function = "pwm" }
33 = { name = ["GPIO13", "PH.00"], chip = "soc", line = 43, function = "pwm" }
34 = { name = "GND", kind = "ground" }
35 = { name = ["I2S0_FS", "PI.02"], chip = "soc", line = 53 }
36 = { name = ["UART1_CTS", "PR.05"], chip = "soc", line = 113, function = "uart1_cts" }
37 = { name = ["SPI1_MOSI", "PY.02"], chip = "soc", line = 124, function = "spi3_mosi" }
38 = { name = ["I2S0_SDIN", "PI.01"], chip = "soc", line = 52 }
39 = { name = "GND", kind = "ground" }
40 = { name = ["I2S0_SDOUT", "PI.00"], chip = "soc", line = 51 }

"""##,
  "orange-pi-5": ##"""
format = 1
title = "Orange Pi 5"
compatible = ["xunlong,orangepi-5", "rockchip,rk3588s-orangepi-5"]
ignores-bias = true
systems = "a 64-bit Debian, such as Armbian"
header-uart = "uart0"
overlays = "Overlays are listed in /boot/armbianEnv.txt on Armbian, and in /boot/orangepiEnv.txt on Orange Pi's systems."
sources = [
  "torvalds/linux and armbian/linux-rockchip: rk3588s-orangepi-5.dts",
  "orangepi-xunlong/wiringOP: wiringPi/wiringPi.c",
  "adafruit/Adafruit_Blinka: orangepi5.py",
]
unverified = [
  "Nothing here has been measured on a board.",
  "The chip labels were seen on other RK3588 boards, not on this one.",
  "The UART paths rest on one report, and wiringOP has pins 8 and 10 the other way round.",
  "The buses' controllers are those of the SoC's device tree; the names of their overlays are not known.",
]

[chips]
gpio0 = "gpio0"
gpio1 = "gpio1"
gpio2 = "gpio2"
gpio4 = "gpio4"

[uarts.uart0]
controller = "serial@fd890000"
device = "/dev/ttyS0"
tx = "26pin:8"
rx = "26pin:10"
setup = "load the overlay uart0-m2"

[uarts.uart1]
controller = "serial@feb40000"
device = "/dev/ttyS1"
tx = "26pin:5"
rx = "26pin:3"
setup = "load the overlay uart1-m1"

[uarts.uart3]
controller = "serial@feb60000"
device = "/dev/ttyS3"
tx = "26pin:19"
rx = "26pin:21"
setup = "load the overlay uart3-m0"

[uarts.uart4]
controller = "serial@feb70000"
device = "/dev/ttyS4"
tx = "26pin:18"
rx = "26pin:16"
setup = "load the overlay uart4-m0"

[buses.i2c1]
kind = "i2c"
controller = "i2c@fea90000"
pins = { SDA = "26pin:16", SCL = "26pin:18" }
setup = "enable i2c1 on these pins in the device tree"

[buses.i2c5]
kind = "i2c"
controller = "i2c@fead0000"
pins = { SDA = "26pin:3", SCL = "26pin:5" }
setup = "enable i2c5 on these pins in the device tree"

[buses.spi4]
kind = "spi"
controller = "spi@fecb0000"
pins = { MOSI = "26pin:19", MISO = "26pin:21", SCLK = "26pin:23" }
channels = [{ number = 1, pin = "26pin:24" }]
setup = "enable spi4 on these pins in the device tree, with a spidev device"

[buses.pwm1]
kind = "pwm"
controller = "pwm@fd8b0010"
channels = [{ number = 0, pin = "26pin:26" }]
setup = "enable pwm1 on this pin in the device tree"

[buses.pwm3]
kind = "pwm"
controller = "pwm@fd8b0030"
channels = [{ number = 0, pin = "26pin:15" }]
setup = "enable pwm3 on this pin in the device tree"

[buses.pwm14]
kind = "pwm"
controller = "pwm@febf0020"
channels = [{ number = 0, pin = "26pin:11" }]
setup = "enable pwm14 on this pin in the device tree"

[buses.pwm15]
kind = "pwm"
controller = "pwm@febf0030"
channels = [{ number = 0, pin = "26pin:7" }]
setup = "enable pwm15 on this pin in the device tree"

[headers.26pin]
1 = { name = "3V3", kind = "power" }
2 = { name = "5V", kind = "power" }
3 = { name = "GPIO1_B7", chip = "gpio1", line = 15, function = "i2c5_sda" }
4 = { name = "5V", kind = "power" }
5 = { name = "GPIO1_B6", chip = "gpio1", line = 14, function = "i2c5_scl" }
6 = { name = "GND", kind = "ground" }
7 = { name = "GPIO1_C6", chip = "gpio1", line = 22, function = "pwm15" }
8 = { name = "GPIO4_A3", chip = "gpio4", line = 3, function = "uart0_tx" }
9 = { name = "GND", kind = "ground" }
10 = { name = "GPIO4_A4", chip = "gpio4", line = 4, function = "uart0_rx" }
11 = { name = "GPIO4_B2", chip = "gpio4", line = 10, function = "pwm14" }
12 = { name = "GPIO0_D5", chip = "gpio0", line = 29 }
13 = { name = "GPIO4_B3", chip = "gpio4", line = 11 }
14 = { name = "GND", kind = "ground" }
15 = { name = "GPIO0_D4", chip = "gpio0", line = 28, function = "pwm3" }
16 = { name = "GPIO1_D3", chip = "gpio1", line = 27, function = "i2c1_sda" }
17 = { name = "3V3", kind = "power" }
18 = { name = "GPIO1_D2", chip = "gpio1", line = 26, function = "i2c1_scl" }
19 = { name = "GPIO1_C1", chip = "gpio1", line = 17, function = "spi4_mosi" }
20 = { name = "GND", kind = "ground" }
21 = { name = "GPIO1_C0", chip = "gpio1", line = 16, function = "spi4_miso" }
22 = { name = "GPIO2_D4", chip = "gpio2", line = 28 }
23 = { name = "GPIO1_C2", chip = "gpio1", line = 18, function = "spi4_sclk" }
24 = { name = "GPIO1_C4", chip = "gpio1", line = 20, function = "spi4_cs1" }
25 = { name = "GND", kind = "ground" }
26 = { name = "GPIO1_A3", chip = "gpio1", line = 3, function = "pwm1" }

"""##,
  "orange-pi-zero-3": ##"""
format = 1
title = "Orange Pi Zero 3"
compatible = ["xunlong,orangepi-zero3"]
systems = "a 64-bit Debian, such as Armbian"
header-uart = "uart5"
overlays = "Overlays are listed in /boot/armbianEnv.txt on Armbian, and in /boot/orangepiEnv.txt on Orange Pi's systems."
sources = [
  "torvalds/linux: sun50i-h618-orangepi-zero3.dts",
  "orangepi-xunlong/wiringOP: wiringPi/wiringPi.c",
  "rm-hull/OPi.GPIO: orangepi/zero2.py",
]
unverified = [
  "Nothing here has been measured on a board.",
  "The vendor kernel's compatible string is not known.",
  "The header is the Zero 2's.",
  "The 13-pin header is not described.",
  "The buses' controllers are those of the SoC's device tree; the names of their overlays are not known.",
]

[chips]
soc = "300b000.pinctrl"

[uarts.uart5]
controller = "serial@5001400"
device = "/dev/ttyS1"
tx = "26pin:8"
rx = "26pin:10"
setup = "enable uart5 in the device tree"

[buses.i2c3]
kind = "i2c"
controller = "i2c@5002c00"
pins = { SDA = "26pin:3", SCL = "26pin:5" }
setup = "enable i2c3 on these pins in the device tree"

[buses.spi1]
kind = "spi"
controller = "spi@5011000"
pins = { MOSI = "26pin:19", MISO = "26pin:21", SCLK = "26pin:23" }
channels = [{ number = 1, pin = "26pin:24" }]
setup = "enable spi1 on these pins in the device tree, with a spidev device"

[headers.26pin]
1 = { name = "3V3", kind = "power" }
2 = { name = "5V", kind = "power" }
3 = { name = "PH5", chip = "soc", line = 229, function = "i2c3_sda" }
4 = { name = "5V", kind = "power" }
5 = { name = "PH4", chip = "soc", line = 228, function = "i2c3_scl" }
6 = { name = "GND", kind = "ground" }
7 = { name = "PC9", chip = "soc", line = 73, caution = "mainline kernels use it as the power controller's interrupt" }
8 = { name = "PH2", chip = "soc", line = 226, function = "uart5_tx" }
9 = { name = "GND", kind = "ground" }
10 = { name = "PH3", chip = "soc", line = 227, function = "uart5_rx" }
11 = { name = "PC6", chip = "soc", line = 70 }
12 = { name = "PC11", chip = "soc", line = 75 }
13 = { name = "PC5", chip = "soc", line = 69 }
14 = { name = "GND", kind = "ground" }
15 = { name = "PC8", chip = "soc", line = 72 }
16 = { name = "PC15", chip = "soc", line = 79 }
17 = { name = "3V3", kind = "power" }
18 = { name = "PC14", chip = "soc", line = 78 }
19 = { name = "PH7", chip = "soc", line = 231, function = "spi1_mosi" }
20 = { name = "GND", kind = "ground" }
21 = { name = "PH8", chip = "soc", line = 232, function = "spi1_miso" }
22 = { name = "PC7", chip = "soc", line = 71 }
23 = { name = "PH6", chip = "soc", line = 230, function = "spi1_sclk" }
24 = { name = "PH9", chip = "soc", line = 233, function = "spi1_cs1" }
25 = { name = "GND", kind = "ground" }
26 = { name = "PC10", chip = "soc", line = 74 }

"""##,
  "radxa-rock-5b": ##"""
format = 1
title = "Radxa ROCK 5B"
compatible = ["radxa,rock-5b"]
ignores-bias = true
systems = "a 64-bit Debian, such as Armbian"
header-uart = "uart2"
overlays = "Overlays are chosen with 'sudo rsetup' on Radxa OS, and in /boot/armbianEnv.txt on Armbian."
sources = [
  "radxa-docs/docs: rock5b/hardware-design/hardware-interface.md",
  "torvalds/linux: rk3588-rock-5b.dts",
  "radxa-pkg/radxa-overlays: rk3588-uart*.dts",
]
unverified = [
  "Nothing here has been measured on a board.",
  "The chip labels were seen on other RK3588 boards, not on this one.",
  "Sources disagree on whether pin 37 is connected, so it is left out.",
  "The buses' controllers are those of the SoC's device tree; the names of their overlays are not known.",
]

[chips]
gpio0 = "gpio0"
gpio1 = "gpio1"
gpio3 = "gpio3"
gpio4 = "gpio4"

[uarts.uart2]
controller = "serial@feb50000"
device = "/dev/ttyS2"
tx = "40pin:8"
rx = "40pin:10"
setup = "load the overlay rk3588-uart2-m0"

[uarts.uart3]
controller = "serial@feb60000"
device = "/dev/ttyS3"
tx = "40pin:12"
rx = "40pin:35"
setup = "load the overlay rk3588-uart3-m1"

[uarts.uart4]
controller = "serial@feb70000"
device = "/dev/ttyS4"
tx = "40pin:23"
rx = "40pin:19"
setup = "load the overlay rk3588-uart4-m2"

[uarts.uart7]
controller = "serial@feba0000"
device = "/dev/ttyS7"
tx = "40pin:15"
rx = "40pin:11"
setup = "load the overlay rk3588-uart7-m1"

[buses.i2c7]
kind = "i2c"
controller = "i2c@fec90000"
pins = { SDA = "40pin:3", SCL = "40pin:5" }
setup = "enable i2c7 on these pins in the device tree; the audio codec uses it on other pads"

[buses.spi0]
kind = "spi"
controller = "spi@feb00000"
pins = { MOSI = "40pin:19", MISO = "40pin:21", SCLK = "40pin:23" }
channels = [{ number = 0, pin = "40pin:24" }, { number = 1, pin = "40pin:26" }]
setup = "enable spi0 on these pins in the device tree, with a spidev device"

[buses.pwm2]
kind = "pwm"
controller = "pwm@fd8b0020"
channels = [{ number = 0, pin = "40pin:36" }]
setup = "enable pwm2 on this pin in the device tree"

[buses.pwm3]
kind = "pwm"
controller = "pwm@fd8b0030"
channels = [{ number = 0, pin = "40pin:38" }]
setup = "enable pwm3 on this pin in the device tree"

[buses.pwm5]
kind = "pwm"
controller = "pwm@febd0010"
channels = [{ number = 0, pin = "40pin:18" }]
setup = "enable pwm5 on this pin in the device tree"

[buses.pwm8]
kind = "pwm"
controller = "pwm@febe0000"
channels = [{ number = 0, pin = "40pin:33" }]
setup = "enable pwm8 on this pin in the device tree"

[buses.pwm13]
kind = "pwm"
controller = "pwm@febf0010"
channels = [{ number = 0, pin = "40pin:31" }]
setup = "enable pwm13 on this pin in the device tree"

[buses.pwm14]
kind = "pwm"
controller = "pwm@febf0020"
channels = [{ number = 0, pin = "40pin:32" }]
setup = "enable pwm14 on this pin in the device tree"

[buses.pwm15]
kind = "pwm"
controller = "pwm@febf0030"
channels = [{ number = 0, pin = "40pin:7" }, { number = 0, pin = "40pin:29" }]
setup = "enable pwm15 on this pin in the device tree"

[headers.40pin]
1 = { name = "3V3", kind = "power" }
2 = { name = "5V", kind = "power" }
3 = { name = "GPIO4_B3", chip = "gpio4", line = 11, function = "i2c7_sda" }
4 = { name = "5V", kind = "power" }
5 = { name = "GPIO4_B2", chip = "gpio4", line = 10, function = "i2c7_scl" }
6 = { name = "GND", kind = "ground" }
7 = { name = "GPIO3_C3", chip = "gpio3", line = 19, function = "pwm15" }
8 = { name = "GPIO0_B5", chip = "gpio0", line = 13, function = "uart2_tx", caution = "the console uses it" }
9 = { name = "GND", kind = "ground" }
10 = { name = "GPIO0_B6", chip = "gpio0", line = 14, function = "uart2_rx", caution = "the console uses it" }
11 = { name = "GPIO3_C1", chip = "gpio3", line = 17, function = "uart7_rx" }
12 = { name = "GPIO3_B5", chip = "gpio3", line = 13, function = "uart3_tx" }
13 = { name = "GPIO3_B7", chip = "gpio3", line = 15, function = "spi1_mosi" }
14 = { name = "GND", kind = "ground" }
15 = { name = "GPIO3_C0", chip = "gpio3", line = 16, function = "uart7_tx" }
16 = { name = "GPIO3_A4", chip = "gpio3", line = 4 }
17 = { name = "3V3", kind = "power" }
18 = { name = "GPIO4_C4", chip = "gpio4", line = 20, function = "pwm5" }
19 = { name = "GPIO1_B2", chip = "gpio1", line = 10, function = "spi0_mosi" }
20 = { name = "GND", kind = "ground" }
21 = { name = "GPIO1_B1", chip = "gpio1", line = 9, function = "spi0_miso" }
22 = { name = "SARADC_IN4", kind = "other" }
23 = { name = "GPIO1_B3", chip = "gpio1", line = 11, function = "spi0_sclk" }
24 = { name = "GPIO1_B4", chip = "gpio1", line = 12, function = "spi0_cs0" }
25 = { name = "GND", kind = "ground" }
26 = { name = "GPIO1_B5", chip = "gpio1", line = 13, function = "spi0_cs1" }
27 = { name = "GPIO4_C6", chip = "gpio4", line = 22, function = "i2c0_sda" }
28 = { name = "GPIO4_C5", chip = "gpio4", line = 21, function = "i2c0_scl" }
29 = { name = "GPIO1_D7", chip = "gpio1", line = 31, function = "pwm15" }
30 = { name = "GND", kind = "ground" }
31 = { name = "GPIO1_B7", chip = "gpio1", line = 15, function = "pwm13" }
32 = { name = "GPIO3_C2", chip = "gpio3", line = 18, function = "pwm14" }
33 = { name = "GPIO3_A7", chip = "gpio3", line = 7, function = "pwm8" }
34 = { name = "GND", kind = "ground" }
35 = { name = "GPIO3_B6", chip = "gpio3", line = 14, function = "uart3_rx" }
36 = { name = "GPIO3_B1", chip = "gpio3", line = 9, function = "pwm2" }
37 = { kind = "other" }
38 = { name = "GPIO3_B2", chip = "gpio3", line = 10, function = "pwm3" }
39 = { name = "GND", kind = "ground" }
40 = { name = "GPIO3_B3", chip = "gpio3", line = 11 }

"""##,
  "raspberry-pi-3a-plus": ##"""
format = 1
title = "Raspberry Pi 3 Model A+"
compatible = ["raspberrypi,3-model-a-plus"]
include = "raspberry-pi-3b-plus"
config-filters = ["pi3", "pi3+"]
sources = ["torvalds/linux: bcm2837-rpi-3-a-plus.dts"]

"""##,
  "raspberry-pi-3b-plus": ##"""
format = 1
title = "Raspberry Pi 3 Model B+"
compatible = ["raspberrypi,3-model-b-plus"]
include = "headers/raspberry-pi"
config-filters = ["pi3", "pi3+"]
header-uart = ["uart1", "uart0"]
sources = [
  "raspberrypi/linux: bcm2710-rpi-3-b-plus.dts, disable-bt-overlay.dts",
  "raspberrypi/documentation: configuration/uart.adoc",
]
unverified = [
  "The UART paths are those of Raspberry Pi OS only.",
]

[chips]
soc = "pinctrl-bcm2835"

[controllers]
i2c1 = "i2c@7e804000"
spi0 = "spi@7e204000"
spi1 = "spi@7e215080"
pwm0 = "pwm@7e20c000"

[uarts.uart0]
controller = "serial@7e201000"
device = "/dev/ttyAMA0"
tx = "J8:8"
rx = "J8:10"
config = ["enable_uart=1", "dtoverlay=disable-bt"]
setup = "it serves Bluetooth unless config.txt has dtoverlay=disable-bt"

[uarts.uart1]
controller = "serial@7e215040"
device = "/dev/ttyS0"
tx = "J8:8"
rx = "J8:10"
has-parity = false
config = "enable_uart=1"
setup = "put enable_uart=1 in config.txt; it has no parity"

"""##,
  "raspberry-pi-3b": ##"""
format = 1
title = "Raspberry Pi 3 Model B"
compatible = ["raspberrypi,3-model-b"]
include = "headers/raspberry-pi"
config-filters = ["pi3"]
header-uart = ["uart1", "uart0"]
has-run = "emulated: pins, the header's UART, I2C"
sources = [
  "raspberrypi/linux: bcm2710-rpi-3-b.dts, disable-bt-overlay.dts",
  "raspberrypi/documentation: configuration/uart.adoc",
]

[chips]
soc = "pinctrl-bcm2835"

[controllers]
i2c1 = "i2c@7e804000"
spi0 = "spi@7e204000"
spi1 = "spi@7e215080"
pwm0 = "pwm@7e20c000"

[uarts.uart0]
controller = "serial@7e201000"
device = "/dev/ttyAMA0"
tx = "J8:8"
rx = "J8:10"
config = ["enable_uart=1", "dtoverlay=disable-bt"]
setup = "it serves Bluetooth unless config.txt has dtoverlay=disable-bt"

[uarts.uart1]
controller = "serial@7e215040"
device = "/dev/ttyS0"
tx = "J8:8"
rx = "J8:10"
has-parity = false
config = "enable_uart=1"
setup = "put enable_uart=1 in config.txt; it has no parity"

"""##,
  "raspberry-pi-400": ##"""
format = 1
title = "Raspberry Pi 400"
compatible = ["raspberrypi,400"]
include = "raspberry-pi-4b"
config-filters = ["pi4", "pi400"]
sources = ["torvalds/linux: bcm2711-rpi-400.dts"]

"""##,
  "raspberry-pi-4b": ##"""
format = 1
title = "Raspberry Pi 4 Model B"
compatible = ["raspberrypi,4-model-b"]
include = "headers/raspberry-pi"
config-filters = ["pi4"]
header-uart = ["uart1", "uart0"]
has-run = "emulated: pins, the header's UART"
sources = [
  "torvalds/linux: bcm2711.dtsi",
  "raspberrypi/linux: bcm2711-rpi-4-b.dts, disable-bt-overlay.dts",
  "raspberrypi/documentation: configuration/uart.adoc",
]
unverified = [
  "The usual paths of uart2 to uart5 are those of Raspberry Pi's kernels from 6.1.",
]

[chips]
soc = "pinctrl-bcm2711"

[controllers]
i2c1 = "i2c@7e804000"
spi0 = "spi@7e204000"
spi1 = "spi@7e215080"
pwm0 = "pwm@7e20c000"

[uarts.uart0]
controller = "serial@7e201000"
device = "/dev/ttyAMA0"
tx = "J8:8"
rx = "J8:10"
config = ["enable_uart=1", "dtoverlay=disable-bt"]
setup = "it serves Bluetooth unless config.txt has dtoverlay=disable-bt"

[uarts.uart1]
controller = "serial@7e215040"
device = "/dev/ttyS0"
tx = "J8:8"
rx = "J8:10"
has-parity = false
config = "enable_uart=1"
setup = "put enable_uart=1 in config.txt; it has no parity"

[uarts.uart2]
controller = "serial@7e201400"
device = "/dev/ttyAMA2"
tx = "J8:27"
rx = "J8:28"
config = "dtoverlay=uart2"

[uarts.uart3]
controller = "serial@7e201600"
device = "/dev/ttyAMA3"
tx = "J8:7"
rx = "J8:29"
config = "dtoverlay=uart3"

[uarts.uart4]
controller = "serial@7e201800"
device = "/dev/ttyAMA4"
tx = "J8:24"
rx = "J8:21"
config = "dtoverlay=uart4"

[uarts.uart5]
controller = "serial@7e201a00"
device = "/dev/ttyAMA5"
tx = "J8:32"
rx = "J8:33"
config = "dtoverlay=uart5"

"""##,
  "raspberry-pi-5": ##"""
format = 1
title = "Raspberry Pi 5"
compatible = ["raspberrypi,5-model-b"]
include = "headers/raspberry-pi"
config-filters = ["pi5"]
header-uart = "uart0"
sources = [
  "raspberrypi/linux: bcm2712-rpi-5-b.dts, bcm2712-rpi.dtsi, rp1.dtsi",
  "raspberrypi/utils: pinctrl/gpiochip_rp1.c",
  "raspberrypi/documentation: configuration/uart.adoc",
]
unverified = [
  "The paths of uart1 to uart4 come from a Compute Module 5.",
  "The order of the PWM channels rests on users' reports.",
]

[chips]
soc = "pinctrl-rp1"

[controllers]
i2c1 = "i2c@74000"
spi0 = "spi@50000"
spi1 = "spi@54000"
pwm0 = "pwm@98000"

[functions]
"J8:8" = "uart0_tx"
"J8:10" = "uart0_rx"
"J8:12" = "pwm0_2"
"J8:35" = "pwm0_3"

[devices]
"/dev/serial0" = "it is the debug connector, not pins 8 and 10"

[uarts.uart0]
controller = "serial@30000"
device = "/dev/ttyAMA0"
tx = "J8:8"
rx = "J8:10"
config = "dtparam=uart0=on"

[uarts.uart1]
controller = "serial@34000"
device = "/dev/ttyAMA1"
tx = "J8:27"
rx = "J8:28"
config = "dtoverlay=uart1-pi5"

[uarts.uart2]
controller = "serial@38000"
device = "/dev/ttyAMA2"
tx = "J8:7"
rx = "J8:29"
config = "dtoverlay=uart2-pi5"

[uarts.uart3]
controller = "serial@3c000"
device = "/dev/ttyAMA3"
tx = "J8:24"
rx = "J8:21"
config = "dtoverlay=uart3-pi5"

[uarts.uart4]
controller = "serial@40000"
device = "/dev/ttyAMA4"
tx = "J8:32"
rx = "J8:33"
config = "dtoverlay=uart4-pi5"

[buses.pwm0]
kind = "pwm"
controller = "pwm0"
channels = [
  { number = 0, pin = "J8:32", config = "dtoverlay=pwm,pin=12,func=4", setup = "put dtoverlay=pwm,pin=12,func=4 in config.txt, or use pwm-2chan for two pins" },
  { number = 1, pin = "J8:33", config = "dtoverlay=pwm,pin=13,func=4", setup = "put dtoverlay=pwm,pin=13,func=4 in config.txt, or use pwm-2chan for two pins" },
  { number = 2, pin = "J8:12", config = "dtoverlay=pwm,pin=18,func=2", setup = "put dtoverlay=pwm,pin=18,func=2 in config.txt, or use pwm-2chan for two pins" },
  { number = 3, pin = "J8:35", config = "dtoverlay=pwm,pin=19,func=2", setup = "put dtoverlay=pwm,pin=19,func=2 in config.txt, or use pwm-2chan for two pins" },
]

"""##,
  "raspberry-pi-500": ##"""
format = 1
title = "Raspberry Pi 500"
compatible = ["raspberrypi,500"]
include = "raspberry-pi-5"
config-filters = ["pi5", "pi500"]
sources = ["raspberrypi/linux: bcm2712-rpi-500.dts"]

"""##,
  "raspberry-pi-cm4": ##"""
format = 1
title = "Raspberry Pi Compute Module 4"
compatible = ["raspberrypi,4-compute-module"]
include = "raspberry-pi-4b"
config-filters = ["pi4", "cm4"]
sources = ["torvalds/linux: bcm2711-rpi-cm4-io.dts"]
unverified = ["J8 is the header of Raspberry Pi's IO Board. On another carrier, go by the GPIO names and not by positions."]

"""##,
  "raspberry-pi-cm5": ##"""
format = 1
title = "Raspberry Pi Compute Module 5"
compatible = ["raspberrypi,5-compute-module"]
include = "raspberry-pi-5"
config-filters = ["pi5", "cm5"]
sources = ["raspberrypi/linux: bcm2712-rpi-cm5.dtsi"]
unverified = ["J8 is the header of Raspberry Pi's IO Board. On another carrier, go by the GPIO names and not by positions."]

"""##,
  "raspberry-pi-zero-2-w": ##"""
format = 1
title = "Raspberry Pi Zero 2 W"
compatible = ["raspberrypi,model-zero-2-w"]
include = "headers/raspberry-pi"
config-filters = ["pi02", "pi0w", "pi0"]
header-uart = ["uart1", "uart0"]
sources = [
  "raspberrypi/linux: bcm2710-rpi-zero-2-w.dts, disable-bt-overlay.dts",
  "raspberrypi/documentation: configuration/uart.adoc",
]
unverified = [
  "The chip label is inferred from the 3B+, which has the same SoC.",
]

[chips]
soc = "pinctrl-bcm2835"

[controllers]
i2c1 = "i2c@7e804000"
spi0 = "spi@7e204000"
spi1 = "spi@7e215080"
pwm0 = "pwm@7e20c000"

[uarts.uart0]
controller = "serial@7e201000"
device = "/dev/ttyAMA0"
tx = "J8:8"
rx = "J8:10"
config = ["enable_uart=1", "dtoverlay=disable-bt"]
setup = "it serves Bluetooth unless config.txt has dtoverlay=disable-bt"

[uarts.uart1]
controller = "serial@7e215040"
device = "/dev/ttyS0"
tx = "J8:8"
rx = "J8:10"
has-parity = false
config = "enable_uart=1"
setup = "put enable_uart=1 in config.txt; it has no parity"

"""##,
  "headers/raspberry-pi": ##"""
# The 40-pin header of every Raspberry Pi. A board that includes it says which chip "soc" is, and what
# each controller is called in its device tree.
format = 1
sources = [
  "gpiozero/gpiozero: gpiozero/pins/data.py",
  "periph/host: rpi/rpi.go",
  "raspberrypi/linux: overlays/README, pwm-2chan-overlay.dts, w1-gpio-overlay.dts",
  "raspberrypi/documentation: config_txt/gpio.adoc, config_txt/conditional.adoc",
  "WiringPi: the table that 'gpio readall' prints",
]
unverified = [
  "Nothing here has been measured on a board.",
]
systems = "64-bit Raspberry Pi OS or Debian"

# The pins that WiringPi calls "GPIO. N". Its N is not the chip's.
[wiringpi]
0 = "J8:11"
1 = "J8:12"
2 = "J8:13"
3 = "J8:15"
4 = "J8:16"
5 = "J8:18"
6 = "J8:22"
7 = "J8:7"
21 = "J8:29"
22 = "J8:31"
23 = "J8:33"
24 = "J8:35"
25 = "J8:37"
26 = "J8:32"
27 = "J8:36"
28 = "J8:38"
29 = "J8:40"

[buses.i2c1]
kind = "i2c"
controller = "i2c1"
device = "/dev/i2c-1"
pins = { SDA = "J8:3", SCL = "J8:5" }
config = "dtparam=i2c_arm=on"

[buses.spi0]
kind = "spi"
controller = "spi0"
device = "/dev/spidev0"
pins = { MOSI = "J8:19", MISO = "J8:21", SCLK = "J8:23" }
channels = [{ number = 0, pin = "J8:24" }, { number = 1, pin = "J8:26" }]
config = "dtparam=spi=on"

[buses.spi1]
kind = "spi"
controller = "spi1"
device = "/dev/spidev1"
pins = { MOSI = "J8:38", MISO = "J8:35", SCLK = "J8:40" }
channels = [
  { number = 0, pin = "J8:12", config = "dtoverlay=spi1-1cs" },
  { number = 1, pin = "J8:11", config = "dtoverlay=spi1-2cs" },
  { number = 2, pin = "J8:36", config = "dtoverlay=spi1-3cs" },
]

[buses.pwm0]
kind = "pwm"
controller = "pwm0"
channels = [
  { number = 0, pin = "J8:32", config = "dtoverlay=pwm,pin=12,func=4", setup = "put dtoverlay=pwm,pin=12,func=4 in config.txt, or use pwm-2chan for two pins" },
  { number = 1, pin = "J8:33", config = "dtoverlay=pwm,pin=13,func=4", setup = "put dtoverlay=pwm,pin=13,func=4 in config.txt, or use pwm-2chan for two pins" },
  { number = 0, pin = "J8:12", config = "dtoverlay=pwm,pin=18,func=2", setup = "put dtoverlay=pwm,pin=18,func=2 in config.txt, or use pwm-2chan for two pins" },
  { number = 1, pin = "J8:35", config = "dtoverlay=pwm,pin=19,func=2", setup = "put dtoverlay=pwm,pin=19,func=2 in config.txt, or use pwm-2chan for two pins" },
]

[buses.w1]
kind = "one-wire"
pins = { DQ = "J8:7" }
config = "dtoverlay=w1-gpio"

[headers.J8]
1 = { name = "3V3", kind = "power" }
2 = { name = "5V", kind = "power" }
3 = { name = ["GPIO2", "BCM2"], chip = "soc", line = 2, function = "i2c1_sda", fixed-bias = "pull-up" }
4 = { name = "5V", kind = "power" }
5 = { name = ["GPIO3", "BCM3"], chip = "soc", line = 3, function = "i2c1_scl", fixed-bias = "pull-up" }
6 = { name = "GND", kind = "ground" }
7 = { name = ["GPIO4", "BCM4"], chip = "soc", line = 4 }
8 = { name = ["GPIO14", "BCM14"], chip = "soc", line = 14, function = "uart1_tx" }
9 = { name = "GND", kind = "ground" }
10 = { name = ["GPIO15", "BCM15"], chip = "soc", line = 15, function = "uart1_rx" }
11 = { name = ["GPIO17", "BCM17"], chip = "soc", line = 17 }
12 = { name = ["GPIO18", "BCM18"], chip = "soc", line = 18, function = "pwm0_0" }
13 = { name = ["GPIO27", "BCM27"], chip = "soc", line = 27 }
14 = { name = "GND", kind = "ground" }
15 = { name = ["GPIO22", "BCM22"], chip = "soc", line = 22 }
16 = { name = ["GPIO23", "BCM23"], chip = "soc", line = 23 }
17 = { name = "3V3", kind = "power" }
18 = { name = ["GPIO24", "BCM24"], chip = "soc", line = 24 }
19 = { name = ["GPIO10", "BCM10"], chip = "soc", line = 10, function = "spi0_mosi" }
20 = { name = "GND", kind = "ground" }
21 = { name = ["GPIO9", "BCM9"], chip = "soc", line = 9, function = "spi0_miso" }
22 = { name = ["GPIO25", "BCM25"], chip = "soc", line = 25 }
23 = { name = ["GPIO11", "BCM11"], chip = "soc", line = 11, function = "spi0_sclk" }
24 = { name = ["GPIO8", "BCM8"], chip = "soc", line = 8, function = "spi0_cs0" }
25 = { name = "GND", kind = "ground" }
26 = { name = ["GPIO7", "BCM7"], chip = "soc", line = 7, function = "spi0_cs1" }
27 = { name = ["GPIO0", "BCM0"], chip = "soc", line = 0, function = "i2c0_sda", caution = "the firmware reads a HAT through it at boot" }
28 = { name = ["GPIO1", "BCM1"], chip = "soc", line = 1, function = "i2c0_scl", caution = "the firmware reads a HAT through it at boot" }
29 = { name = ["GPIO5", "BCM5"], chip = "soc", line = 5 }
30 = { name = "GND", kind = "ground" }
31 = { name = ["GPIO6", "BCM6"], chip = "soc", line = 6 }
32 = { name = ["GPIO12", "BCM12"], chip = "soc", line = 12, function = "pwm0_0" }
33 = { name = ["GPIO13", "BCM13"], chip = "soc", line = 13, function = "pwm0_1" }
34 = { name = "GND", kind = "ground" }
35 = { name = ["GPIO19", "BCM19"], chip = "soc", line = 19, function = "pwm0_1" }
36 = { name = ["GPIO16", "BCM16"], chip = "soc", line = 16 }
37 = { name = ["GPIO26", "BCM26"], chip = "soc", line = 26 }
38 = { name = ["GPIO20", "BCM20"], chip = "soc", line = 20 }
39 = { name = "GND", kind = "ground" }
40 = { name = ["GPIO21", "BCM21"], chip = "soc", line = 21 }

"""##,
]
