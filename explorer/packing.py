"""Messages as bytes, which `packing.js` reads. Bokeh's own encoding would take most of the server's time."""

from typing import Any

import orjson


def pack(message: Any) -> bytes:
    """The length of a JSON text, the text, and then the `bytes` in it, each of which stands there as its length."""
    blobs = []

    def other(value: Any) -> Any:
        if isinstance(value, bytes):
            blobs.append(value)
            return {"$": len(value)}
        return value.tolist() if hasattr(value, "tolist") else list(value)

    text = orjson.dumps(message, other, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    return b"".join([len(text).to_bytes(4, "little"), text, *blobs])
