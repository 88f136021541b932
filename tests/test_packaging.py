"""An installed copy runs the demo from another folder, without the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["archive", pytest.param("git", marks=pytest.mark.exhaustive)])
def test_the_demo_runs_from_an_installed_copy(source, cpp_backend, tmp_path):
    """pip makes a wheel of either source, and installs that."""
    if source == "archive":
        run(sys.executable, "-m", "hatchling", "build", "--target", "sdist", "--directory", tmp_path, cwd=ROOT)
        [package] = tmp_path.glob("*.tar.gz")
    elif (ROOT / ".git").exists() and shutil.which("git"):
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    target = tmp_path / "installed"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--no-cache-dir",
        "--target",
        target,
        package,
    )

    environment = os.environ | {"PYTHONPATH": str(target)}
    assert run(sys.executable, "-c", "import bot; print(bot.__file__)", env=environment).startswith(str(target))
    output = run(target / "bin" / "stressbot", "demo", env=environment)
    assert "Input:\n    3 6\n    1 3 4\n" in output
    assert "bundled" in output
