"""An installed copy runs the demo from another folder, without the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT


@pytest.fixture
def quick_clients():
    """Installing needs the real certificate authorities."""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_copy(source, cpp_backend, tmp_path):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        [package] = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists() and shutil.which("git"):
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    target = tmp_path / "installed"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, package)

    environment = os.environ | {"PYTHONPATH": str(target)}
    assert run(sys.executable, "-c", "import bot; print(bot.__file__)", env=environment).startswith(str(target))
    output = run(target / "bin" / "stressbot", "demo", env=environment)
    assert "Input:\n    3 6\n    1 3 4\n" in output
    assert "bundled" in output
