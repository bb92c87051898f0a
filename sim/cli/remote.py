"""Submits a bot to a service, and waits for its check."""

import http.client
import json
import os
import re
import ssl
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

from sim.errors import AleaError, InvalidOptionError
from sim.paths import user_path
from sim.players.bundle import read_bundle, zipped
from sim.players.given_values import split_text
from sim.players.text import one_line
from sim.service.contests import times
from sim.service.db.submissions import Receipt
from sim.service.settings import MOST_UPLOAD_BYTES
from sim.service.submissions.receipts import UploadTooLargeError
from sim.store.bot_files import ENTRY

_PATIENCE_SECONDS, _POLL_SECONDS, _TRIES = 60, 0.3, 100
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Answer(NamedTuple):
    receipt: Receipt
    notes: list[str]
    zone: str  # in which the notes give their times


def _known_zone(zone: object) -> str:
    """An older service names none."""
    is_offset = re.fullmatch(r"UTC[+-][01][0-9]:[0-5][0-9]", str(zone))
    return str(zone) if is_offset or zone in times.zone_names() else times.local_zone()


class _UnreachableError(AleaError):
    pass


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would take the token to a host that the user did not name."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Server:
    def __init__(self, url: str, token: str | None) -> None:
        self.url, self._token = url.strip().rstrip("/"), (token or "").strip()
        try:
            parts = urlsplit(self.url)
            is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or parts.query or parts.fragment or not self.url.isascii():
            raise InvalidOptionError(
                f"--server cannot be {url[:80]!r}. Give its address, such as http://127.0.0.1:8501."
            )
        if not re.fullmatch(r"[!-~]*", self._token):
            raise InvalidOptionError("The token has spaces or unusual characters. Copy it again.")
        is_local = parts.hostname in _LOOPBACK
        self.is_token_exposed = bool(self._token) and parts.scheme == "http" and not is_local
        proxies = urllib.request.ProxyHandler({} if is_local else None)
        self._opener = urllib.request.build_opener(_NoRedirects, proxies)

    def submit(self, name: str, details: dict[str, str | None]) -> Answer:
        """The files are read here, but not run."""
        name, values = split_text(name)
        with_function = None if os.path.lexists(name) else re.fullmatch(r"(.+):(\w+)", name)
        path, function = with_function.groups() if with_function else (name, None)
        bundle = read_bundle(user_path(path))
        bundle = bundle.with_values(bundle.values | values)
        is_single = len(bundle.files) == 1 and (bundle.entry != ENTRY or path.lower().endswith(".py"))
        content = bundle.files[bundle.entry] if is_single else zipped(bundle.as_folder())
        if len(content) > MOST_UPLOAD_BYTES:
            raise UploadTooLargeError
        file = bundle.entry if is_single else f"{user_path(path).absolute().stem}.zip"
        details = {**details, "file": file, "function": function}
        query = {key: value for key, value in details.items() if value}
        return self._receipt(f"/api/submissions?{urlencode(query)}", content)

    def checked(self, number: int, on_waiting: Callable[[], None]) -> Answer:
        """The service may restart meanwhile: the submission is on its disk."""
        failures = 0
        while True:
            try:
                answer = self._receipt(f"/api/submissions/{number}")
                if answer.receipt.outcome != "waiting":
                    return answer
            except _UnreachableError as error:
                if (failures := failures + 1) == _TRIES:
                    received = f" It has received submission {number}, so do not send it again."
                    raise AleaError(error, received) from None
            on_waiting()
            time.sleep(_POLL_SECONDS)

    def _receipt(self, path: str, content: bytes | None = None) -> Answer:
        headers = {"content-type": "application/octet-stream"}
        headers |= {"authorization": f"Bearer {self._token}"} if self._token else {}
        try:
            request = urllib.request.Request(self.url + path, content, headers)
            with self._opener.open(request, timeout=_PATIENCE_SECONDS) as response:
                answer = json.loads(response.read(MOST_UPLOAD_BYTES))
            notes = [str(note) for note in answer["notes"]]
            return Answer(Receipt.model_validate(answer), notes, _known_zone(answer.get("zone")))
        except urllib.error.HTTPError as error:
            raise self._refusal(error) from None
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, ssl.SSLCertVerificationError):
                raise AleaError(
                    f"The certificate of {self.url} is not trusted: {cause.verify_message.rstrip('.')}. "
                    "If the organiser made it, ask for its file, and set SSL_CERT_FILE to that path."
                ) from None
            raise _UnreachableError(f"Cannot reach {self.url}: {cause}. Check that it is running.") from None
        except (ValueError, KeyError, TypeError):
            raise AleaError(f"{self.url} does not answer as `alea serve` does. Check the address.") from None

    def _refusal(self, error: urllib.error.HTTPError) -> AleaError:
        text = error.read(10_000).decode(errors="replace")
        try:
            cause = one_line(str(json.loads(text)["error"]), 1000)
        except (ValueError, KeyError, TypeError):
            said = f": {one_line(text, 200)}" if error.headers.get_content_type() == "text/plain" else "."
            kind = _UnreachableError if error.code in (502, 503, 504) else AleaError
            return kind(f"{self.url} answered with status {error.code}{said} Is `alea serve` running there?")
        if error.code == 401:
            return AleaError(f"{cause} Give it with --token, or in ALEA_TOKEN.")
        return AleaError(cause)
