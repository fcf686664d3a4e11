"""A packaged app, run by the guest's systemd."""

from helpers import until


class Service:
    def __init__(self, guest, name):
        self.guest, self.name = guest, name
        self.wiring = f"/etc/{name}/wiring.toml"

    def install(self, version="1.0"):
        return self.guest.run(f"dpkg -i /opt/lab/{self.name}_{version}_amd64.deb")

    def purge(self):
        self.guest.run(f"dpkg --purge {self.name}")

    def show(self, name):
        return self.guest.run(f"systemctl show --value -p {name} {self.name}")

    def wait_until_running(self, other_than="0"):
        def is_running():
            found = self.guest.run(f"systemctl show -p MainPID,SubState {self.name}").split()
            return "SubState=running" in found and f"MainPID={other_than}" not in found

        until(is_running, f"{self.name} to run")
        return self.show("MainPID")

    def journal(self, options=""):
        """What the service has logged since it last started."""
        run = self.show("InvocationID")
        return self.guest.run(f"journalctl --sync; journalctl -q -o cat {options} _SYSTEMD_INVOCATION_ID={run}")

    def wait_for(self, text):
        until(lambda: text in self.journal(), f"{text!r} in the journal")
