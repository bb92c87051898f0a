"""What a real service answers."""

import io
import shutil
import zipfile

from tests.release.outputs import STORES, Fields, alea
from tests.support.bot_files import bot_source, write_bot
from tests.support.service import request, service_of

_ANNS_TOKEN = "example"
_BOT = "/api/bots/chip-trick/Ann/mine"


def routes(folder):
    store = shutil.copytree(STORES / "format_1_service", folder / "store")
    fields, facts = Fields(), {}
    # The first placement never ends, so the other ladders keep their arrivals.
    with service_of(store, "--workers", 0, "--placement-games", "100M") as (_, url):

        def ask(title, path, body=None, token=_ANNS_TOKEN):
            answer = request(url, path, title.split()[0], body, token)
            kind = answer.headers.get("content-type", "").partition(";")[0]
            facts[title] = {"status": answer.status, "content type": kind}
            if kind == "application/json":
                fields.add(f"{title}: json", answer.json)
            return answer

        broken = write_bot(folder, "broken", "raise ValueError")
        status, receipt = alea(f"submit '{broken}' --server {url} --token {_ANNS_TOKEN}")
        facts["alea submit --server, refused: exit status"] = {"value": status}
        fields.add("alea submit --server: json", receipt)
        for number in (1, receipt["id"]):
            ask("GET /api/submissions/ID", f"/api/submissions/{number}")
        for players in (2, 3, 4):
            ask("GET /api/ladders/GAME/PLAYERS", f"/api/ladders/chip-trick/{players}", token=None)
        source = ask("GET /api/bots/GAME/AUTHOR/NAME", f"{_BOT}?version=2a17806d")
        facts["the zip of a bot"] = {"value": zipfile.ZipFile(io.BytesIO(source.body)).namelist()}
        ask("GET /api/bots/GAME/AUTHOR/NAME, of no such version", f"{_BOT}?version=ffffffff")
        ask("GET /api/submissions/ID, without a token", "/api/submissions/1", token=None)
        ask("GET /api/submissions/ID, of another author", "/api/submissions/2")
        ask("GET /api/ladders/GAME/PLAYERS, of no such game", "/api/ladders/chess/2")
        ask("GET /api/nothing", "/api/nothing")
        ask("DELETE /api/bots/GAME/AUTHOR/NAME", _BOT)
        query = "file=late.py&function=late&game=chip-trick&description=Late"
        ask("POST /api/submissions", f"/api/submissions?{query}", bot_source("late").encode())
        ask("GET /sign-in", "/sign-in", token=None)
        ask("POST /sign-in", "/sign-in", f"token={_ANNS_TOKEN}".encode(), token=None)
    return facts | fields.facts()
