"""Passwords and TLS, and what the log and `sprocket doctor` say when they are wrong."""

import subprocess

import pytest
from helpers import BINARIES
from mqtt import Authority, wiring

PASSWORD = " s3cret ü#"


@pytest.fixture
def guarded_port(broker, tmp_path):
    subprocess.run(["mosquitto_passwd", "-c", "-b", tmp_path / "users", "cellar", PASSWORD], check=True)
    (tmp_path / "acl").write_text("user cellar\ntopic sprocket/rig/#\ntopic read rig/#\n")
    port = broker.listen(f"password_file {tmp_path}/users", f"acl_file {tmp_path}/acl")
    broker.start()
    return port


def doctor(app):
    return subprocess.run(
        [BINARIES / "sprocket", "doctor", "--board", app.board], capture_output=True, text=True
    ).stdout


@pytest.mark.parametrize("saved", ["{}", "{}\n", "\ufeff{}\r\n\r\n"])
def test_a_password_comes_from_a_file_and_shows_nowhere(guarded_port, launch, tmp_path, saved):
    (tmp_path / "password").write_bytes(saved.format(PASSWORD).encode())
    flags = ["--record", tmp_path / "run.jsonl", "--log-level", "debug"]
    app = launch(wiring(guarded_port, f'user = "cellar"\npassword-file = "{tmp_path}/password"'), flags=flags)
    app.wait_until_connected()
    shown = [app.tool("status", "--json"), doctor(app)]
    assert "accepts a connection" in shown[1]
    assert app.frame()["links"] == [True], "doctor must not throw the app off"
    app.process.terminate()
    assert app.wait() == 0
    shown.append(subprocess.check_output([BINARIES / "MQTTRig", "--board", app.board, "--describe"], text=True))
    assert not any("s3cret" in text for text in [*shown, app.log(), (tmp_path / "run.jsonl").read_text()])


@pytest.mark.parametrize("key", ["", 'password-file = "only-root-can-read"'])
def test_a_password_comes_from_a_credential(guarded_port, launch, tmp_path, key):
    (tmp_path / "mqtt-home").write_text(PASSWORD)
    app = launch(wiring(guarded_port, f'user = "cellar"\n{key}'), environment={"CREDENTIALS_DIRECTORY": str(tmp_path)})
    app.wait_until_connected()


def test_each_mistake_in_logging_in_is_named_and_mending_it_needs_no_restart(guarded_port, launch, tmp_path):
    launch(wiring(guarded_port, name="other")).wait_for("does not take anonymous clients")
    app = launch(wiring(guarded_port, 'user = "cellar"\npassword-file = "password"'))
    app.wait_for(f"cannot read its password from {app.board.parent}/password: no such file")
    app.board.with_name("password").write_text("wrong")
    app.wait_for("it refused the user 'cellar'")
    assert "it refused the user 'cellar'" in doctor(app)
    assert app.status()["devices"][0]["state"] == "unavailable"
    app.board.with_name("password").write_text(PASSWORD)
    app.wait_until_connected()


def test_a_topic_that_the_broker_forbids_is_named_and_counted(broker, guarded_port, launch, tmp_path):
    (tmp_path / "password").write_text(PASSWORD)
    app = launch(wiring(guarded_port, f'user = "cellar"\npassword-file = "{tmp_path}/password"'))
    app.wait_for("it refused a message on homeassistant/device/rig/config (not authorized)")
    broker.watch().publish("rig/echo", "hello")
    app.wait_until(unsent=1)

    other = launch(
        wiring(
            guarded_port, f'user = "cellar"\npassword-file = "{tmp_path}/password"\ndiscovery = false', name="barred"
        )
    )
    other.wait_for("it refused a message on sprocket/barred/temperature")
    assert "accepts a connection" not in doctor(other)


def test_tls_works_and_each_mistake_in_it_is_named(broker, launch, authority, tmp_path):
    port = broker.listen(*authority.listener())
    misnamed = broker.listen(*authority.listener(subject="DNS:broker.example"))
    watcher = broker.start().watch()
    trusted = f'ca-file = "{authority.certificate}"'
    (tmp_path / "empty.crt").write_text("nothing")
    mistakes = {
        "its certificate is not for 127.0.0.1": (misnamed, trusted),
        "its certificate is not trusted": (port, f'ca-file = "{Authority(tmp_path / "other").certificate}"'),
        "is not trusted, or is not valid today": (port, "tls = true"),
        "cannot read /missing.crt": (port, 'ca-file = "/missing.crt"'),
        "'ca-file' holds no certificate": (port, f'ca-file = "{tmp_path}/empty.crt"'),
        "if that port needs TLS, give 'ca-file'": (port, ""),
        "check that 'port' is its port for TLS": (broker.port, trusted),
    }
    apps = {words: launch(wiring(*settings, name="wrong")) for words, settings in mistakes.items()}
    for words, app in apps.items():
        app.wait_for("warning")
        assert words in app.log()

    launch(wiring(port, trusted))
    watcher.wait_for("sprocket/rig/status", "online")
    watcher.publish("sprocket/rig/mode/set", "boost")
    watcher.wait_for("sprocket/rig/mode", "boost")
    assert watcher.payloads("sprocket/wrong/status") == []
