"""Alembic runs inside the transaction that `Database` has begun."""

from alembic import context
from sqlmodel import SQLModel

from corpora.store import tables  # noqa: F401

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=SQLModel.metadata,
    render_as_batch=True,
)
context.run_migrations()
