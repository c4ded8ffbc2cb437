"""Greek Workbench from Python. `docs/python.md` has examples."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexica.errors import InputError
    from workbench.library import Corpus, classify, lookup, paradigm, tag

__all__ = ["Corpus", "InputError", "classify", "lookup", "paradigm", "tag"]


def __getattr__(name: str) -> Any:
    """The commands import this package too, and should not wait for pandas."""
    if name not in __all__:
        raise AttributeError(name)
    from workbench import library

    return getattr(library, name)
