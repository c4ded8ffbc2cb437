"""Putting the app together, and running it."""

import gc
import socket
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from importlib import resources
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from streamlit import net_util

from corpora.formats.source import Source
from corpora.store import database
from lexica.errors import InputError
from workbench import api, importing
from workbench.cli.common import DEFAULT_FOLDER
from workbench.project import Project
from workbench.service import Service
from workbench.team import accounts
from workbench.web import frame, guard, signing_in

ASSETS = Path(__file__).parent / "assets"


def app_arguments(
    folder: Path, names: Collection[str] = (), on_start: Callable[[], None] = lambda: None
) -> dict[str, Any]:
    """Those of `st.App`. A project that nobody named starts with the sample text in it."""
    is_first = folder == DEFAULT_FOLDER and not (folder / database.FILE).exists()
    service = Service(Project(folder, create=True))
    if is_first:
        importing.store(service.project, importing.survey([sample()]))
    # Streamlit would ask an outside service for this machine's address.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)

    @asynccontextmanager
    async def lifespan(app: st.App) -> AsyncIterator[None]:
        threading.Thread(target=service.warm_up, daemon=True).start()
        on_start()
        yield

    def script() -> None:
        frame.show(service)

    return {
        "script_path": script,
        "lifespan": lifespan,
        "routes": [
            Mount("/api", api.create(service)),
            Mount("/assets", StaticFiles(directory=ASSETS)),
            *signing_in.routes(service.project),
        ],
        "middleware": [Middleware(guard.Guard, project=service.project, names=names)],
        "on_script_error": frame.explain,
    }


def serve(
    folder: Path,
    host: str,
    port: int,
    names: Collection[str],
    say: Callable[[str], None],
    *,
    browser: bool,
) -> None:
    has_accounts = (folder / database.FILE).exists() and accounts.listed(Project(folder))
    if (names or not guard.is_loopback(host)) and not has_accounts:
        raise InputError(
            "Anybody on the network could read and change this project. Make an account first, with `users add`."
        )
    try:
        socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from error
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"

    def announce() -> None:
        say(f"The workbench is at {url} (project: {folder}). Ctrl+C stops it.")
        if browser:
            threading.Timer(0.3, webbrowser.open, [url]).start()

    config = _flattened(tomllib.loads((ASSETS / "streamlit.toml").read_text("utf-8")))
    # A decision should not wait long for a thread that imports or retrains.
    sys.setswitchinterval(0.001)
    gc.set_threshold(200_000)  # unlike a command, pages leave cycles behind
    config |= {"server.address": host, "server.port": port}
    st.App(**app_arguments(folder, [host, *names], announce)).run(config=config)


def sample() -> Source:
    return Source(
        "The farmer's sons.txt", resources.files("workbench").joinpath("sample.txt").read_bytes()
    )


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    nested = (
        _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
        for name, value in table.items()
    )
    return {name: value for part in nested for name, value in part.items()}
