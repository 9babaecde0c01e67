"""Downloads that go wrong, against a small hub on loopback."""

import hashlib
import os
import random
import re
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from downloads import pretrained
from faults import room_for, without_root

huggingface_hub = pytest.importorskip("huggingface_hub")

from huggingface_hub import constants, file_download

from kinescribe import ModelError
from kinescribe.models import integrity
from kinescribe.models.hub import damaged, model_folder
from kinescribe.models.pins import Pin

WEIGHTS, CONFIG = random.Random(0).randbytes(300_000), b'{"hidden_size": 384}'
DIGESTS = {
    "config.json": hashlib.sha1(b"blob %d\0" % len(CONFIG) + CONFIG).hexdigest(),
    "model.safetensors": hashlib.sha256(WEIGHTS).hexdigest(),
}
MODEL = Pin("maker/small", "a" * 40, DIGESTS)
PROGRAM = f"""
from kinescribe.models.hub import *
try:
    model_folder({MODEL!r}, None)
except ModelError as error:
    raise SystemExit(error)
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        if self.server.fault == "down":
            return None
        if self.server.fault == "refusing":
            return self.send_error(403)
        if "unknown" in self.path:
            self.send_response(404)
            self.send_header("X-Error-Code", "EntryNotFound")
            return self.end_headers()
        revision = self.path.split("/")[4].replace("main", self.server.revision)
        if revision not in (self.server.revision, *self.server.older):
            return self.send_error(404)
        content = CONFIG if self.path.endswith(".json") else self.server.older.get(revision, self.server.weights)
        digest = DIGESTS["config.json"] if content is CONFIG else hashlib.sha256(content).hexdigest()
        self.send_response(200)
        self.send_header("X-Repo-Commit", revision)
        self.send_header("ETag", f'"{digest}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        if "/resolve/" not in self.path:
            return self.send_error(404)
        content, fault = self.do_HEAD(), self.server.fault
        if content is None:
            return None
        self.server.sent.append(self.path.rpartition("/")[2])
        if content is CONFIG or not fault:
            return self.wfile.write(content)
        self.wfile.write(content[::-1] if fault == "garbling" else content[:1000])
        if fault == "cutting":
            self.server.fault = "down"
        elif fault == "stalling":
            self.server.stalled.set()
            self.rfile.read()
        elif fault == "waiting":
            self.server.stalled.set()
            self.server.go_on.wait(120)
            self.wfile.write(content[1000:])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.fault, server.sent, server.stalled = None, [], threading.Event()
        server.weights, server.older = WEIGHTS, {}
        server.revision, server.go_on = "a" * 40, threading.Event()
        server.address, server.home = f"http://127.0.0.1:{server.server_port}", tmp_path / "home"
        settings = {
            "ENDPOINT": server.address,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HOME": str(server.home),
            "HF_HUB_CACHE": str(server.home / "hub"),
            "HF_HUB_OFFLINE": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda _: None, time=time.time))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def weights(models=None):
    return model_folder(MODEL, models) / "model.safetensors"


def voice(file):
    """Any voice but the default one has no pin."""
    return model_folder(Pin("maker/voices", "main", {file: None}), None) / file


def another_run(server, *prefix):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_ENDPOINT": server.address, "HF_HOME": str(server.home)}
    return subprocess.Popen(
        [*prefix, sys.executable, "-c", PROGRAM], env=environment, stderr=subprocess.PIPE, text=True
    )


def flip(path):
    """Keeps the size and the date, as a careless copy might."""
    before, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    time.sleep(0.02)  # file times are coarse
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def replace_link(path):
    path.unlink()
    path.write_bytes(b"")


def test_a_model_is_downloaded_and_hashed_once_and_then_works_offline(server, monkeypatch):
    assert weights().read_bytes() == WEIGHTS
    server.fault = "down"
    monkeypatch.setattr(integrity, "_hashed", lambda *_, **__: pytest.fail("hashed again"))
    assert weights().read_bytes() == WEIGHTS
    assert server.sent == ["config.json", "model.safetensors"]


def test_files_may_lie_in_subfolders(server):
    assert voice("en/a/b.onnx").read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    ("fault", "message"),
    [("down", "check the network"), ("cutting", "check the network"), ("refusing", "403"), ("garbling", "arrives dam")],
)
def test_a_failed_download_is_explained_and_the_next_run_works(server, fault, message):
    server.fault = fault
    with pytest.raises(ModelError, match=message):
        weights()
    server.fault = None
    assert weights().read_bytes() == WEIGHTS
    assert server.sent.count("config.json") == 1
    assert not list(server.home.rglob("*.incomplete"))


def test_a_killed_download_leaves_nothing_behind_after_the_next_run(server):
    server.fault = "stalling"
    with another_run(server) as process:
        stalled = server.stalled.wait(120)
        process.kill()
    assert stalled and list(server.home.rglob("*.incomplete"))
    server.fault = None
    assert weights().read_bytes() == WEIGHTS
    assert not list(server.home.rglob("*.incomplete"))


def test_two_runs_at_once_share_one_download(server, monkeypatch):
    server.fault, lock = "waiting", file_download.WeakFileLock
    monkeypatch.setattr(file_download, "WeakFileLock", lambda path: server.go_on.set() or lock(path))
    with another_run(server) as process:
        assert server.stalled.wait(120)
        assert weights().read_bytes() == WEIGHTS
        assert process.wait() == 0
    assert server.sent == ["config.json", "model.safetensors"]


def test_a_read_only_cache_is_named_in_one_line_and_serves_what_it_holds(server, monkeypatch):
    def read_only_run():
        subprocess.run(["chmod", "-R", "a-w", server.home], check=True)
        with another_run(server, *without_root()) as process:
            said = process.stderr.read()
        return process.returncode, said

    server.home.mkdir()
    status, said = read_only_run()
    assert status == 1 and re.fullmatch(r".*hub: .*Permission denied.*HF_HOME.*\n", said)
    server.home.chmod(0o755)
    weights()
    assert read_only_run() == (0, "")
    monkeypatch.setattr(integrity, "_hashed", lambda *_, **__: pytest.fail("hashed again"))
    assert weights().read_bytes() == WEIGHTS
    subprocess.run(["chmod", "-R", "u+w", server.home], check=True)


def test_a_voice_still_works_offline_after_another_came_from_a_later_revision(server):
    voice("one.onnx")
    server.revision = "b" * 40
    voice("two.json")
    server.fault = "down"
    assert voice("one.onnx").read_bytes() == WEIGHTS


def test_a_file_that_the_hub_lacks_is_named(server):
    with pytest.raises(ModelError, match=r"has no unknown\.onnx; check the name"):
        voice("en/unknown.onnx")


def test_a_damaged_file_with_no_pin_is_fetched_again(server):
    flip(voice("one.onnx"))
    assert voice("one.onnx").read_bytes() == WEIGHTS


def test_the_pinned_weights_are_used_though_newer_ones_are_published_and_cached(server):
    server.revision, server.weights, server.older = "b" * 40, b"newer", {MODEL.revision: WEIGHTS}
    for file in MODEL.files:
        huggingface_hub.hf_hub_download(MODEL.name, file)
    assert weights().read_bytes() == WEIGHTS


def test_the_same_files_serve_offline_from_a_cache_that_was_filled_without_a_pin(server):
    server.revision = "b" * 40
    for file in MODEL.files:
        huggingface_hub.hf_hub_download(MODEL.name, file)
    server.fault = "down"
    assert weights().read_bytes() == WEIGHTS


def test_a_mirror_with_only_a_later_revision_serves_if_its_files_are_the_same(server):
    server.revision, server.weights = "b" * 40, b"newer"
    with pytest.raises(ModelError, match="lacks revision aaaaaaa of maker/small"):
        weights()
    server.weights = WEIGHTS
    assert not server.sent and weights().read_bytes() == WEIGHTS


@pytest.mark.parametrize(("ci", "outcome"), [("true", pytest.fail), ("", pytest.skip)])
def test_a_failed_download_fails_a_test_in_ci_and_skips_it_elsewhere(server, monkeypatch, ci, outcome):
    server.fault = "down"
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception), match="can't be downloaded") as raised:
        pretrained(MODEL)
    assert raised.type is outcome.Exception


def test_a_full_disk_is_named_before_or_during_the_download(server, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ModelError, match=r"MB free.*HF_HOME"):
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        weights()
    assert server.sent == ["config.json"]
    with pytest.raises(ModelError, match=r"too large.*space.*HF_HOME"), room_for(100_000):
        weights()
    assert weights().read_bytes() == WEIGHTS


@pytest.mark.parametrize("file", ["config.json", "model.safetensors"])
@pytest.mark.parametrize(
    "damage", [flip, lambda path: os.truncate(path, 9), lambda path: path.write_bytes(b""), replace_link]
)
def test_a_damaged_file_is_never_used_and_is_fetched_again(server, file, damage):
    path = weights().with_name(file)
    whole = path.read_bytes()
    damage(path)
    server.fault = "down"
    with pytest.raises(ModelError, match="is damaged or outdated, and can't be downloaded again"):
        weights()
    server.fault, server.sent = None, []
    assert weights().with_name(file).read_bytes() == whole
    assert server.sent == [file]


def test_a_model_that_fails_to_load_is_hashed_on_the_next_run(server, monkeypatch):
    folder, hashed, hash_ = weights().parent, [], integrity._hashed
    monkeypatch.setattr(
        integrity, "_hashed", lambda file, *rest, **named: hashed.append(file) or hash_(file, *rest, **named)
    )
    assert "run this again" in str(damaged(MODEL, folder))
    assert weights() in hashed


def test_a_users_folder_is_checked_and_never_changed(server, tmp_path):
    def listing():
        return {path: path.stat().st_mtime_ns for path in models.rglob("*")}

    models = tmp_path / "my models"
    for file in ("config.json", "model.safetensors"):
        huggingface_hub.hf_hub_download(MODEL.name, file, local_dir=models / "small")
    before, server.sent = listing(), []
    flip(weights(models))
    with pytest.raises(
        ModelError, match=r"model.safetensors that is damaged.*--revision a+ --local-dir '.*my models.*--force-download"
    ):
        weights(models)
    assert listing() == before and not server.sent
