"""The service tests get a guest of their own, which has no Swift and has never seen a USB adapter."""

import pytest
from guest import Guest


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("guest")) as guest:
        guest.boot()
        guest.run("rm -r /opt/lab/lib; systemctl is-system-running --wait || true")
        assert guest.run("find / -xdev -name 'libswift*'") == ""
        yield guest
