"""The component's `store` import, as one file for each alias."""

import os
import tempfile
from pathlib import Path
from typing import Literal


class FileStore:
    """Keeps originals in the layout of toolweir's own file store. It evicts nothing."""

    def __init__(self, directory: Path) -> None:
        self.root = directory / "v1"

    def get(self, alias: int) -> str | None:
        try:
            return (self.root / str(alias)).read_bytes().decode(errors="replace")
        except FileNotFoundError:
            return None

    def put(self, alias: int, text: str) -> Literal["stored", "exists", "conflict"]:
        path, data = self.root / str(alias), text.encode()
        self.root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.root.mkdir(mode=0o700, exist_ok=True)
        # The draft is its owner's alone. A link appears whole, and never replaces another process's file.
        with tempfile.NamedTemporaryFile(dir=self.root, suffix=".tmp") as draft:
            draft.write(data)
            draft.flush()
            try:
                os.link(draft.name, path)
            except FileExistsError:
                if path.read_bytes() != data:
                    return "conflict"
                path.touch()
                return "exists"
        return "stored"

    def delete(self, alias: int) -> None:
        (self.root / str(alias)).unlink(missing_ok=True)
