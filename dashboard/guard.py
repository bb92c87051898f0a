"""Keeps other sites' pages, open in the same browser, from reading the dashboard."""

import re

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Any port, since a tunnel may forward it from another.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)


def is_local(headers: Headers) -> bool:
    """A foreign Host is a name that was pointed at this machine; a foreign Origin is another site's page."""
    host = headers.get("host", "")
    return bool(_LOCAL_HOST.fullmatch(host)) and headers.get("origin") in (None, f"http://{host}")


class LocalOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or is_local(Headers(scope=scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            refusal = PlainTextResponse("Open the dashboard at 127.0.0.1 or localhost.", status_code=403)
            await refusal(scope, receive, send)
