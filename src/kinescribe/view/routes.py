"""What the review page can ask of its server."""

from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import quote

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from kinescribe.errors import KinescribeError, reading
from kinescribe.export import Options, formats_for
from kinescribe.review.draft import Draft
from kinescribe.view.desk import Desk, Order
from kinescribe.view.document import document
from kinescribe.view.guard import Guard
from kinescribe.view.opening import Opened
from kinescribe.view.stage import Stage

if TYPE_CHECKING:
    from kinescribe.film.frames import Film

_LARGEST_ORDER = 200_000


def application(opened: Opened, draft: Draft, secret: str) -> ASGIApp:
    picture: object = opened.picture
    routes: list[Route] = []
    if opened.picture is not None and not isinstance(opened.picture, Stage):
        picture, routes = _film_routes(opened, opened.picture)
    routes += _draft_routes(opened, Desk(draft), picture)
    app = Starlette(routes=[Mount(f"/{secret}", routes=routes)], exception_handlers={KinescribeError: _failure})
    return Guard(app, secret)


def _draft_routes(opened: Opened, desk: Desk, picture: object) -> list[Route]:
    formats = {one.name: one for one in formats_for(opened.description)}

    def page(_: Request) -> Response:
        with desk.lock:
            now, standing = replace(opened, description=desk.draft.description), desk.standing
        offered = [{"name": one.name, "title": one.title, "suffix": one.suffix} for one in formats.values()]
        return HTMLResponse(b"".join(document(now, picture, standing=standing, formats=offered)))

    async def order(request: Request) -> Response:
        if not 0 < int(request.headers.get("content-length", 0)) <= _LARGEST_ORDER:
            raise HTTPException(413, "That is too long")
        try:
            given = msgspec.json.decode(await request.body(), type=Order)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise HTTPException(400, f"That can't be done ({error})") from error
        return _json(await run_in_threadpool(desk.answer, given))

    def download(request: Request) -> Response:
        if not (chosen := formats.get(request.path_params["name"])):
            raise HTTPException(404)
        text = chosen.write(desk.draft.description, Options(source=opened.source, saved=opened.kept_in))
        name = quote(desk.draft.name.rpartition(".")[0] + chosen.suffix, safe="")
        headers = {"content-disposition": f"attachment; filename*=utf-8''{name}"}
        return Response(text, media_type="application/octet-stream", headers=headers)

    return [Route("/", page), Route("/order", order, methods=["POST"]), Route("/export/{name}", download)]


def _film_routes(opened: Opened, film: "Film") -> tuple[object, list[Route]]:
    from kinescribe.view.reel import Reel
    from kinescribe.view.screen import browser_type, faces, screen_of

    reel, media_type = Reel(film, opened.description.source.duration), browser_type(film)

    def whole(_: Request) -> Response:
        if not film.path.is_file():
            raise HTTPException(404)
        return FileResponse(film.path, media_type=media_type or "application/octet-stream")

    def piece(request: Request) -> Response:
        if request.path_params["number"] >= len(reel):
            raise HTTPException(404)
        with reading(film.path):
            return Response(reel.piece(request.path_params["number"]), media_type="application/octet-stream")

    def some_faces(request: Request) -> Response:
        with reading(film.path):
            return _json(faces(opened.description, film.path, request.query_params.getlist("track")))

    routes = [Route("/film", whole), Route("/piece/{number:int}", piece), Route("/faces", some_faces)]
    return screen_of(reel, plays_as_is=media_type is not None), routes


def _json(content: object) -> Response:
    return Response(msgspec.json.encode(content), media_type="application/json")


def _failure(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 422)
