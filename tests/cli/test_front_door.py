"""What every command shares: what it imports, and how it ends."""

import os
import signal
import subprocess
import sys

import pytest
import writers
from faults import KINESCRIBE
from takes import run

import kinescribe
from kinescribe.motion import readers


def started(*arguments):
    """In a process group of its own, as a terminal starts it."""
    return subprocess.Popen(
        [*KINESCRIBE, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_describing_motion_imports_nothing_that_it_has_no_use_for(bvh, routine, tmp_path):
    (tmp_path / "take.glb").write_bytes(writers.glb(*writers.gltf({"take": [writers.Armature.of(routine)]})))
    command = [sys.executable, "-X", "importtime", *KINESCRIBE[1:], "describe", bvh, tmp_path / "take.glb"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in listing.splitlines()}
    assert "onnxruntime" in modules
    assert not modules & {"scipy", "rich", "numpy.ma", "numpy.random", "snowballstemmer", "sqlite3", "starlette"}


def test_every_public_name_is_there():
    assert all(getattr(kinescribe, name).__name__ == name for name in kinescribe.__all__)
    assert set(kinescribe.__all__) <= set(dir(kinescribe))
    assert not hasattr(kinescribe, "descibe")


def test_help_lists_the_commands_and_a_slip_is_refused():
    listing = run("--help").stdout
    assert all(f" {name} " in listing for name in ("describe", "view", "export", "index", "train", "plot"))
    assert run("descibe").exit_code == 2


@pytest.mark.parametrize(("number", "word"), [(signal.SIGINT, "interrupted"), (signal.SIGTERM, "terminated")])
def test_a_signal_ends_a_command_with_one_line(bvh, number, word):
    with started("describe", *[bvh] * 500) as process:
        process.stdout.readline()
        process.send_signal(number)
        notes = process.communicate()[1]
    assert process.returncode == 128 + number
    assert notes.endswith(f"kinescribe: {word} before it finished\n") and "Traceback" not in notes


def test_a_closed_pipe_ends_a_command_quietly(bvh):
    with started("describe", *[bvh] * 500) as process:
        process.stdout.readline()
        process.stdout.close()
        assert all(line.startswith(str(bvh)) for line in process.stderr)
    assert process.returncode == 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_help_on_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*KINESCRIBE, "find", "--help"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("kinescribe: standard output: can't be written") and done.stderr.count("\n") == 1


def test_a_new_reader_is_one_file_and_one_line(routine, tmp_path, monkeypatch):
    (tmp_path / "raw.py").write_text(
        "import numpy as np\n"
        "from kinescribe.motion.readers.points.takes import Clock, take_in_layout\n"
        "def read(path, given):\n"
        "    points = np.fromfile(path).reshape(-1, 13, 3)\n"
        "    return [take_in_layout(points, 'kinescribe', Clock.even(len(points), given.fps or 30))]\n"
    )
    monkeypatch.setattr(readers, "__path__", [*readers.__path__, str(tmp_path)])
    monkeypatch.setitem(readers.READERS, ".raw", "raw")
    routine.positions.astype(float).tofile(tmp_path / "take.raw")
    assert "the left hand" in run("describe", tmp_path / "take.raw").stdout
    assert "the left hand" in run("live", "--fast", tmp_path / "take.raw").stdout
