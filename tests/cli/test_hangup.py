"""Closing the terminal loses no more than Ctrl-C does."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

import kinescribe
from kinescribe.progress import silent
from kinescribe.review.opening.opened import open_file

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
_IN_TERMINAL = "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY); from kinescribe.cli import main; main()"


@contextmanager
def terminal(*arguments, until):
    """What the command has shown, up to `until`. The terminal is then closed, and the command waited for."""
    window, inside = os.openpty()
    command = [sys.executable, "-c", _IN_TERMINAL, *arguments]
    with subprocess.Popen(command, stdin=inside, stdout=inside, stderr=inside, start_new_session=True) as process:
        os.close(inside)
        try:
            shown = b""
            while until not in shown:
                assert select.select([window], [], [], 120)[0]
                shown += os.read(window, 4096)
            yield shown.decode()
        finally:
            os.close(window)
            process.wait(120)


def test_live_writes_its_cues(bvh):
    with terminal("live", bvh, "-o", bvh.with_suffix(".json"), until=b"left hand"):
        pass
    actions = [cue.action for cue in kinescribe.load(bvh.with_suffix(".json")).cues]
    assert "wave" in actions and "kick" not in actions


def test_view_keeps_what_it_could_not_save_and_says_where_next_time(bvh, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TMPDIR", scratch := str(tmp_path_factory.mktemp("scratch")))
    monkeypatch.setattr("tempfile.tempdir", scratch)
    with terminal("view", bvh, "--no-browser", until=b"Ctrl-C stops") as shown:
        bvh.with_suffix(".json").write_text("another program's")
        address = next(word for word in shown.split() if "http://" in word)
        edit = {"kind": "ChangeCue", "cue": "c1", "text": "A person waits."}
        httpx.post(address[address.index("http") :] + "order", json={"revision": 0, "do": edit}, trust_env=False)
    (note,) = open_file(bvh, None, None, silent).notes
    assert kinescribe.load(note.partition(" are in ")[2].partition(";")[0]).cues[0].text == "A person waits."


def test_under_nohup_it_goes_on(bvh):
    command = ["nohup", sys.executable, "-m", "kinescribe", "live", bvh, "-o", bvh.with_suffix(".json")]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGHUP)
        assert b"kicks" in process.communicate()[0] and process.returncode == 0
