"""The HTTP interface. docs/service.md describes it; it parses, calls one function and answers."""

import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from sim.errors import AleaError
from sim.players.bundle import zipped
from sim.service.access import NotAllowedError, NotFoundError, OverLimitError, Viewer, refuse_near_miss
from sim.service.contests.entries import zone_for
from sim.service.db.submissions import Receipt
from sim.service.http.gate import NO_STORE, viewer_of
from sim.service.ladders import standings
from sim.service.settings import MOST_UPLOAD_BYTES, Settings
from sim.service.submissions import receipts
from sim.service.submissions.receipts import UploadTooLargeError
from sim.store.files import StoreWriteError

Handler = Callable[[Settings, Viewer, Request, bytes], Any]
_STATUS = {  # the first that fits
    UploadTooLargeError: 413,
    OverLimitError: 429,
    NotAllowedError: 403,
    NotFoundError: 404,
    StoreWriteError: 503,
    AleaError: 400,
}
_PRIVATE = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


class _Number(IntegerConvertor):
    regex = "[0-9]{1,18}"  # Python refuses to read a very long one


def api_routes(settings: Settings) -> list[Route]:
    register_url_convertor("number", _Number())
    bot = "/api/bots/{game}/{author}/{name}"
    table: list[tuple[str, str, Handler]] = [
        ("POST", "/api/submissions", _submit),
        ("GET", "/api/submissions/{number:number}", _receipt),
        ("GET", "/api/ladders/{game}/{players:number}", _ladder),
        ("GET", bot, _source),
        ("DELETE", bot, _retire),
    ]
    routes = [Route(path, _endpoint(settings, handler), methods=[method]) for method, path, handler in table]
    rest = Route("/api/{rest:path}", _endpoint(settings, _unknown), methods=["GET", "POST", "PUT", "DELETE"])
    return [*routes, rest]


def _endpoint(settings: Settings, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        viewer = None
        try:
            viewer = await run_in_threadpool(viewer_of, settings, request.headers)
            body = b""
            if handler is _submit:
                viewer.must_be_known("submit a bot")  # before the upload is taken in
                body = await limited_body(request, MOST_UPLOAD_BYTES)
            answer = await run_in_threadpool(handler, settings, viewer, request, body)
        except AleaError as error:
            status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
            if status == 403 and viewer and viewer.role == "visitor":
                return JSONResponse({"error": str(error)}, 401, {**_PRIVATE, "www-authenticate": "Bearer"})
            # The store's own errors name its files.
            is_internal = status == 503 or str(settings.store) in str(error)
            if is_internal and not (viewer and viewer.is_organiser):
                return JSONResponse({"error": NO_STORE}, 503)
            return JSONResponse({"error": str(error)}, status, _PRIVATE)
        if isinstance(answer, bytes):
            return Response(answer, headers=_PRIVATE, media_type="application/zip")
        return JSONResponse(answer, 202 if handler is _submit else 200, _PRIVATE)

    return endpoint


async def limited_body(request: Request, most: int) -> bytes:
    length, body = request.headers.get("content-length", ""), bytearray()
    if length.isdecimal() and int(length) > most:
        raise UploadTooLargeError
    with contextlib.suppress(ClientDisconnect):
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                raise UploadTooLargeError
        return bytes(body)
    raise AleaError("Only a part of the upload arrived. Send it again.")


def _as_json(settings: Settings, receipt: Receipt) -> dict[str, Any]:
    notes, zone = receipts.notes_on(settings.store, receipt), zone_for(settings.store, receipt.author)
    return {**receipt.model_dump(mode="json"), "notes": notes, "zone": zone}


def _submit(settings: Settings, viewer: Viewer, request: Request, body: bytes) -> dict[str, Any]:
    query = request.query_params
    details = {name: query.get(name) for name in ("function", "game", "description", "author")}
    if viewer.is_organiser and (author := details["author"]):
        refuse_near_miss(settings.store, author)
    receipt = receipts.receive(settings, viewer, query.get("file", "bot.py"), body, **details)
    return _as_json(settings, receipt)


def _receipt(settings: Settings, viewer: Viewer, request: Request, _: bytes) -> dict[str, Any]:
    return _as_json(settings, receipts.receipt(settings.store, viewer, request.path_params["number"]))


def _ladder(settings: Settings, viewer: Viewer, request: Request, _: bytes) -> dict[str, Any]:
    board, arrivals = standings.ladder(settings.store, **request.path_params)
    waiting = [{**each._asdict(), "bot": each.bot.model_dump()} for each in arrivals]
    return {**board.model_dump(mode="json"), "arrivals": waiting}


def _source(settings: Settings, viewer: Viewer, request: Request, _: bytes) -> bytes:
    version = request.query_params.get("version", "")
    return zipped(receipts.source(settings.store, viewer, version=version, **request.path_params))


def _retire(settings: Settings, viewer: Viewer, request: Request, _: bytes) -> dict[str, Any]:
    receipts.retire(settings.store, viewer, **request.path_params)
    return {"outcome": "retired"}


def _unknown(settings: Settings, viewer: Viewer, request: Request, _: bytes) -> None:
    raise NotFoundError("There is no such route. The service's docs/service.md lists them.")
