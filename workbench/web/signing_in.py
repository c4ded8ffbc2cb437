"""The sign-in page. It is plain HTML, as nothing of the app is served before it."""

from html import escape

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from workbench.project import Project
from workbench.team import accounts
from workbench.web.guard import SIGN_IN, cookie_name

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Sign in · Greek Workbench</title>
<meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/assets/workbench.css">
<body class="wb sign-in"><form method="post"><h1>Greek Workbench</h1>
<label>Name<input name="name" value="{name}" autocomplete="username" required autofocus></label>
<label>Password<input name="password" type="password" autocomplete="current-password" required></label>
<p role="alert">{error}</p><button class="primary">Sign in</button></form></body></html>"""


def routes(project: Project) -> list[Route]:
    cookie = cookie_name(project)

    async def sign_in(request: Request) -> Response:
        if request.method != "POST":
            return HTMLResponse(_PAGE.format(name="", error=""))
        form = await request.form(max_files=0, max_fields=5)
        name, password = (
            str(form.get("name", "")).strip()[:64],
            str(form.get("password", ""))[:1024],
        )
        try:
            token = await run_in_threadpool(accounts.sign_in, project, name, password)
        except accounts.SignInError as error:
            return HTMLResponse(_PAGE.format(name=escape(name), error=escape(str(error))), 401)
        response = RedirectResponse("/", 303)
        is_secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
        response.set_cookie(
            cookie, token, accounts.TOKEN_SECONDS, secure=is_secure, httponly=True, samesite="lax"
        )
        return response

    def sign_out(request: Request) -> Response:
        accounts.sign_out(project, request.cookies.get(cookie, ""))
        response = RedirectResponse(SIGN_IN, 303)
        response.delete_cookie(cookie)
        return response

    return [
        Route(SIGN_IN, sign_in, methods=["GET", "POST"]),
        Route("/sign-out", sign_out, methods=["POST"]),
    ]
