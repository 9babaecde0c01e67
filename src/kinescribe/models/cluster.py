"""Join a Ray cluster, or start a private one on this machine."""

import atexit
import logging
import os
import secrets
import shutil
import signal
import site
import socket
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from kinescribe.errors import KinescribeError
from kinescribe.storage.files import writing

LOCAL = "local"


@contextmanager
def ray_cluster(address: str) -> Iterator[Any]:
    """The `ray` module, connected. A program that has already called `ray.init` keeps its own cluster."""
    _check_listening(address)
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    home = {"HOME": str(Path.home())}
    with _local_only() if address == LOCAL else nullcontext():
        import ray

        if ray.is_initialized():
            yield ray
            return
        own = {"include_dashboard": False, "runtime_env": {"env_vars": home}} if address == LOCAL else {}
        try:
            _join(ray, address, own)
            yield ray
        finally:
            ray.shutdown()


def _join(ray: Any, address: str, options: Mapping[str, object]) -> None:
    handler = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except (ConnectionError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        cause = f"can't join Ray at {address} ({str(error)[:150]})"
        raise KinescribeError(f"{cause}; check it with `ray status`") from error
    if callable(handler) and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, handler)  # the handler that Ray installs ends the program with no message


@contextmanager
def _local_only() -> Iterator[None]:
    """Start Ray on loopback with a token. By default it takes work from anybody, and queries cloud metadata services.

    It doesn't ask if its home folder holds a cluster config. That folder must outlast Ray's processes, and those of
    an interrupted start are only ended at exit.
    """
    with writing(Path(tempfile.gettempdir())):
        home = tempfile.mkdtemp(prefix="kinescribe-ray-")
        atexit.register(shutil.rmtree, home, ignore_errors=True)
        Path(home, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    settings = {
        "HOME": home,
        "USERPROFILE": home,
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback only, on any system
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
    }
    with _environment(settings):
        yield


@contextmanager
def _environment(changes: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name in changes:
            os.environ.pop(name, None)
        os.environ.update(before)


def _check_listening(address: str) -> None:
    """Refuse an address at which nothing answers. Ray itself would go on trying it for many minutes."""
    if address in ("auto", LOCAL):
        return
    try:
        place = urlsplit(address if "://" in address else f"//{address}")
        socket.create_connection((place.hostname, place.port or 0), timeout=10).close()
    except (OSError, ValueError) as error:
        raise KinescribeError(f"no Ray cluster answers at {address}; give its HOST:PORT, or auto") from error
