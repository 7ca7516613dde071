import os

from .harness import ROOT


def test_blender_tests_pass_in_real_blender(rig):
    arguments = [str(ROOT / "tests" / "blender"), "-q", "-p", "no:cacheprovider"]
    process = rig.exec(
        *("blender", "--background", "--factory-startup", "--python-use-system-env"),
        *("--python-exit-code", 1, "--python-expr"),
        f"import sys, pytest; sys.exit(int(pytest.main({arguments!r})))",
        env={"PYTHONPATH": rig.python_path(), "CI": os.environ.get("CI", "")},
        timeout=600,
    )
    assert " passed" in process.stdout
