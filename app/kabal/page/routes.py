"""The routes. All but `/` are the page's own business, and may change with any release."""

import asyncio
import io
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import cv2
import segno
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from kabal.page.guard import Access, Guard
from kabal.page.requests import REQUESTS
from kabal.page.room import SOLO, Room
from kabal.page.views import room_view
from kabal.reviews import spread_in
from kabal.wording.language import ENGLISH, codes, nearest, phrasebook, speaking, words
from kabal.wording.problems import problem_text
from kabal_engine.errors import KabalError
from kabal_engine.notation import as_object, names
from kabal_engine.problems import BrokenRules
from kabal_vision.arrays import Array
from kabal_vision.frames.pictures import decode_picture

STATIC = Path(__file__).with_name("static")
MOST_BYTES = {"request": 100_000, "peek": 1_000_000, "frame": 12_000_000, "photo": 60_000_000}
MOST_PAGES = 24
HEARTBEAT = 2.0  # seconds, so that a page can tell a quiet table from a lost connection

Handler = Callable[[Request], Awaitable[Response]]


class TooLarge(KabalError):
    pass


def application(room: Room, access: Access, open_to_phone: Callable[[], str]) -> ASGIApp:
    async def page(request: Request) -> Response:
        response = FileResponse(STATIC / "index.html")
        if access.is_secret(request.query_params.get("key")):
            access.remember(response)
        return response

    async def phrases(request: Request) -> Response:
        code = _language(request)
        book = phrasebook(code)
        languages = {one: phrasebook(one)["language"]["name"] for one in codes()}
        sections = {name: book[name] for name in ("language", "cards", "rules", "results", "page")}
        return JSONResponse({"code": code, "languages": languages} | sections)

    async def events(request: Request) -> Response:
        if len(room.listeners) >= MOST_PAGES:
            return JSONResponse({"error": f"{MOST_PAGES} pages are open already."}, 503)
        return StreamingResponse(_views(room, _language(request)), media_type="text/event-stream")

    async def ask(request: Request) -> Response:
        handle = REQUESTS.get(request.path_params["name"])
        if not handle:
            return JSONResponse({"error": "There is no such request."}, 404)
        try:
            data = as_object(json.loads(await _body(request, "request")), "A request")
        except (ValueError, RecursionError):
            raise KabalError("A request must be JSON.") from None
        return JSONResponse(await run_in_threadpool(handle, room, data) or {})

    async def film(request: Request) -> Response:
        kind, target = request.path_params["kind"], request.path_params["target"]
        seats = room.seats(target)
        with room.filming(target, request.headers.get("x-kabal", "")[:40]) as camera:
            if not camera or kind not in ("peek", "frame"):
                return JSONResponse({"dropped": True})
            data = await _body(request, kind)

            def wants_frame() -> bool:
                picture = _picture(data)
                if kind == "peek":
                    camera.preview = data
                return any([(s.wants_look if kind == "peek" else s.look)(picture) for s in seats])  # noqa: C419

            return JSONResponse({"wanted": await run_in_threadpool(wants_frame)})

    async def photo(request: Request) -> Response:
        picture = await run_in_threadpool(_picture, await _body(request, "photo"))
        if request.path_params["purpose"] == "spread":
            return JSONResponse(
                {"order": names(tuple(await run_in_threadpool(spread_in, picture)))}
            )
        await run_in_threadpool(room.solo.look, picture, is_photo=True)
        return JSONResponse({})

    async def picture(request: Request) -> Response:
        """A camera's newest frame, or else the last picture that was read, or one card of that."""
        target, card = request.path_params["target"], request.query_params.get("card")
        camera = room.cameras.get(target)
        if camera and camera.preview and not card:
            return Response(camera.preview, media_type="image/jpeg")
        part = await run_in_threadpool(room.seat(target if card else SOLO).shown, card)
        if part is None:
            return Response(status_code=404)
        return Response(cv2.imencode(".jpg", part)[1].tobytes(), media_type="image/jpeg")

    async def phone(_request: Request) -> Response:
        address = await run_in_threadpool(open_to_phone)
        code = segno.make(address, error="m").svg_data_uri(scale=8, border=3, light="#fff")
        response = JSONResponse({"address": address, "code": code})
        access.remember(response)
        return response

    routes = [
        Route("/", page),
        Route("/_page/phrases", phrases),
        Route("/_page/events", events),
        Route("/_page/picture/{target}", _answering(picture)),
        Route("/_page/ask/{name}", _answering(ask), methods=["POST"]),
        Route("/_page/film/{target}/{kind}", _answering(film), methods=["POST"]),
        Route("/_page/photo/{purpose}", _answering(photo), methods=["POST"]),
        Route("/_page/phone", _answering(phone), methods=["POST"]),
        Mount("/_page/static", StaticFiles(directory=STATIC)),
    ]
    return Guard(Starlette(routes=routes), access)


def _language(request: Request) -> str:
    wishes = request.headers.get("accept-language", "").split(",")[:20]
    return nearest([request.query_params.get("language", ""), *wishes]) or ENGLISH


def _answering(handler: Handler) -> Handler:
    async def answer(request: Request) -> Response:
        with speaking(_language(request)):
            try:
                return await handler(request)
            except BrokenRules as error:
                causes = " ".join(map(problem_text, error.problems))
                return JSONResponse({"error": f"{words('problems.broken')} {causes}"}, 400)
            except KabalError as error:
                return JSONResponse(
                    {"error": str(error)}, 413 if isinstance(error, TooLarge) else 400
                )
            except ClientDisconnect:
                return Response(status_code=400)

    return answer


async def _body(request: Request, kind: str) -> bytes:
    most, data = MOST_BYTES[kind], bytearray()
    too_large = TooLarge(words("server.too_large", count=f"{most / 10**6:g}"))
    length = request.headers.get("content-length", "")
    if length.isdecimal() and int(length) > most:
        raise too_large
    async for chunk in request.stream():
        data += chunk
        if len(data) > most:
            raise too_large
    return bytes(data)


def _picture(data: bytes) -> Array:
    try:
        return decode_picture(io.BytesIO(data), "The file")
    except KabalError as error:
        raise KabalError(f"{words('server.no_picture')} {error}") from None


async def _views(room: Room, language: str) -> AsyncIterator[str]:
    """The whole state each time, so that a page which was away misses nothing."""
    loop, stale, last = asyncio.get_running_loop(), asyncio.Event(), ""

    def wake() -> None:
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(stale.set)

    def view() -> str:
        with speaking(language):
            return json.dumps(room_view(room))

    room.listeners.add(wake)
    try:
        yield "retry: 1000\n\n"
        while not room.is_closed:
            stale.clear()
            if (now := await run_in_threadpool(view)) != last:
                yield f"data: {(last := now)}\n\n"
            while not stale.is_set():
                try:
                    await asyncio.wait_for(stale.wait(), HEARTBEAT)
                except TimeoutError:
                    yield "event: beat\ndata: \n\n"
    finally:
        room.listeners.discard(wake)
