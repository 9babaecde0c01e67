"""Downloads that go wrong, against a small hub on loopback."""

import errno
import hashlib
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

huggingface_hub = pytest.importorskip("huggingface_hub")

from huggingface_hub import constants, file_download  # noqa: E402

from kinescribe import ModelError, integrity  # noqa: E402
from kinescribe.hub import APPEARANCE, VOICES, damaged, model_folder  # noqa: E402

WEIGHTS, CONFIG = random.Random(0).randbytes(300_000), b'{"hidden_size": 384}'


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        if self.server.fault == "down":
            return None
        if self.server.fault == "refusing":
            return self.send_error(403)
        content, digest = WEIGHTS, hashlib.sha256(WEIGHTS)
        if self.path.endswith(".json"):
            content, digest = CONFIG, hashlib.sha1(b"blob %d\0" % len(CONFIG) + CONFIG)
        self.send_response(200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{digest.hexdigest()}"')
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

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.fault, server.sent, server.stalled = None, [], threading.Event()
        server.address, server.home = f"http://127.0.0.1:{server.server_port}", tmp_path / "home"
        settings = {
            "ENDPOINT": server.address,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HOME": str(server.home),
            "HF_HUB_CACHE": str(server.home / "hub"),
            "HF_ASSETS_CACHE": str(server.home / "assets"),
            "HF_HUB_OFFLINE": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda _: None, time=time.time))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def weights(models=None):
    return model_folder(APPEARANCE, models) / "model.safetensors"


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
    assert (model_folder(VOICES, None, ["en/a/b.onnx"]) / "en/a/b.onnx").read_bytes() == WEIGHTS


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
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_ENDPOINT": server.address, "HF_HOME": str(server.home)}
    program = "from kinescribe.hub import *; model_folder(APPEARANCE, None)"
    with subprocess.Popen([sys.executable, "-c", program], env=environment) as process:
        stalled = server.stalled.wait(120)
        process.kill()
    assert stalled and list(server.home.rglob("*.incomplete"))
    server.fault = None
    assert weights().read_bytes() == WEIGHTS
    assert not list(server.home.rglob("*.incomplete"))


def test_a_full_disk_is_named_before_or_during_the_download(server, monkeypatch):
    def fill(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(ModelError, match=r"MB free.*HF_HOME"):
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        weights()
    assert server.sent == ["config.json"]
    with monkeypatch.context() as patch, pytest.raises(ModelError, match=r"No space left.*HF_HOME"):
        patch.setattr(file_download, "http_get", fill)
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
    with pytest.raises(ModelError, match="is damaged, and can't be downloaded again"):
        weights()
    server.fault, server.sent = None, []
    assert weights().with_name(file).read_bytes() == whole
    assert server.sent == [file]


def test_a_model_that_fails_to_load_is_hashed_on_the_next_run(server, monkeypatch):
    folder, hashed, hash_ = weights().parent, [], integrity._hashed
    monkeypatch.setattr(
        integrity, "_hashed", lambda file, *rest, **named: hashed.append(file) or hash_(file, *rest, **named)
    )
    assert "run this again" in str(damaged(APPEARANCE, folder))
    assert weights() in hashed


def test_a_users_folder_is_checked_and_never_changed(server, tmp_path):
    def listing():
        return {path: path.stat().st_mtime_ns for path in models.rglob("*")}

    models = tmp_path / "my models"
    for file in ("config.json", "model.safetensors"):
        huggingface_hub.hf_hub_download(APPEARANCE, file, local_dir=models / "dinov2-small")
    before, server.sent = listing(), []
    flip(weights(models))
    with pytest.raises(ModelError, match=r"model.safetensors has changed.*--local-dir '.*my models.*--force-download"):
        weights(models)
    assert listing() == before and not server.sent
