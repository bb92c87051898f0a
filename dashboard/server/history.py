"""Puts `history.js` into every page's head. A script that a page drew would come after its first link."""

from pathlib import Path

from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from dashboard.page import all_pages
from dashboard.streamlit_internals import INDEX_FILE


class WithHistoryScript:
    def __init__(self, app: ASGIApp) -> None:
        script = Path(__file__).with_name("history.js").read_text(encoding="utf-8")
        self._index = INDEX_FILE.read_text(encoding="utf-8").replace(
            "<head>", f"<head><script>{script}</script>"
        )
        self._app, self._paths = app, {"/", *(f"/{page.path}" for page in all_pages(with_service=True))}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] == "GET" and scope["path"] in self._paths:
            await HTMLResponse(self._index, headers={"Cache-Control": "no-cache"})(scope, receive, send)
        else:
            await self._app(scope, receive, send)
