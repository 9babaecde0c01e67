"""Kills, full disks, read-only folders and commands that meet. Each ends in one line, and the next run works."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing

import pytest
import torch
from faults import KINESCRIBE, bound_by_permissions, room_for
from rich.console import Console
from takes import run

import kinescribe
from kinescribe.library import store
from kinescribe.storage.files import replacing, write_atomically
from kinescribe.training.loop import Style, fit


def killed_in(code, *arguments):
    command = [sys.executable, "-c", f"import os, sys, pathlib\n{code}", *arguments]
    assert subprocess.run(command).returncode == -signal.SIGKILL


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def takes(bvh, tmp_path):
    (tmp_path / "takes").mkdir()
    for number in range(8):
        shutil.copy(bvh, tmp_path / "takes" / f"{number}.bvh")
    return tmp_path / "takes"


def test_a_killed_write_keeps_the_old_file_and_the_next_clears_its_draft(tmp_path):
    (path := tmp_path / "take.vtt").write_text("old")
    code = "from kinescribe.storage.files import replacing\nwith replacing(pathlib.Path(sys.argv[1])) as file:\n"
    for _ in range(2):
        killed_in(code + " file.write(bytes(99999)); os.kill(os.getpid(), 9)", path)
    assert path.read_text() == "old" and len(names_in(tmp_path)) == 2
    write_atomically(path, b"new")
    assert path.read_text() == "new" and names_in(tmp_path) == ["take.vtt"]


def test_a_draft_in_use_is_not_cleared(tmp_path):
    code = (
        "import sys, pathlib, kinescribe.storage.files as files; files.write_atomically(pathlib.Path(sys.argv[1]), b'')"
    )
    with replacing(tmp_path / "slow") as file:
        file.write(bytes(99999))
        subprocess.run([sys.executable, "-c", code, tmp_path / "quick"], check=True)
    assert names_in(tmp_path) == ["quick", "slow"]


def test_a_disk_that_fills_during_a_write_keeps_the_old_file(tmp_path):
    (path := tmp_path / "take.vtt").write_text("old")
    with room_for(100), pytest.raises(kinescribe.OutputError, match=r"take\.vtt: can't be written .* free some space"):
        write_atomically(path, bytes(200))
    assert path.read_text() == "old" and names_in(tmp_path) == ["take.vtt"]


def test_a_pipe_or_a_read_only_file_is_never_replaced(bvh, tmp_path):
    os.mkfifo(tmp_path / "pipe.vtt")
    assert "is a device or a pipe" in run("describe", bvh, "-o", tmp_path / "pipe.vtt").stderr
    assert (tmp_path / "pipe.vtt").is_fifo()
    (path := tmp_path / "kept.vtt").write_text("old")
    path.chmod(0o444)
    assert "kept.vtt: is read-only" in bound_by_permissions("describe", bvh, "-o", path).stderr
    assert path.read_text() == "old"


def test_an_index_that_fills_the_disk_goes_on_next_time(takes, tmp_path):
    db = tmp_path / "index.db"
    assert kinescribe.index(takes, db, jobs=1).described == 8
    for number in range(8):
        shutil.copy(takes / "0.bvh", takes / f"more {number}.bvh")
    with room_for(db.stat().st_size):
        result = run("index", takes, "--db", db, "--jobs", 1)
    assert result.exit_code == 1 and "free some space" in result.stderr.splitlines()[-1]
    assert len(kinescribe.find("kicks", db, limit=99)) >= 8
    assert kinescribe.index(takes, db, jobs=1).unchanged >= 8
    assert len(kinescribe.find("kicks", db, limit=99)) == 16

    tmp_path.chmod(0o555)
    result = bound_by_permissions("index", takes, "--db", db)
    assert result.returncode == 1 and "folder that can't be written to" in result.stderr
    assert len(bound_by_permissions("find", "kicks", "--db", db).stdout.splitlines()) == 10


def test_an_index_that_was_killed_while_it_was_being_made_is_made_again(tmp_path):
    db = tmp_path / "index.db"
    statements = "PRAGMA cache_size = 1; BEGIN; CREATE TABLE x AS SELECT zeroblob(999999)"
    code = f"import sqlite3; db = sqlite3.connect(sys.argv[1]); db.executescript({statements!r})"
    killed_in(f"{code}; os.kill(os.getpid(), 9)", db)
    assert db.stat().st_size
    assert run("index", tmp_path, "--db", db).exit_code == 0
    assert names_in(tmp_path) == ["index.db"]
    db.write_bytes(b"")
    assert "is empty so far" in run("find", "kicks", "--db", db).stderr


def test_two_runs_and_a_search_share_one_index(takes, tmp_path):
    db = tmp_path / "index.db"
    runs = [subprocess.Popen([*KINESCRIBE, "index", takes, "--db", db, "--jobs", "1"]) for _ in range(2)]
    counts = []
    while any(process.poll() is None for process in runs):
        time.sleep(0.05)
        if db.exists() and db.stat().st_size:
            counts.append(len(kinescribe.find("kicks", db, limit=99)))
    assert [process.returncode for process in runs] == [0, 0] and counts == sorted(counts)
    assert len(kinescribe.find("kicks", db, limit=99)) == 8


@pytest.mark.parametrize("writing", [True, False])
def test_a_locked_index_is_waited_for_until_ctrl_c_or_the_limit(writing, tmp_path, monkeypatch):
    db = tmp_path / "index.db"
    kinescribe.index(tmp_path, db)
    with store.opened(db, writing) as own:  # SQLite's own wait is deaf to Ctrl-C, so it must be short
        assert own.execute("PRAGMA busy_timeout").fetchone()[0] <= 1000
    with closing(sqlite3.connect(db)) as other:
        other.execute("BEGIN EXCLUSIVE")
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt), store.opened(db, writing):
            pass
        signal.signal(signal.SIGINT, before)
        monkeypatch.setattr(store, "_PATIENCE_SECONDS", 0)
        with pytest.raises(kinescribe.KinescribeError, match="locked by another program"), store.opened(db, writing):
            pass


def test_live_keeps_its_cues_when_standard_output_is_full(bvh, tmp_path):
    with open("/dev/full", "w") as full:
        command = [*KINESCRIBE, "live", bvh, "--fast", "-o", tmp_path / "cues.json"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "standard output: can't be written" in result.stderr.splitlines()[-1]
    assert kinescribe.load(tmp_path / "cues.json").cues


def test_training_that_fills_the_disk_keeps_its_checkpoint_and_ends_as_if_unbroken(tmp_path):
    def trained(checkpoint, disk, fills_at=None):
        def batch(step):
            if step == fills_at:
                disk.enter_context(room_for(10))
            return torch.full((1, 2), step % 7.0)

        torch.manual_seed(0)
        network, style = torch.nn.Linear(2, 1), Style(batches_ahead=False)
        fit(
            network, batch, lambda x: (network(x) - 1).square().sum(), 210, 0.01, checkpoint, Console(quiet=True), style
        )
        return network.weight

    with pytest.raises(kinescribe.OutputError, match="free some space"), ExitStack() as disk:
        trained(tmp_path / "broken.pt", disk, fills_at=205)
    assert names_in(tmp_path) == ["broken.pt"]
    with ExitStack() as disk:  # a run that began again would meet the fault
        assert torch.equal(trained(tmp_path / "broken.pt", disk, fills_at=100), trained("whole", disk))
