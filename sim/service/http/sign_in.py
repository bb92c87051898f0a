"""Turns a token into a session, whose cookie scripts cannot read. It outlasts a reload and is in no link."""

from urllib.parse import parse_qs

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from sim.errors import AleaError
from sim.service.access import end_session, start_session
from sim.service.http.gate import COOKIE, NO_STORE, cookie_name
from sim.service.http.routes import limited_body
from sim.service.settings import Settings

PATH = "sign-in"
_KEPT_SECONDS = 180 * 24 * 3600
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in · Alea</title><link rel="icon" href="data:,">
<style>
  :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; }
  body { max-width: 26rem; margin: 4rem auto; padding: 0 1rem; }
  input, button { font: inherit; padding: .5rem .8rem; margin: .3rem 0; border-radius: .5rem; }
  input { width: 100%; box-sizing: border-box; border: 1px solid #8a909a; }
  button { border: 0; background: #54389b; color: white; cursor: pointer; }
  [role=alert] { border-left: 3px solid #e69f00; padding-left: .8rem; }
</style>
<h1>Sign in to Alea</h1>PROBLEM
<form method="post">
  <label>The token that the organiser gave you <input name="token" type="password" autofocus></label>
  <button>Sign in</button>
</form>
<p><a href="./">Look around without signing in</a></p>
</html>
"""
_REFUSED = (
    '<p role="alert">That token is not valid here. Copy all of it, or ask the organiser for a new one.</p>'
)


def sign_in_route(settings: Settings, is_service: bool) -> Route:
    def answer(request: Request, form: dict[str, list[str]]) -> Response:
        secret = None
        if "out" not in form and not (secret := start_session(settings.store, form.get("token", [""])[0])):
            return HTMLResponse(_PAGE.replace("PROBLEM", _REFUSED), 401)
        response = RedirectResponse("./submit" if secret and is_service else "./", 303)
        name = cookie_name(request.headers)
        for earlier in (name, COOKIE):
            if end_session(settings.store, request.cookies.get(earlier, "")):
                response.delete_cookie(earlier)
        if secret:
            is_secure = request.headers.get("origin", "").startswith("https:")
            response.set_cookie(name, secret, _KEPT_SECONDS, secure=is_secure, httponly=True, samesite="lax")
        return response

    async def endpoint(request: Request) -> Response:
        if request.method != "POST":
            return HTMLResponse(_PAGE.replace("PROBLEM", ""))
        try:
            form = parse_qs((await limited_body(request, 1000)).decode(errors="replace"))
        except AleaError:
            form = {}
        try:
            return await run_in_threadpool(answer, request, form)
        except AleaError:
            return HTMLResponse(_PAGE.replace("PROBLEM", f'<p role="alert">{NO_STORE}</p>'), 503)

    return Route(f"/{PATH}", endpoint, methods=["GET", "POST"])
