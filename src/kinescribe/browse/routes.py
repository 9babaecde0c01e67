"""The library page's server. It has the review page's guard, and serves that page too, for each file that is opened."""

from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from kinescribe.browse.cards import LONGEST_LOOP
from kinescribe.browse.library import Library
from kinescribe.browse.shelves import Asked, Number, overview_of, shelf_of
from kinescribe.errors import KinescribeError
from kinescribe.library.exporting import whole_library
from kinescribe.library.tags import Verdict
from kinescribe.review.page.document import page_of
from kinescribe.review.server.guard import Guard
from kinescribe.review.server.routes import as_json, failure, order_in

_PAGE = Path(__file__).with_name("page")


class Tagging(msgspec.Struct, forbid_unknown_fields=True):
    clip: Number
    tag: str
    verdict: Verdict


def application(library: Library, secret: str) -> ASGIApp:
    def page(_: Request) -> Response:
        data = {"folder": library.name, "tagsFile": library.tags.path.name}
        return HTMLResponse(page_of(_PAGE, data))

    def overview(_: Request) -> Response:
        with library.scope() as scope:
            return as_json(overview_of(scope, library.failed))

    async def shelf(request: Request) -> Response:
        return as_json(await run_in_threadpool(shelved, await order_in(request, Asked)))

    def shelved(asked: Asked) -> object:
        library.catch_up()
        with library.scope(asked.filter, asked.like and asked.like[0]) as scope:
            return shelf_of(scope, asked, library.folder)

    async def tag(request: Request) -> Response:
        order = await order_in(request, Tagging)
        return as_json(await run_in_threadpool(library.tag, order.clip, order.tag, order.verdict))

    def frames(request: Request) -> Response:
        clip, start, end = (request.path_params[name] for name in ("clip", "start", "end"))
        return as_json(library.frames_of(clip, start, min(end, start + LONGEST_LOOP)))

    def export(request: Request) -> Response:
        name = f"library.{request.path_params['kind']}"
        content = whole_library(library.db, Path(name), library.folder)
        return Response(
            content,
            headers={"content-disposition": f"attachment; filename={name}"},
            media_type="application/octet-stream",
        )

    async def review(scope: Scope, receive: Receive, send: Send) -> None:
        await (await run_in_threadpool(library.review_of, scope["path_params"]["file"]))(scope, receive, send)

    routes = [
        Route("/", page),
        Route("/overview", overview),
        Route("/shelf", shelf, methods=["POST"]),
        Route("/tag", tag, methods=["POST"]),
        Route("/frames/{clip:int}/{start:float}/{end:float}", frames),
        Route("/export/{kind}", export),
        Mount("/review/{file:int}", app=review),
    ]
    return Guard(
        Starlette(routes=[Mount(f"/{secret}", routes=routes)], exception_handlers={KinescribeError: failure}), secret
    )
