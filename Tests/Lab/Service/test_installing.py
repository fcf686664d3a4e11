"""What a package must cope with on a system that is not as it expects."""

from service import Service


def test_a_first_install_succeeds_although_the_unit_is_masked(guest):
    counter = Service(guest, "counter")
    guest.run("ln -s /dev/null /etc/systemd/system/counter.service; systemctl daemon-reload")
    try:
        counter.install()
        assert guest.run("dpkg-query -W -f '${db:Status-Status}' counter") == "installed"
        assert counter.show("LoadState") == "masked"
    finally:
        counter.purge()
        guest.run("rm -f /etc/systemd/system/counter.service")


def test_a_port_whose_class_appears_after_the_start_connects(guest):
    pins = "".join(f'pins.{name}.pin = "virtual"\n' for name in ["up", "down", "led", "beat"])
    guest.run("mkdir /etc/hat; cp /opt/lab/counter /usr/bin/hat")
    guest.write("/etc/hat/wiring.toml", f'format = 1\n{pins}ports.console.device = "/dev/ttySC0"\n')
    assert "ttySC" not in guest.read("/proc/devices")
    guest.run("""
        sprocket unit hat --board /etc/hat/wiring.toml --output /etc
        udevadm control --reload; systemctl daemon-reload; systemctl start hat
    """)
    hat = Service(guest, "hat")
    pid = hat.wait_until_running()
    guest.run("modprobe lab-tty joined=0")
    hat.wait_for("opened /dev/ttySC0")
    assert hat.show("MainPID") == pid
    guest.run("systemctl stop hat")
