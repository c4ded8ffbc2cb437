"""The REST API. The review and reading pages use it too."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from corpora.store.database import StoreError
from lexica.errors import InputError
from workbench.api import corpus, review, words
from workbench.service import Service
from workbench.team.people import Forbidden


def create(service: Service) -> FastAPI:
    """Mount it behind `web.guard`, which says who is asking."""
    api = FastAPI(title="Greek Workbench", version="1", docs_url=None, redoc_url=None)
    api.state.service = service
    for part in (words, corpus, review):
        api.include_router(part.router)
    api.add_exception_handler(InputError, _explained)
    return api


def _explained(request: Request, error: Exception) -> JSONResponse:
    status = 503 if isinstance(error, StoreError) else 403 if isinstance(error, Forbidden) else 400
    return JSONResponse({"detail": str(error)}, status)
