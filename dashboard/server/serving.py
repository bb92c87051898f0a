"""Starts Streamlit under uvicorn, with the service's routes beside it."""

import socket
from collections.abc import Callable
from types import FrameType

import streamlit as st
import uvicorn
from starlette.middleware import Middleware

from dashboard import streamlit_internals, visit
from dashboard.drawing import plotly_route
from dashboard.frame.app import show_store, warm_up
from dashboard.server.history import WithHistoryScript
from dashboard.server.route_limits import RouteLimits
from sim.for_pages.charts import SEAT
from sim.for_pages.service import MOST_UPLOAD_BYTES, Gate, Settings, api_routes, sign_in_route

_THEME = {
    "theme.baseRadius": "0.5rem",
    "theme.light.primaryColor": "#54389B",
    "theme.light.textColor": "#1F2430",
    "theme.light.secondaryBackgroundColor": "#F3F4F7",
    "theme.dark.primaryColor": SEAT,
    "theme.dark.backgroundColor": "#12151C",
    "theme.dark.secondaryBackgroundColor": "#20242F",
}
_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "logger.level": "warning",
    "runner.postScriptGC": False,  # walking numba's objects would take most of a page's time
    "secrets.files": [],
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": MOST_UPLOAD_BYTES >> 20,
}


def serve(
    settings: Settings, listener: socket.socket, on_ready: Callable[[], None], is_service: bool
) -> None:
    """Returns after Ctrl-C or SIGTERM."""
    address, port = listener.getsockname()[:2]
    streamlit_internals.configure({**_SETTINGS, **_THEME, "server.address": address, "server.port": port})
    visit.begin(settings, is_service)

    def script() -> None:
        show_store(settings.store)

    routes = [plotly_route(), sign_in_route(settings, is_service)]
    if is_service:
        routes += api_routes(settings)
    middleware = [
        Middleware(Gate, settings, is_service),
        Middleware(RouteLimits, settings),
        Middleware(WithHistoryScript),
    ]
    app = st.App(script, routes=routes, middleware=middleware)
    options = uvicorn.Config(
        app, lifespan="on", log_level="error", proxy_headers=False, timeout_graceful_shutdown=3
    )
    warm_up(settings.store)
    _Server(options, on_ready).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, settings: uvicorn.Config, on_ready: Callable[[], None]) -> None:
        super().__init__(settings)
        self._on_ready = on_ready

    async def main_loop(self) -> None:
        self._on_ready()
        await super().main_loop()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """uvicorn's own would raise the signal again, inside the event loop."""
        self.should_exit = True
