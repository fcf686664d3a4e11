"""The first use of `sprocket package --target`, with a stand-in for mmdebstrap."""

import os
import subprocess

from helpers import BINARIES, ROOT


def test_mmdebstrap_gets_its_low_descriptors_and_its_failure_is_told(tmp_path):
    stand_in = tmp_path / "mmdebstrap"
    stand_in.write_text(
        "#!/bin/bash\n"
        'for n in {3..9}; do [ ! -e "/proc/$$/fd/$n" ] || echo "descriptor $n is taken" >&2; done\n'
        "echo 'E: no space left' >&2\n"
        "exit 1\n"
    )
    stand_in.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SPROCKET_CACHE": str(tmp_path / "cache")}
    command = [BINARIES / "sprocket", "package", "--no-service", "--target", "debian13-arm64"]
    result = subprocess.run(
        ["sh", "-c", 'exec "$@" 3</dev/null 7</dev/null', "-", *command],
        cwd=ROOT,
        env=environment,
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
