"""What the review page can ask of its server. `?clip=NAME` says which of a file's clips a request is about."""

from itertools import chain
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import quote

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from kinescribe.errors import KinescribeError, reading
from kinescribe.export import Options, formats_for
from kinescribe.progress import silent
from kinescribe.review.opening.opened import Opened
from kinescribe.review.page.document import document
from kinescribe.review.page.sharing import shared_page
from kinescribe.review.playback.bodies import PlayedBodies
from kinescribe.review.server.downloads import PAGE, downloads_of
from kinescribe.review.server.editor import Editor, EditRequest, OpenClips
from kinescribe.review.server.guard import Guard

if TYPE_CHECKING:
    from kinescribe.film.media.frames import Film

Order = TypeVar("Order")
_LARGEST_ORDER = 200_000
_BYTES = "application/octet-stream"


def application(clips: OpenClips, secret: str) -> ASGIApp:
    return Guard(Starlette(routes=[Mount(f"/{secret}", app=review_app(clips))]), secret)


def review_app(clips: OpenClips) -> ASGIApp:
    """It has no guard of its own."""
    played, routes = None, list[Route]()
    if (film := clips.first.picture) is not None and not isinstance(film, PlayedBodies):
        played, routes = _film_routes(clips.first, film)
    routes += _draft_routes(clips, played)
    return Starlette(routes=routes, exception_handlers={KinescribeError: failure})


def _draft_routes(clips: OpenClips, played: object) -> list[Route]:
    def clip_of(request: Request) -> Editor:
        return clips.called(request.query_params.get("clip"))

    def page(request: Request) -> Response:
        clip = clip_of(request)
        with clip.lock:
            now, standing = clip.corrected, clip.standing
        more = {"standing": standing, "downloads": downloads_of(now), "clips": clips.first.clips}
        return HTMLResponse(b"".join(document(now, played or now.picture, (), **more)))

    async def order(request: Request) -> Response:
        given = await order_in(request, EditRequest)
        return as_json(await run_in_threadpool(lambda: clip_of(request).answer(given)))

    def download(request: Request) -> Response:
        return _download(clip_of(request).corrected, request)

    return [Route("/", page), Route("/order", order, methods=["POST"]), Route("/export/{name}", download)]


def _download(opened: Opened, request: Request) -> Response:
    name, asked = request.path_params["name"], request.query_params
    if not (file := next((one.file for one in downloads_of(opened).files if one.name == name), None)):
        raise HTTPException(404)
    headers = {"content-disposition": f"attachment; filename*=utf-8''{quote(file, safe='')}"}
    if name == PAGE:  # a long film takes minutes; its first part is made now, while a failure can still be told
        parts = shared_page(opened, silent)
        return StreamingResponse(chain([next(parts)], parts), media_type=_BYTES, headers=headers)
    (chosen,) = (one for one in formats_for(opened.description) if one.name == name)
    options = Options(
        start_timecode=asked.get("start_timecode", "").strip() or None,
        reading=opened.options,
        non_drop="non_drop" in asked,
        source=opened.source,
        saved=opened.kept_in,
    )
    chosen.check(options)
    return Response(chosen.write(opened.description, options), media_type=_BYTES, headers=headers)


def _film_routes(opened: Opened, film: "Film") -> tuple[object, list[Route]]:
    from kinescribe.review.playback.film import browser_type, faces, played_film
    from kinescribe.review.playback.transcode import Transcoder

    transcoder, media_type = Transcoder(film, 0, opened.description.source.duration), browser_type(film)

    def whole(_: Request) -> Response:
        if not film.path.is_file():
            raise HTTPException(404)
        return FileResponse(film.path, media_type=media_type or _BYTES)

    def piece(request: Request) -> Response:
        if request.path_params["number"] >= len(transcoder):
            raise HTTPException(404)
        with reading(film.path):
            return Response(transcoder.piece(request.path_params["number"]), media_type=_BYTES)

    def some_faces(request: Request) -> Response:
        with reading(film.path):
            return as_json(faces(opened.description, film.path, request.query_params.getlist("track")))

    routes = [Route("/film", whole), Route("/piece/{number:int}", piece), Route("/faces", some_faces)]
    return played_film(transcoder, plays_as_is=media_type is not None), routes


async def order_in(request: Request, kind: type[Order]) -> Order:
    if not 0 < int(request.headers.get("content-length", 0)) <= _LARGEST_ORDER:
        raise HTTPException(413, "That is too long")
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise HTTPException(400, f"That can't be done ({error})") from error


def as_json(content: object) -> Response:
    return Response(msgspec.json.encode(content), media_type="application/json")


def failure(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 422)
