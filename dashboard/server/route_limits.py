"""Limits Streamlit's own routes, which would serve anyone without a bound."""

import contextlib
from collections import Counter, defaultdict, deque

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from dashboard.streamlit_internals import METRICS_PATH, UPLOAD_PATH, forget_upload
from sim.for_pages.common import AleaError
from sim.for_pages.service import VISITOR, Settings, Viewer, viewer_of

# Files that wait in the pages' upload boxes. The organiser has no limit.
MOST_FILES = {"author": 3, "visitor": 12}  # of each author, and of all visitors together


class RouteLimits:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._arriving: Counter[Viewer] = Counter()
        self._kept: defaultdict[Viewer, deque[str]] = defaultdict(deque)  # their paths, the oldest first

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"] if scope["type"] == "http" else ""
        if path.startswith(METRICS_PATH):
            await PlainTextResponse("Not Found", 404)(scope, receive, send)
        elif path.startswith(UPLOAD_PATH) and scope["method"] == "PUT":
            await self._take_upload(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _take_upload(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            viewer = await run_in_threadpool(viewer_of, self._settings, Headers(scope=scope))
        except AleaError:  # the page explains it
            viewer = VISITOR
        if viewer.is_organiser:
            await self._app(scope, receive, send)
            return
        most, kept = MOST_FILES[viewer.role], self._kept[viewer]
        if self._arriving[viewer] >= most:
            await PlainTextResponse("Too many uploads at once. Try again soon.", 429)(scope, receive, send)
            return
        self._arriving[viewer] += 1
        try:
            with contextlib.suppress(ClientDisconnect):
                await self._app(scope, receive, send)
        finally:
            self._arriving[viewer] -= 1
            kept.append(scope["path"])
            if len(kept) > most:
                forget_upload(kept.popleft())
