"""TEI: P5 and EpiDoc, and Perseus's old P4 with Beta Code."""

from corpora.formats.tei.reading import read
from corpora.formats.tei.writing import write

__all__ = ["read", "write"]
