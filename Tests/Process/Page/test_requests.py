"""What the monitor refuses."""

import http.client
import json
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from helpers import until

PATHS = ["/", "/summary", "/rows", "/moment", "/waves", "/plots", "/find", "/save", "/test", "/control"]


class Client:
    def __init__(self, address):
        self.port, self.query = urlsplit(address).port, urlsplit(address).query

    def ask(self, path, query=None, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        query = self.query if query is None else query
        connection.request("GET" if body is None else "POST", f"{path}?{query}", body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def control(self, **command):
        return self.ask("/control", body=json.dumps(command))


def test_only_its_own_page_with_its_token_on_loopback(simulated, monitor):
    simulated("counter")
    client = Client(monitor("counter"))
    press = json.dumps({"command": "set", "name": "up"})
    for query in ["", "token=", "token=" + "0" * 32, client.query[:-1], client.query + "0"]:
        assert {client.ask(path, query, body)[0] for path in PATHS for body in [None, press]} == {401}
    for headers in [{"Host": "site.invalid"}, {"Host": "localhost.site.invalid"}, {"Origin": "http://site.invalid"}]:
        assert client.ask("/control", body=press, **headers)[0] == 403
    assert client.ask("/summary", Host="localhost:8000", Origin="http://localhost:8000")[0] == 200
    assert json.loads(client.ask("/summary")[1])["events"] == 0

    listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines() if " 0A " in line]
    assert [place for place in listening if place.endswith(f":{client.port:04X}")] == [f"0100007F:{client.port:04X}"]


def test_requests_are_bounded(simulated, monitor):
    simulated("counter")
    client = Client(monitor("counter"))
    with socket.create_connection(("127.0.0.1", client.port)) as raw:
        raw.sendall(b"POST /control HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n")
        assert b" 413 " in raw.recv(100)
    for path, query in [
        ("/rows", "from=-1&count=1"),
        ("/rows", "from=0&count=501"),
        ("/moment", "row=99"),
        ("/waves", "from=nan&to=1&columns=1"),
        ("/waves", "from=0&to=1&columns=99999"),
        ("/plots", "from=0&to=1&columns=1&plots=[1]"),
        ("/plots", "from=0&to=1&columns=1&plots=[" + ",".join(["[%22frame%22]"] * 13) + "]"),
        ("/test", "from=3&to=1"),
    ]:
        assert client.ask(path, f"{client.query}&{query}")[0] == 400
    assert client.ask("/waves", f"{client.query}&from=999999999&to=-999999999&columns=0")[0] == 200
    assert client.ask("/control", body="[" * 100_000)[0] == 400


def test_hardware_obeys_only_with_the_flag_and_its_guards_hold_even_then(start, monitor):
    start("counter")
    status, reason = Client(monitor("counter")).control(command="send", json='{"up":{"name":"pressed"}}')
    assert (status, "--allow-control" in reason) == (400, True)

    app = start("TestRig", pin_keys={"relay": 'interlock = "pump"'}, flags=["--allow-control"], waits_for="port")
    client = Client(monitor("TestRig"))
    assert "only a simulated input" in client.control(command="set", name="sensor")[1]
    frame = json.loads(json.loads(client.ask("/moment", f"{client.query}&row=0")[1])["frame"])
    assert client.control(command="replace", json=json.dumps(frame | {"isReversed": True}))[0] == 200
    app.wait_for("'relay' stays off: it is interlocked with 'pump'")
    until(lambda: "(monitor)" in client.ask("/rows", f"{client.query}&from=0&count=9")[1], "the edit to be recorded")
    assert '"pin":"relay"' not in client.ask("/save")[1]


def test_an_exported_test_compiles_whatever_the_traffic_holds(binaries, monitor, tmp_path):
    (tmp_path / "script").write_text('1s send console "' + "#" * 300 + r'\"\"\"#\\#(x)\n"')
    command = [binaries / "counter", "--simulate", "--script", "script", "--record", "run.jsonl"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    client = Client(monitor(tmp_path / "run.jsonl"))
    until(lambda: json.loads(client.ask("/summary")[1])["rows"] == 4, "the recording to be read")
    literal = client.ask("/test", f"{client.query}&from=0&to=3")[1].partition("private let")[2]
    (tmp_path / "main.swift").write_text(f"let{literal}print(recording)\n")
    subprocess.run(["swiftc", "main.swift", "-o", "print"], cwd=tmp_path, check=True)
    event = json.loads(subprocess.check_output([tmp_path / "print"]).splitlines()[-1])["event"]
    assert event["console"]["received"] == "#" * 300 + r'"""#\#(x)'
