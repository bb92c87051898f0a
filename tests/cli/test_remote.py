"""What `alea submit --server` says when it cannot talk to the service."""

import http.client
import ssl

import pytest

from sim.cli.remote import Server, _known_zone
from sim.errors import AleaError
from tests.support.bot_files import write_bot


def test_a_receipts_time_is_in_the_services_zone_if_that_is_known_here(monkeypatch):
    monkeypatch.setattr("sim.service.contests.times.local_zone", lambda: "here")
    zones = ["Europe/Berlin", "UTC+05:30", "../etc", "UTC+99:00", None, []]
    assert list(map(_known_zone, zones)) == ["Europe/Berlin", "UTC+05:30", *["here"] * 4]


def test_an_untrusted_certificate_is_named_with_its_remedy(tmp_path, monkeypatch):
    def distrust(_connection):
        error = ssl.SSLCertVerificationError()
        error.verify_message = "self-signed certificate"
        raise error

    monkeypatch.setattr(http.client.HTTPSConnection, "connect", distrust)
    file = write_bot(tmp_path, "mine", "return view.legal[0]")
    with pytest.raises(AleaError, match=r"not trusted: self-signed certificate\. .*SSL_CERT_FILE"):
        Server("https://127.0.0.1:8443", None).submit(str(file), {})
