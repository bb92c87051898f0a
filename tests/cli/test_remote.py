"""What `alea submit --server` says when it cannot talk to the service."""

import http.client
import ssl

import pytest

from sim.cli.remote import Server
from sim.errors import AleaError
from tests.support.bot_files import write_bot


def test_an_untrusted_certificate_is_named_with_its_remedy(tmp_path, monkeypatch):
    def distrust(_connection):
        error = ssl.SSLCertVerificationError()
        error.verify_message = "self-signed certificate"
        raise error

    monkeypatch.setattr(http.client.HTTPSConnection, "connect", distrust)
    file = write_bot(tmp_path, "mine", "return view.legal[0]")
    with pytest.raises(AleaError, match=r"not trusted: self-signed certificate\. .*SSL_CERT_FILE"):
        Server("https://127.0.0.1:8443", None).submit(str(file), {})
