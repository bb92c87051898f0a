"""Who is behind a request, and which requests get in at all."""

import ipaddress
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import cookie_parser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from sim.errors import AleaError
from sim.service.access import Viewer, identify, needs_tokens
from sim.service.settings import Settings

COOKIE = "alea_token"  # as Alea 0.1 set it, for every port alike
NO_STORE = "The service cannot use its store. Tell the organiser."
# Any port, since a tunnel may forward it from another.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_PROXYS_HEADER = re.compile(
    r"forwarded|via|x-forwarded-.*|x-real-ip|.*-(client|connecting)-ip", re.IGNORECASE
)


def is_local(headers: Mapping[str, str]) -> bool:
    """A foreign Host is a name that was pointed at this machine; a foreign Origin is another site's page."""
    host = headers.get("host", "")
    return bool(_LOCAL_HOST.fullmatch(host)) and headers.get("origin") in (None, f"http://{host}")


def cookie_name(headers: Mapping[str, str]) -> str:
    """A browser keeps one set of cookies for all the ports of a host."""
    port = re.search(r":([0-9]{1,5})$", headers.get("host", ""))
    return f"alea_session_{port[1]}" if port else "alea_session"


def viewer_of(settings: Settings, headers: Mapping[str, str]) -> Viewer:
    """`headers` ignore letter case. Ask at every action, so that a revoked token stops at once."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    is_direct = is_local(headers) and not any(map(_PROXYS_HEADER.fullmatch, headers))
    cookies = cookie_parser(headers.get("cookie", ""))
    secret = cookies.get(cookie_name(headers)) or cookies.get(COOKIE, "")
    return identify(settings, token if scheme.lower() == "bearer" else None, is_direct, secret)


def person_of(viewer: Viewer, headers: Mapping[str, str], peer: str | None) -> str | None:
    """Whom a limit counts: an author by name, a visitor by address. The organiser has no limits.

    `peer` is None for this machine. Only a proxy there is believed, and only the address that it added.
    """
    if viewer.role != "visitor":
        return None if viewer.is_organiser else f"author {viewer.name}"
    try:
        address = ipaddress.ip_address(peer or headers.get("x-forwarded-for", "").rpartition(",")[2].strip())
    except ValueError:
        return "visitor"
    if isinstance(address, ipaddress.IPv6Address):  # one machine can use a whole /64
        return f"visitor {address.ipv4_mapped or address.exploded[:19]}"
    return f"visitor {address}"


class Gate:
    """Lets in this machine's own browser; and where there are tokens, anyone but another site's page."""

    def __init__(self, app: ASGIApp, settings: Settings, is_open_to_others: bool) -> None:
        self._app, self._settings, self._is_open_to_others = app, settings, is_open_to_others

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unframed(message: Message) -> None:
            if message["type"] == "http.response.start":  # another site could lure a click on a framed page
                MutableHeaders(scope=message).setdefault("x-frame-options", "SAMEORIGIN")
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        try:
            refusal, status = await self._refusal(Headers(scope=scope)), 403
        except AleaError:  # so nobody's rights are known
            refusal, status = NO_STORE, 503
        if not refusal:
            if scope.get("http_version") == "1.0":  # nginx's default, which adds no header of its own
                MutableHeaders(scope=scope).append("via", "1.0 proxy")
            await self._app(scope, receive, send_unframed)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(refusal, status_code=status)(scope, receive, send)

    async def _refusal(self, headers: Headers) -> str | None:
        if is_local(headers):
            return None
        if not self._is_open_to_others:
            return "Open the dashboard at 127.0.0.1 or localhost."
        if not await run_in_threadpool(needs_tokens, self._settings):
            return "Open the service at 127.0.0.1 or localhost. To let others in, use `alea invite`."
        if "origin" in headers and _host_of(headers["origin"]) != headers.get("host", "").lower():
            return "Pages of other sites may not use this service. A proxy must forward the Host header."
        return None


def _host_of(origin: str) -> str | None:
    try:
        return urlsplit(origin).netloc.lower() or None
    except ValueError:
        return None
