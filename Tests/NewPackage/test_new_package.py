"""What `sprocket new` makes builds, passes its test and becomes a Debian package, wherever Sprocket comes from."""

import os
import subprocess

import pytest
from helpers import ROOT


def output_of(*command, cwd):
    return subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of("make", "install", f"PREFIX={folder}", cwd=ROOT)
    return folder


def repository(folder):
    """A repository of the checkout as it is now, so that changes which are not yet committed are tested too."""
    files = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0")
    folder.mkdir()
    output_of(
        "cp", "--parents", "-P", *(name for name in files if name and os.path.lexists(ROOT / name)), folder, cwd=ROOT
    )
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Sprocket"]):
        output_of("git", *identity, *step, cwd=folder)
    return f"file://{folder}"


@pytest.mark.parametrize("source", ["installed", "git"])
def test_a_new_package_builds_tests_and_packages(prefix, tmp_path, source):
    sprocket, package = prefix / "bin/sprocket", tmp_path / "porch-light"
    if source == "git":
        url = repository(tmp_path / "sprocket.git")
        flags, dependency = ["--sprocket", url], f'url: "{url}"'
    else:
        flags, dependency = [], f'path: "{prefix}/share/sprocket"'
    output_of(sprocket, "new", "porch-light", *flags, cwd=tmp_path)
    assert dependency in (package / "Package.swift").read_text()

    output_of("swift", "build", cwd=package)
    assert "Test run with 1 test" in output_of("swift", "test", cwd=package)
    output_of(sprocket, "package", "--version", "1.0", cwd=package)

    [archive] = package.glob("porch-light_1.0_*.deb")
    output_of("dpkg-deb", "--extract", archive, "tree", cwd=tmp_path)
    tree = tmp_path / "tree"
    [unit] = tree.rglob("porch-light.service")
    assert "ExecStart=/usr/bin/porch-light" in unit.read_text()
    # The lamp's five seconds come from the packaged wiring file, since the app's own default is thirty.
    (tmp_path / "script").write_text("1s press button\n10s end\n")
    simulate = ["--simulate", "--board", "etc/porch-light/wiring.toml", "--script", tmp_path / "script"]
    output = output_of(tree / "usr/bin/porch-light", *simulate, cwd=tree)
    assert output.splitlines()[-2:] == ["1.010000s lamp on", "6.010000s lamp off"]
