"""Serving a page on loopback, until it is told to stop."""

import secrets
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from kinescribe.errors import KinescribeError
from kinescribe.signals import on_stop


def serve(
    application: Callable[[str], ASGIApp], save: Callable[[], None], port: int, on_ready: Callable[[str], None]
) -> None:
    """Serve until a signal comes, and then save. `application` gets a secret, and `on_ready` the page's address.

    Port 0 is any free one.
    """
    secret = secrets.token_hex(16)
    app = application(secret)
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
        save()
