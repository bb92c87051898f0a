"""Turns a token into a cookie that scripts cannot read, so that it outlasts a reload and is in no link."""

from urllib.parse import parse_qs

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from sim.errors import AleaError
from sim.service.access import identify
from sim.service.http.gate import COOKIE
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
  button.plain { background: none; color: inherit; text-decoration: underline; }
  [role=alert] { border-left: 3px solid #e69f00; padding-left: .8rem; }
</style>
<h1>Sign in to Alea</h1>PROBLEM
<form method="post">
  <label>The token that the organiser gave you <input name="token" type="password" autofocus></label>
  <button>Sign in</button> <button class="plain" name="out" value="1">Sign out</button>
</form>
<p><a href="HOME">Look around without signing in</a></p>
</html>
"""
_REFUSED = (
    '<p role="alert">That token is not valid here. Copy all of it, or ask the organiser for a new one.</p>'
)


def sign_in_route(settings: Settings, is_service: bool) -> Route:
    for_anyone, for_authors = ("./ladder", "./submit") if is_service else ("./", "./")
    page = _PAGE.replace("HOME", for_anyone)

    async def endpoint(request: Request) -> Response:
        if request.method != "POST":
            return HTMLResponse(page.replace("PROBLEM", ""))
        try:
            form = parse_qs((await limited_body(request, 1000)).decode(errors="replace"))
        except AleaError:
            form = {}
        token = form.get("token", [""])[0].strip()
        if "out" in form:
            response = RedirectResponse(for_anyone, 303)
            response.delete_cookie(COOKIE)
            return response
        if (await run_in_threadpool(identify, settings, token, False)).role == "visitor":
            return HTMLResponse(page.replace("PROBLEM", _REFUSED), 401)
        response = RedirectResponse(for_authors, 303)
        is_secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(COOKIE, token, _KEPT_SECONDS, secure=is_secure, httponly=True, samesite="lax")
        return response

    return Route(f"/{PATH}", endpoint, methods=["GET", "POST"])
