"""A real server and a real browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
from playwright.sync_api import sync_playwright

from tests.helpers import ROOT, WORKBENCH


class Server:
    def __init__(self, folder, *, by_streamlit=False):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.folder, self.url = folder, f"http://127.0.0.1:{self.port}"
        self.log = folder.with_name("server.log")
        self.command = [*WORKBENCH, "-p", folder, "serve", "--port", str(self.port)]
        if by_streamlit:
            script = ["streamlit_app.py", f"--server.port={self.port}"]
            self.command = [sys.executable, "-m", "streamlit", "run", *script]

    def __enter__(self):
        with self.log.open("a") as log:
            named = os.environ | {"WORKBENCH_PROJECT": str(self.folder)}
            self.process = subprocess.Popen(
                self.command, cwd=ROOT, env=named, stdout=log, stderr=log
            )
        while self.process.poll() is None:
            try:
                httpx.get(f"{self.url}/_stcore/health", trust_env=False).raise_for_status()
                return self
            except httpx.HTTPError:
                time.sleep(0.1)
        raise RuntimeError(self.log.read_text())

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def press_keys(page, count, pause):
    """Press Enter and 2 in turn. Gives the word and the lemma shown for each, and the time to the next word."""
    return page.evaluate(
        """async ([count, pause]) => {
            const pressed = [];
            for (let n = 0; n < count; n++) {
                const card = document.querySelector(".card");
                const lemmas = [...card.querySelectorAll(".choices .lemma")].map(lemma => lemma.textContent);
                const at = n % 2 && lemmas.length > 1 ? 1 : 0;
                const [word, start] = [Number(card.dataset.word), performance.now()];
                document.body.dispatchEvent(new KeyboardEvent("keydown", { key: at ? "2" : "Enter", bubbles: true }));
                await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
                pressed.push([word, lemmas[at], performance.now() - start]);
                await new Promise(done => setTimeout(done, pause - (performance.now() - start)));
            }
            return pressed;
        }""",
        [count, pause],
    )
