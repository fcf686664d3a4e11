"""The manual's Swift compiles, its links lead somewhere, and its worked driver builds as a package of its own.

A page's `swift` blocks are cut into pieces at each `…` line. The page's template here says where each piece belongs:
`@2@` is the second piece. A line of dashes starts another program. With no template, the pieces are one program.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import BINARIES, ROOT, compiler_flags

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```swift\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Apps often import these too, so a name of ours that clashed with one of theirs would show.
IMPORTS = "".join(
    f"import {name}\n" for name in ["Foundation", "Sprocket", "SprocketKinds", "SprocketTesting", "Testing", "XCTest"]
)


def programs(page):
    pieces = [piece for block in BLOCK.findall(page.read_text()) for piece in re.split(r"(?m)^ *…\n", block)]
    # A test and its app are compiled together here.
    pieces = [re.sub(r"(?m)^@testable import \w+\n", "", piece) for piece in pieces]
    template = Path(__file__).with_name(f"{page.stem}.swift.in")
    if not template.exists():
        return ["".join(pieces)]
    used = {int(number) for number in re.findall(r"@(\d+)@", template.read_text())}
    assert used == set(range(1, len(pieces) + 1)), f"{template.name} does not place every piece of {page.name}"
    return re.sub(r"@(\d+)@", lambda found: pieces[int(found[1]) - 1], template.read_text()).split("\n---\n")


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_the_swift_compiles(page, tmp_path):
    flags = compiler_flags(BINARIES.with_name("debug"))
    for program in programs(page):
        (tmp_path / "page.swift").write_text(IMPORTS + program)
        command = ["swiftc", "-emit-sil", "-o", os.devnull, "-parse-as-library", "-warnings-as-errors", *flags]
        done = subprocess.run([*command, tmp_path / "page.swift"], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], anchor


def test_the_wiegand_driver_passes_its_tests_against_a_git_url(tmp_path):
    repository = tmp_path / "sprocket.git"
    shutil.copytree(ROOT, repository, symlinks=True, ignore=shutil.ignore_patterns(".build", ".git"))
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Sprocket"]):
        subprocess.run(["git", *identity, *step], cwd=repository, check=True, capture_output=True)
    package = shutil.copytree(repository / "Sources/Examples/Wiegand", tmp_path / "Wiegand")
    environment = os.environ | {"SPROCKET_URL": f"file://{repository}"}
    done = subprocess.run(["swift", "test"], cwd=package, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Test run with 4 tests" in done.stdout
