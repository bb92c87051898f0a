"""A real browser, and a real dashboard for it to visit."""

import os
import re
import shutil
import socket
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from dashboard.page import section_of
from tests.support.processes import ALEA, Command
from tests.support.waiting import wait_until

PATIENCE_MS = 60_000  # ends a hung test; it measures nothing
expect.set_options(timeout=PATIENCE_MS)
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first is the quickest
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# A page is drawn when its script has ended, and every element that loads late has come.
DRAWN = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    return all('[data-testid=stApp][data-test-script-state=notRunning]').length
        && all('.alea-answer, [data-testid=stException]').length
        && !all('[data-testid=stSkeleton], [data-stale=true]').length
        && all('[class*=st-key-alea-chart], [data-testid=stPlotlyChart]')
            .every(chart => !chart.checkVisibility() || chart.querySelector('.cartesianlayer g'));
}"""


@contextmanager
def open_browser(wrap=None, flags=()):
    """The chromium on PATH, else Playwright's own. `wrap` turns its path into that of a script to start."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("Chromium probes outside hosts whatever its flags, so it needs a network namespace")
    found = next(filter(None, map(shutil.which, PROGRAMS)), None)
    with sync_playwright() as playwright:
        if not found and not os.access(playwright.chromium.executable_path, os.X_OK):
            pytest.skip("There is no browser: run `make browser`")
        program = wrap(found or playwright.chromium.executable_path) if wrap else found
        browser = playwright.chromium.launch(executable_path=program, args=[*QUIET, *flags])
        yield browser
        browser.close()


def pick(page, label, option, exact=False):
    """A list closes when the page scrolls, as it may on the way to its box."""
    box = page.get_by_role("combobox", name=label).first
    choice = page.get_by_role("option", name=option, exact=exact)

    def is_offered():
        if not choice.is_visible():
            box.fill("")
            box.fill(option)
            page.wait_for_timeout(200)  # between two tries
        return choice.is_visible()

    wait_until(is_offered)
    choice.click()


def type_into(tab, row, column, text):
    """The grid is a canvas, so this goes by keys from its first cell. Rows and columns count from 0."""

    def is_in_first_cell():  # the grid misses a click that comes right after a scroll
        tab.page.locator("[data-testid=stDataFrame] .dvn-scroller").click(position={"x": 70, "y": 52})
        tab.page.wait_for_timeout(400)  # between two tries
        return tab.page.locator("#glide-cell-1-0").get_attribute("aria-selected") == "true"

    wait_until(is_in_first_cell)
    for key in ["ArrowDown"] * row + ["ArrowRight"] * column:
        tab.page.keyboard.press(key, delay=30)
    expect(tab.page.locator(f"#glide-cell-{column + 1}-{row}")).to_have_attribute("aria-selected", "true")
    tab.page.keyboard.press("Enter")
    tab.page.locator(".gdg-input").fill(text)
    tab.page.keyboard.press("Enter")


class Tab:
    """A browser's tab that notes every address that it asks for, and every error of its scripts."""

    def __init__(self, browser, host="127.0.0.1", **options):
        """`browser` may be a context, whose tabs share their cookies."""
        self.page = browser.new_page(**options)
        self.page.emulate_media(reduced_motion="reduce")  # without a graphics card, each frame is costly
        self.page.set_default_timeout(PATIENCE_MS)
        self.requests, self.errors, self._own = [], [], rf"https?://{re.escape(host)}[:/]|data:|blob:"
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def visit(self, url):
        self.page.goto(url)
        return self.drawn()

    def drawn(self):
        """Wait for the page, and fail if it shows an exception or asked another host for anything."""
        self.page.wait_for_function(DRAWN)
        assert self.texts("[data-testid=stException]") + self.errors == []
        assert [url for url in self.requests if not re.match(self._own, url)] == []
        return self

    def open(self, page, with_service=False):
        """Goes to one of `all_pages()` by the menu of a wide window."""
        if section := section_of(page, with_service):
            self.page.get_by_test_id("stTopNavSection").filter(has_text=section, visible=True).first.click()
        self.page.get_by_role("menuitem" if section else "link", name=page.title, exact=True).first.click()
        self.page.locator(f".st-key-alea-page-{page.path}").wait_for()
        return self.drawn()

    def sign_in(self, url, token):
        self.page.goto(f"{url}/sign-in")
        self.page.get_by_label("token").fill(token)
        self.page.get_by_role("button", name="Sign in").click()
        self.page.get_by_role("button", name="Sign out").wait_for()
        return self.drawn()

    def choose(self, label, option):
        """In a select box, and waits for the link to follow."""
        before = self.page.url
        pick(self.page, label, option, exact=True)
        self.page.wait_for_url(lambda url: url != before)
        return self.drawn()

    def download(self, place=0):
        """The bytes of one of the page's tables."""
        with self.page.expect_download() as started:
            self.page.get_by_text("Download CSV").filter(visible=True).nth(place).click()
        return started.value.path().read_bytes()

    def texts(self, selector):
        return [text.replace("\xa0", " ") for text in self.page.locator(selector).all_text_contents()]

    @property
    def answer(self):
        (sentence,) = self.texts(".alea-answer")
        return sentence

    def column(self, heading):
        """Of the page's first table."""
        table = self.page.locator(".alea-table").first
        place = table.locator("th").all_text_contents().index(heading)
        return table.locator(f"td:nth-child({place + 1})").all_text_contents()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def url_printed_by(command):
    return command.wait_for(lambda: re.search(r"http://127\.0\.0\.1:\d+", command.stdout + command.stderr))[0]


@contextmanager
def dashboard_of(store, **options):
    """Gives the running command and its URL."""
    with Command([ALEA, "dashboard", "--port", free_port(), "--results", store], **options) as command:
        yield command, url_printed_by(command)
