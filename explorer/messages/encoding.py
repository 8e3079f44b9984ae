"""Replies travel as MessagePack, in which a NumPy array becomes a typed array: see `frontend/connection/decode.ts`."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, msgpack


def _as(typescript: str) -> Meta:
    return Meta(extra_json_schema={"tsType": typescript})


Bytes = Annotated[bytes, _as("Uint8Array<ArrayBuffer>")]
Uint8s = Annotated[np.ndarray, _as("Uint8Array")]
Uint16s = Annotated[np.ndarray, _as("Uint16Array")]
Int32s = Annotated[np.ndarray, _as("Int32Array")]
Float32s = Annotated[np.ndarray, _as("Float32Array")]
Float64s = Annotated[np.ndarray, _as("Float64Array")]
Places = Annotated[np.ndarray, _as("[number, number][]")]  # two columns, which travel as float32

_CODES = {np.dtype(kind): code for code, kind in enumerate(["u1", "u2", "i4", "f4", "f8"], 1)}


class Part(Struct, omit_defaults=True):
    """Of a reply."""


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value.ndim == 2:
        return msgpack.Ext(0, value.astype(np.float32).tobytes())
    return msgpack.Ext(_CODES[value.dtype], value.tobytes())


def encode(value: Any) -> bytes:
    return msgpack.encode(value, enc_hook=_plain)
