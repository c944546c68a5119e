"""Masks a content block that is more than a text: a file, a document, a search result, or a tool's own data."""

import base64
import math
import re
from typing import Any

from ._conversation import Conversation

MEDIA = {"image", "image_url", "audio", "input_audio", "video", "file", "document"}

PAYLOAD_KEYS = {"base64", "data", "file_data", "url", "image_url"}

DATA_URL = re.compile(r"data:[^,]*;base64,", re.IGNORECASE)

Path = tuple[object, ...]


def _masked_payload(talk: Conversation, payload: str | bytes) -> str | bytes | None:
    """A file in its own encoding, or an address, which a mask would make useless. Anything else gives `None`."""
    if isinstance(payload, str) and payload.startswith(("https://", "http://")):
        return payload
    head = match.group() if isinstance(payload, str) and (match := DATA_URL.match(payload)) else ""
    try:
        content = payload if isinstance(payload, bytes) else base64.b64decode(payload[len(head) :], validate=True)
    except ValueError:
        return None
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return payload
    masked = talk.masked(text).encode()
    return masked if isinstance(payload, bytes) else head + base64.b64encode(masked).decode()


def masked_block(talk: Conversation, block: dict[Any, Any], text: str | None) -> Any:
    """`text` is what the block's own text has become, if it has one."""
    aside: dict[Path, object] = {} if text is None else {("text",): text}

    def as_data(value: object, path: Path, in_media: bool) -> object:
        """JSON-like data, with `None` where a value has been put aside."""
        if isinstance(value, dict):
            is_text = "text" in (value.get("type"), value.get("source_type"))
            in_media = (in_media or str(value.get("type")) in MEDIA) and not is_text
            return {str(key): as_data(each, (*path, str(key)), in_media) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [as_data(each, (*path, at), in_media) for at, each in enumerate(value)]
        if in_media and path[-1] in PAYLOAD_KEYS and isinstance(value, str | bytes):
            if (payload := _masked_payload(talk, value)) is not None:
                aside[path] = payload
        elif isinstance(value, float) and not math.isfinite(value):
            aside[path] = value
        return None if path in aside else value

    def restored(value: object, path: Path) -> object:
        if isinstance(value, dict):
            return {key: restored(each, (*path, key)) for key, each in value.items()}
        if isinstance(value, list):
            return [restored(each, (*path, at)) for at, each in enumerate(value)]
        return aside.get(path, value)

    if text is not None and block.keys() <= {"type", "text"}:
        return {**block, "text": text}
    return restored(talk.weir.redact_value(as_data(block, (), False), session=talk.session), ())
