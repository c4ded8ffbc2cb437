import pytest
from playwright.sync_api import expect

from tests.web import serving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    with serving.chromium() as launched:
        yield launched


@pytest.fixture
def server(empty):
    with serving.Server(empty.folder) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def visit(browser, server):
    """Opens a page, in a browser of its own unless it is to be another tab. No page may fail or call out."""
    contexts, faults = [], []

    def open_page(path="/", beside=None):
        if not beside:
            contexts.append(context := browser.new_context(viewport={"width": 1280, "height": 800}))
            context.on(
                "request",
                lambda r: r.url.startswith((server.url, "blob:", "data:")) or faults.append(r.url),
            )
        page = (beside.context if beside else contexts[-1]).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on(
            "console",
            lambda message: (
                "Content Security Policy" in message.text and faults.append(message.text)
            ),
        )
        page.goto(server.url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
