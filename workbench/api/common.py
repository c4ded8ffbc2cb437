"""What every route is given."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import Field

from workbench.service import Service
from workbench.team.people import Person


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _person(request: Request) -> Person:
    person: Person = request.scope["person"]
    return person


Served = Annotated[Service, Depends(_service)]
Asker = Annotated[Person, Depends(_person)]
Id = Annotated[int, Field(ge=0, lt=2**53)]
Short = Annotated[str, Field(max_length=2000)]
