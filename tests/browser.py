"""Headless Chromium for the tests of pages and of the app."""

import shutil
from contextlib import contextmanager

import pytest

# Markup, and the syntax of the template engines that a text passes through.
HOSTILE = "</script><img src=x onerror='window.ran=1'> \"&amp; ${6*7} {{6*7}}"
_NAMES = ("chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@contextmanager
def visit(browser, url, **options):
    """A new visitor's page. Fails if a script breaks, or if the page asks for anything that is not under `url`."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_context(**options) as context:
        context.route(lambda request_url: not request_url.startswith(url), refuse)
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        # What a page's own policy blocks never becomes a request.
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(url)
        yield page
    assert faults == []
