"""The system's calls, as `src/bindings/embedded/files.rs` asks for them. Every decision about the files is the core's."""

import itertools
import json
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Callable

OWNER_FILE = 0o600
OWNER_FOLDER = 0o700


def _info(path: str) -> str:
    try:
        found = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return "null"
    return json.dumps([found.st_size, found.st_mtime_ns / 1e6, stat.S_ISREG(found.st_mode)])


def _list_folder(path: str, most: int) -> str:
    with os.scandir(path) as entries:
        named = itertools.islice(entries, most)
        return "".join(f"{entry.name}{'/' if entry.is_dir(follow_symlinks=False) else ''}\n" for entry in named)


def _read(path: str, offset: int, size: int) -> str:
    with open(path, "rb") as file:
        file.seek(offset)
        return file.read(size).decode("latin-1")


def _write(path: str, mode: str, content: str) -> None:
    # One write keeps the appends of several processes apart, and Python's buffer passes a larger one on whole.
    with open(path, mode, opener=lambda name, flags: os.open(name, flags, OWNER_FILE)) as file:
        file.write(content.encode("latin-1"))


def _make_folder(path: str) -> None:
    """`os.makedirs` gives its mode to the last folder alone."""
    parent = os.path.dirname(path)
    if parent not in ("", path) and not os.path.isdir(parent):
        _make_folder(parent)
    os.makedirs(path, OWNER_FOLDER, exist_ok=True)


def _is_running(process_id: int) -> str:
    # On Windows, signal 0 would interrupt the process.
    if sys.platform != "win32":
        try:
            os.kill(process_id, 0)
        except ProcessLookupError:
            return "false"
    return "true"


CALLS: dict[str, Callable[..., str | None]] = {
    "info": _info,
    "names": lambda folder: "/".join(os.listdir(folder)),
    "list_folder": _list_folder,
    "read": _read,
    "write": _write,
    "set_size": os.truncate,
    "set_modified": lambda path, ms: os.utime(path, (ms / 1000, ms / 1000)),
    "link": os.link,
    "rename": os.replace,
    "remove": os.remove,
    "make_folder": _make_folder,
    "remove_folder": shutil.rmtree,
    "now": lambda: repr(time.time() * 1000),
    "sleep": lambda ms: time.sleep(ms / 1000),
    "random": lambda count: secrets.token_bytes(count).decode("latin-1"),
    "process_id": lambda: str(os.getpid()),
    "is_running": _is_running,
    "is_windows": lambda: json.dumps(sys.platform == "win32"),
}
