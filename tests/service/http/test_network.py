"""Two services on a server, and an author on another machine. Each machine is a network namespace.

One service is behind the nginx of docs/servers.md. The other listens on the network itself.
"""

import json
import os
import re
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pytest

from sim.service import access
from sim.service.submissions import receipts
from sim.store import Store
from tests.support.bot_files import bot_source, write_bot
from tests.support.browser import Tab, open_browser
from tests.support.cluster import HOLD, enter, unshare_as_root
from tests.support.processes import ALEA, Command, require, run
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

SERVER, LAPTOP = "10.77.0.1", "10.77.0.2"
PROXIED, DIRECT = f"https://{SERVER}", f"http://{SERVER}:8502"
MANUAL = Path(__file__).parents[3] / "docs" / "servers.md"


class Network(NamedTuple):
    folder: Path
    on_server: list
    on_laptop: list

    def store(self, url):
        return Store(self.folder / url.partition(":")[0])

    def status(self, url, *flags, machine=None):
        curl = ["curl", "--silent", "--noproxy", "*", "--cacert", self.folder / "fullchain.pem"]
        words = [*(machine or self.on_laptop), *curl, "-o", os.devnull, "-w", "%{http_code}", *flags, url]
        return int(subprocess.run(words, capture_output=True).stdout)


def cabled(stack):
    """The words that run a command on each of two machines, which reach only each other."""
    if subprocess.run([*unshare_as_root(), "--net", "true"], capture_output=True).returncode:
        pytest.skip("this system does not allow namespaces")
    server = stack.enter_context(Command([*unshare_as_root(), "--net", *HOLD]))
    server.wait_for("ready")
    laptop = stack.enter_context(Command([*enter(server), "unshare", "--net", *HOLD]))
    laptop.wait_for("ready")
    cable = f"link add eth0 type veth peer name eth0 netns {laptop.pid}\n"
    for machine, address, first in ((server, SERVER, cable), (laptop, LAPTOP, "")):
        lines = f"{first}link set lo up\naddress add {address}/24 dev eth0\nlink set eth0 up"
        subprocess.run([*enter(machine), "ip", "-batch", "-"], input=lines, text=True, check=True)
    return enter(server), enter(laptop)


def nginx_in(folder):
    """Only the certificate's folder differs from the manual."""
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=alea"
    files = f"-addext subjectAltName=IP:{SERVER} -keyout key.pem -out fullchain.pem"
    subprocess.run(f"{request} {files}".split(), cwd=folder, check=True, capture_output=True)
    (server,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"user root; daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {temporary} {server.replace('/etc/ssl/alea', str(folder))} }}"
    )
    return ["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    require("curl", "ip", "nginx", "nsenter", "openssl", "unshare")
    with ExitStack() as stack:
        network = Network(tmp_path_factory.mktemp("network"), *cabled(stack))

        def start(*words):
            return stack.enter_context(Command([*network.on_server, *words]))

        idle = ("--workers", 0, "--placement-games", 6)
        services = [
            start(ALEA, "serve", *idle, "--results", network.store(url), *flags)
            for url, flags in ((PROXIED, ()), (DIRECT, ("--host", SERVER, "--port", 8502)))
        ]
        start(*nginx_in(network.folder)).wait_for((network.folder / "pid").exists)
        for service in services:
            service.wait_for("The service is at")
        assert ["unencrypted" in service.stderr for service in services] == [False, True]
        yield network
        assert ["Traceback" in service.stderr for service in services] == [False, False]


def test_before_any_token_is_issued_nobody_on_the_network_is_the_organiser(network):
    receipt, as_local = "/api/submissions/1", ("--header", "Host: 127.0.0.1:8501")
    assert network.status(f"http://127.0.0.1:8501{receipt}", machine=network.on_server) == 404
    assert network.status(PROXIED + receipt) == 403
    assert network.status(PROXIED + receipt, *as_local) == 401
    assert network.status(DIRECT + receipt) == network.status(DIRECT + receipt, *as_local) == 401
    assert network.status(f"{DIRECT}/api/ladders/216/2") == 200
    assert network.status(f"http://{SERVER}:8501/") == 0  # no connection


@pytest.fixture(scope="module")
def tokens(network):
    names = {PROXIED: "ann", DIRECT: "bob"}
    return {url: access.issue(network.store(url), [name])[name] for url, name in names.items()}


def test_the_command_submits_through_the_proxy_once_it_trusts_the_certificate(network, tokens, tmp_path):
    words = [*network.on_laptop, ALEA, "submit", write_bot(tmp_path, "mine"), "--server", PROXIED, "--json"]
    env = {"ALEA_TOKEN": tokens[PROXIED], "no_proxy": "*"}
    refused = run(words, env=env)
    assert (refused.returncode, "certificate" in refused.stderr) == (2, True)
    result = run(words, env=env | {"SSL_CERT_FILE": network.folder / "fullchain.pem"})
    assert (result.returncode, json.loads(result.stdout)["outcome"]) == (0, "registered")


@pytest.mark.browser
def test_one_browser_signs_in_to_both_services_uploads_and_signs_out_of_one(network, tokens):
    def on_laptop(program):
        script = network.folder / "browser"
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*network.on_laptop, program])} "$@"\n')
        script.chmod(0o755)
        return script

    flags = [f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {SERVER}", "--no-proxy-server"]
    with open_browser(on_laptop, flags) as browser:
        context = browser.new_context(ignore_https_errors=True)
        tabs = {url: Tab(context, SERVER).sign_in(url, token) for url, token in tokens.items()}
        cookies = {each["name"]: each for each in context.cookies() if each["httpOnly"]}
        assert {name: each["secure"] for name, each in cookies.items()} == {
            "alea_session": True,
            "alea_session_8502": False,
        }
        for (url, tab), author in zip(tabs.items(), ("ann", "bob"), strict=True):
            tab.page.bring_to_front()
            tab.page.get_by_text(f"alea submit my_bot.py --server {url} --token").wait_for()
            source = bot_source("large") + "#" * (2 << 20)  # over nginx's own limit
            file = {"name": "large.py", "mimeType": "text/x-python", "buffer": source.encode()}
            with tab.page.expect_response(re.compile("upload_file")):
                tab.page.locator("input[type=file]").set_input_files(file)
            tab.page.get_by_role("button", name="Submit the file").click()
            tab.page.get_by_text(f"large.py from {author}").wait_for()
            assert receipts.receipts(network.store(url), access.ORGANISER)[0].file_name == "large.py"
        tabs[PROXIED].page.get_by_role("button", name="Sign out").click()
        wait_until(lambda: "alea_session" not in [each["name"] for each in context.cookies()])
        tabs[PROXIED].page.close()
        assert tabs[DIRECT].page.evaluate("fetch('/api/submissions/1').then(answer => answer.status)") == 200
