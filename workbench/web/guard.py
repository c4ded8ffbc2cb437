"""What stands before every page and route: who is asking, from where, and how much."""

import ipaddress
import time
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from workbench.project import Project
from workbench.team import accounts
from workbench.team.people import OWNER

MOST_BYTES = 16 << 20
MOST_UPLOADED_BYTES = 201 << 20
REQUESTS_A_SECOND, BURST = 300, 3000
SIGN_IN = "/sign-in"
_PUBLIC = (SIGN_IN, "/assets/", "/_stcore/health")
_HEADERS = [
    # The browser itself then refuses to contact any other host.
    (
        b"content-security-policy",
        b"default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'none'; form-action 'self'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def cookie_name(project: Project) -> str:
    """Cookies do not tell ports apart, so each project has its own."""
    return f"workbench-{project.setting('id')[:8]}"


class Guard:
    def __init__(self, app: ASGIApp, project: Project, names: Collection[str]) -> None:
        """`names` are the hosts that the app answers to, besides loopback and plain addresses."""
        self._app, self._project, self._names = app, project, {name.lower() for name in names}
        self._cookie = cookie_name(project)
        self._allowances: dict[str, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        is_upload = scope["path"].startswith(("/_stcore/upload_file", "/api/documents"))
        limit = MOST_UPLOADED_BYTES if is_upload else MOST_BYTES
        if refusal := self._foreign(connection) or await self._unwelcome(connection, limit):
            return await (refusal if scope["type"] == "http" else WebSocketClose(1008))(
                scope, receive, send
            )
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(
                    413, f"The request is larger than the limit of {limit >> 20} MB."
                )
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        return await self._app(scope, counted, with_headers)

    def _foreign(self, connection: HTTPConnection) -> Response | None:
        """Another website can reach us by a name of its own, or from a page of its own."""
        headers = connection.headers
        try:
            host, origin = (
                urlsplit(f"//{headers.get('host', '')}"),
                urlsplit(headers.get("origin", "")),
            )
        except ValueError:
            return _refusal(400, "The Host or Origin header is malformed.")
        name = host.hostname or ""
        if not (is_loopback(name) or name in self._names or _is_address(name)):
            return _refusal(
                400, "The workbench does not answer to this host name. Start it with --name."
            )
        is_link = (
            headers.get("sec-fetch-mode") == "navigate" and connection.scope.get("method") == "GET"
        )
        is_followed = is_link and not connection.scope["path"].startswith("/api")
        from_elsewhere = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_followed
        )
        if from_elsewhere or ("origin" in headers and origin.netloc.lower() != host.netloc.lower()):
            return _refusal(403, "Requests from other websites are refused.")
        return None

    async def _unwelcome(self, connection: HTTPConnection, limit: int) -> Response | None:
        path, headers = connection.scope["path"], connection.headers
        if (length := headers.get("content-length", "")).isdecimal() and int(length) > limit:
            return _refusal(413, f"The request is larger than the limit of {limit >> 20} MB.")
        if path.startswith(_PUBLIC):
            return None
        token = headers.get("authorization", "").removeprefix("Bearer ") or connection.cookies.get(
            self._cookie
        )
        person = connection.scope["person"] = await run_in_threadpool(
            accounts.identify, self._project, token
        )
        if not person:
            return (
                _refusal(401, "Sign in first.")
                if path.startswith("/api")
                else RedirectResponse(SIGN_IN, 303)
            )
        is_local = is_loopback(connection.url.hostname or "") and (
            not connection.client or is_loopback(connection.client.host)
        )
        if person == OWNER and not is_local:
            return _refusal(403, "A project with no accounts is served to its own machine only.")
        if path.startswith("/api") and not self._within_rate(person.name):
            return _refusal(
                429, f"The limit is {REQUESTS_A_SECOND} requests a second. Send more in each."
            )
        return None

    def _within_rate(self, name: str) -> bool:
        now = time.monotonic()
        allowance, then = self._allowances.get(name, (BURST, now))
        allowance = min(allowance + (now - then) * REQUESTS_A_SECOND, BURST)
        self._allowances[name] = max(allowance - 1, 0), now
        return allowance >= 1


def _is_address(host: str) -> bool:
    try:
        return bool(ipaddress.ip_address(host))
    except ValueError:
        return False


def _refusal(status: int, cause: str) -> Response:
    return JSONResponse({"detail": cause}, status)
