"""The first use of `sprocket package --target`, with a stand-in for mmdebstrap."""

import subprocess

import pytest
from helpers import BINARIES, ROOT, with_stand_ins


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SPROCKET_CACHE", str(tmp_path / "cache"))


def test_mmdebstrap_gets_its_low_descriptors_and_its_failure_is_told(tmp_path):
    stand_in = (
        'for n in {3..9}; do [ ! -e "/proc/$$/fd/$n" ] || echo "descriptor $n is taken" >&2; done\n'
        "echo 'E: no space left' >&2\n"
        "exit 1\n"
    )
    command = [BINARIES / "sprocket", "package", "--no-service", "--target", "debian13-arm64"]
    result = subprocess.run(
        ["sh", "-c", 'exec "$@" 3</dev/null 7</dev/null', "-", *command],
        cwd=ROOT,
        env=with_stand_ins(tmp_path, {"mmdebstrap": stand_in}),
        capture_output=True,
        text=True,
    )
    [log] = (tmp_path / "cache").glob("*.log")
    assert result.returncode == 1
    assert result.stderr.splitlines()[1:] == [
        "E: no space left",
        f"mmdebstrap failed; all that it said is in {log}",
        "sprocket: preparing the build root failed; its own message is above",
    ]


def test_all_that_mmdebstrap_writes_is_read(tmp_path):
    for folder in ["usr/lib/swift-arm64", "etc", "var/lib/dpkg"]:
        (tmp_path / "tree" / folder).mkdir(parents=True)
    # More padding after the archive's end than a pipe holds.
    stand_ins = {"mmdebstrap": f"tar -c -C {tmp_path}/tree .; head -c 1M /dev/zero", "bwrap": "echo entered"}
    environment = with_stand_ins(tmp_path, stand_ins)
    result = subprocess.run([ROOT / "scripts/debian13"], env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "entered\n"), result.stderr
