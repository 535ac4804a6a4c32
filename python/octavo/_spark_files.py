"""Rows that name a file rather than hold it, so that its pages can be spread without its bytes."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any
from urllib.parse import quote
from weakref import WeakValueDictionary

#: A struct with this one field stands for the file at that URI.
REFERENCE = "octavo_file"


def is_reference(data_type: Any) -> bool:
    return getattr(data_type, "names", None) == [REFERENCE]


class Files:
    """Makes the files of one task local. A remote one is copied once, and kept while in use."""

    def __init__(self) -> None:
        self._copies: WeakValueDictionary[str, IO[bytes]] = WeakValueDictionary()

    def open_in(self, row: dict[str, Any], columns: Iterable[str]) -> list[object]:
        """Replaces the row's references by paths, which are good while the result is kept."""
        copies = []
        for name in row.keys() & columns:
            row[name], copy = self.local(row[name].field(REFERENCE))
            copies.append(copy)
        return copies

    def local(self, uri: str | None) -> tuple[Any, object]:
        """`uri` is as Hadoop prints a path: with a scheme, but with nothing escaped."""
        if uri is None:
            return None, None
        scheme, _, rest = uri.partition(":")
        if scheme in ("file", "dbfs"):
            return Path(("/dbfs" if scheme == "dbfs" else "") + rest), None
        copy = self._copies.get(uri)
        if copy is None:
            import pyarrow.fs

            # A failure here is the storage's, not the file's, so it is left to Spark to try again.
            copy = self._copies[uri] = NamedTemporaryFile(prefix="octavo-")  # noqa: SIM115
            source = f"{'s3' if scheme in ('s3a', 's3n') else scheme}:{quote(rest, '/:@')}"
            pyarrow.fs.copy_files(source, copy.name)
        return Path(copy.name), copy
