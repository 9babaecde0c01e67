"""A full disk and a user without root's rights, for tests."""

import os
import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

KINESCRIBE = [sys.executable, "-m", "kinescribe"]


@contextmanager
def room_for(size):
    """No file may grow past `size` bytes, as if the disk filled then."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def without_root():
    """What to put before a command to take away root's right to write anywhere."""
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("needs setpriv, or a user other than root")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] * (os.geteuid() == 0)


def bound_by_permissions(*arguments):
    result = subprocess.run([*without_root(), *KINESCRIBE, *arguments], capture_output=True, text=True, input="")
    if result.stderr.startswith("setpriv"):
        pytest.skip(result.stderr)
    return result


def uninstalled(*packages):
    """The start of a program that can't find these packages. None in `sys.modules` would break SciPy."""
    hide = f"finder.find_spec = lambda name, *rest: None if name in {packages} else find(name, *rest)"
    return f"from importlib.machinery import PathFinder as finder; find = finder.find_spec; {hide}; "
