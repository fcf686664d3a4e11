"""Too much, too large and not text: each costs bounded memory, and the next good command works."""

import socket

import pytest
from helpers import until
from mqtt import wiring


@pytest.fixture
def connected(broker, launch):
    # The broker must not be the one that drops the flood.
    broker.config = "max_queued_messages 0\n" + broker.config
    watcher = broker.start().watch("sprocket/rig/status", "sprocket/rig/set-point", "rig/echoed")
    app = launch(wiring(broker.port))
    watcher.wait_for("sprocket/rig/status", "online")
    app.status()
    before = app.megabytes("VmHWM")
    yield app, watcher
    watcher.publish("sprocket/rig/set-point/set", "33")
    watcher.wait_for("sprocket/rig/set-point", "33")
    assert app.frame()["links"] == [True]
    print(f"the peak rose by {app.megabytes('VmHWM') - before:.1f} MB")
    assert app.megabytes("VmHWM") - before < 6


def flood(broker, topic, payloads, times):
    """Paho is too slow to be a flood, so this writes MQTT 3.1.1 itself."""

    def packet(kind, body):
        size, head = len(body), bytearray([kind])
        while size > 127:
            head.append(size % 128 + 128)
            size //= 128
        return bytes([*head, size]) + body

    batch = b"".join(packet(0x30, len(topic).to_bytes(2, "big") + topic.encode() + payload) for payload in payloads)
    with socket.create_connection(("127.0.0.1", broker.port)) as client:
        client.sendall(packet(0x10, b"\0\4MQTT\4\2\0\0\0\0"))
        assert client.recv(4) == b"\x20\2\0\0"
        client.sendall(batch * times + packet(0xC0, b""))
        assert client.recv(2) == b"\xd0\0"


def refusals(app, name):
    return next(control["refusals"] for control in app.status()["controls"] if control["name"] == name)


def test_a_flood_of_commands_is_reduced_whole_and_few_states_answer_it(broker, connected):
    app, watcher = connected
    flood(broker, "sprocket/rig/set-point/set", [b"%d" % value for value in range(10, 30)], 5000)
    app.tool("set", "label", "meanwhile")
    app.wait_until(commands=100_001, setPoint=29)
    assert len(watcher.payloads("sprocket/rig/set-point")) <= 10 * app.status()["uptimeSeconds"] + 2


def test_a_flood_of_bad_commands_is_counted_and_hardly_logged(broker, connected):
    app, _ = connected
    flood(broker, "sprocket/rig/label/set", [b"K\xfcche", b"\xff" * 5000, b"a\0b", b"\xed\xa0\x80"], 2500)
    flood(broker, "sprocket/rig/nothing/set", [b"1"], 10_000)
    until(lambda: app.status()["devices"][0]["failures"] == 10_000, "the last to be counted")
    assert (refusals(app, "label"), app.frame()["commands"]) == (10_000, 0)
    assert "not UTF-8" in app.log()
    assert "no such control" in app.log()
    assert len(app.log().splitlines()) <= 2 * app.status()["uptimeSeconds"] + 4


def test_a_flood_of_large_messages_for_the_app(broker, connected):
    app, _ = connected
    flood(broker, "rig/in/large", [b"\xfe" * 250_000], 400)
    app.wait_until(received=400)


@pytest.mark.parametrize("topic", ["sprocket/rig/label/set", "rig/in/huge", "homeassistant/device/rig/config"])
def test_a_message_of_50_megabytes_never_arrives(broker, connected, topic):
    app, watcher = connected
    flood(broker, topic, [b"1" * 50_000_000], 1)
    watcher.publish("rig/echo", "after")
    watcher.wait_for("rig/echoed", "after")
    assert (app.frame()["commands"], app.frame()["received"]) == (0, 1)
