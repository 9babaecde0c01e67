"""Serving the review page on loopback, until Ctrl-C."""

import secrets
import signal
import socket
from collections.abc import Callable

import uvicorn

from kinescribe.errors import KinescribeError
from kinescribe.review.draft import Draft
from kinescribe.view.opening import Opened
from kinescribe.view.routes import application


def serve(opened: Opened, draft: Draft, port: int, on_ready: Callable[[str], None]) -> None:
    """`on_ready` gets the page's address. Port 0 is any free one."""
    secret = secrets.token_hex(16)
    app = application(opened, draft, secret)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise KinescribeError(f"port {port} is taken or not allowed; choose another, or leave out --port") from error
    quiet = uvicorn.Config(app, lifespan="off", ws="none", log_level="critical", timeout_graceful_shutdown=1)
    server = uvicorn.Server(quiet)
    # Uvicorn raises a signal again once it has stopped. Here that is the usual way to end, not a failure.
    before = {number: signal.signal(number, server.handle_exit) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        on_ready(f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}/")
        server.run([listener])
    finally:
        listener.close()
        for number, handler in before.items():
            signal.signal(number, handler)
