import shutil
import subprocess

import pytest

from rig.harness import ROOT


@pytest.fixture(scope="session")
def files():
    """The project's files as they are now, committed or not, relative to the root."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return {name for name in names if (ROOT / name).is_file()}


@pytest.fixture(scope="session")
def packages(files):
    """The folders of source code."""
    folders = {name.rpartition("/")[0] for name in files if name.endswith("/__init__.py")}
    return {folder for folder in folders if not folder.startswith("tests/")}


@pytest.fixture(scope="session")
def source_files(files, packages):
    return {name for name in files if name.rpartition("/")[0] in packages} | {"__init__.py"}


@pytest.fixture
def checkout(files, tmp_path):
    """A copy of the project, under a name that is no Python identifier."""
    target = tmp_path / "my clone-1"
    for name in files:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, target / name)
    return target
