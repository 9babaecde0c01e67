"""Serving the review page on loopback, until it is told to stop."""

import secrets
import socket
from collections.abc import Callable

import uvicorn

from kinescribe.errors import KinescribeError
from kinescribe.review.opening.opened import Opened
from kinescribe.review.server.editor import OpenClips
from kinescribe.review.server.routes import application
from kinescribe.signals import on_stop


def serve(opened: Opened, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until a signal comes, and then save. `on_ready` gets the page's address. Port 0 is any free one."""
    secret, clips = secrets.token_hex(16), OpenClips(opened)
    app = application(clips, secret)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise KinescribeError(f"port {port} is taken or not allowed; choose another, or leave out --port") from error
    quiet = uvicorn.Config(app, lifespan="off", ws="none", log_level="critical", timeout_graceful_shutdown=1)
    server = uvicorn.Server(quiet)
    # Uvicorn raises a signal again once it has stopped. Here that is the usual way to end, not a failure.
    with on_stop(server.handle_exit), listener:
        on_ready(f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}/")
        server.run([listener])
        clips.close()
