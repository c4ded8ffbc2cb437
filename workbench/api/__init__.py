"""The REST API. The review and reading pages use it too."""

from fastapi import Depends, FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from corpora.store.database import StoreError
from lexica.errors import InputError
from workbench.api import corpus, layers, review, words
from workbench.service import Service
from workbench.team.people import Forbidden


def create(service: Service) -> FastAPI:
    """Mount it behind `web.guard`, which says who is asking."""
    token = HTTPBearer(auto_error=False, description="From `users token`, if there are accounts.")
    api = FastAPIOffline(
        title="Greek Workbench",
        version="1",
        redoc_url=None,
        dependencies=[Depends(token)],
        swagger_ui_parameters={"validatorUrl": None},
    )
    api.state.service = service
    for part in (words, corpus, review, layers):
        api.include_router(part.router)
    api.add_exception_handler(InputError, _explained)
    return api


def _explained(request: Request, error: Exception) -> JSONResponse:
    status = 503 if isinstance(error, StoreError) else 403 if isinstance(error, Forbidden) else 400
    return JSONResponse({"detail": str(error)}, status)
