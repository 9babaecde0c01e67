"""A review server in this process, and a film whose picture tells the time."""

import socket
import threading
from contextlib import contextmanager

import numpy as np
import uvicorn
from films import write_film

import kinescribe
from kinescribe.progress import silent
from kinescribe.review.opening.opened import open_file
from kinescribe.review.server.editor import OpenClips
from kinescribe.review.server.routes import application
from kinescribe.storage.files import sha256_of

SECRET = "secret"
RATE = 10


def served(path, **options):
    """The review page's address."""
    return serving(application(OpenClips(open_file(path, None, None, silent, **options)), SECRET))


@contextmanager
def serving(app):
    server = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_level="error", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/{SECRET}/"
        finally:
            server.should_exit = True
            thread.join()


def grey_at(second):
    return 20 + 14 * (int(second) % 16)


def saved_with_film(description, film, **options):
    """The film gets lighter with each second."""
    frames = range(int(description.source.duration * RATE))
    write_film(film, [np.full((90, 160, 3), grey_at(n / RATE), np.uint8) for n in frames], RATE, **options)
    description.source.path, description.source.sha256, description.source.fps = str(film), sha256_of(film), RATE
    kinescribe.save(description, film.with_suffix(".json"))
    return film.with_suffix(".json")
