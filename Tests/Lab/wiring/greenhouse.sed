# Moves boards/wiring/greenhouse.toml onto the lab's devices, and leaves its guards as they are.
/^board = /d
# On gpio-sim, a bias would overrule the level that a test has set.
/^bias = /d
s/^pin = "GPIO18"/chip = "lab-pwm"\nchannel = 0/
s/^pin = "GPIO([0-9]+)"/chip = "lab"\nline = \1/
s|^bus = "i2c1"|device = "/dev/i2c-0"|
