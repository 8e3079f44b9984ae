"""Replies travel as MessagePack, in which a NumPy array becomes a typed array: see `frontend/connection/decode.ts`."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, msgpack


def _in_typescript(name: str) -> Meta:
    return Meta(extra_json_schema={"tsType": name})


Bytes = Annotated[bytes, _in_typescript("Uint8Array<ArrayBuffer>")]
Uint8s = Annotated[np.ndarray, _in_typescript("Uint8Array")]
Uint16s = Annotated[np.ndarray, _in_typescript("Uint16Array")]
Int32s = Annotated[np.ndarray, _in_typescript("Int32Array")]
Float32s = Annotated[np.ndarray, _in_typescript("Float32Array")]
Float64s = Annotated[np.ndarray, _in_typescript("Float64Array")]
Places = Annotated[np.ndarray, _in_typescript("[number, number][]")]  # two columns, which travel as float32

# The numbers of MessagePack's extension types.
_PLACES_CODE = 0
_ARRAY_CODES = {
    np.dtype(np.uint8): 1,
    np.dtype(np.uint16): 2,
    np.dtype(np.int32): 3,
    np.dtype(np.float32): 4,
    np.dtype(np.float64): 5,
}


class Part(Struct, omit_defaults=True):
    """A reply, or a part of one. A field that has its default value is not sent."""


def encode(value: Any) -> bytes:
    """Encode replies, or any other value that may hold NumPy numbers and arrays."""
    return msgpack.encode(value, enc_hook=_encode_numpy)


def _encode_numpy(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value.ndim == 2:
        return msgpack.Ext(_PLACES_CODE, value.astype(np.float32).tobytes())
    return msgpack.Ext(_ARRAY_CODES[value.dtype], value.tobytes())
