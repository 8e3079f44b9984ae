"""Prints the JSON Schema of all messages, from which `npm run check` makes the TypeScript types."""

import json
from typing import Any, Union

from msgspec.json import schema_components

from .replies import Reply
from .requests import AnyRequest, Envelope


def _older(schema: dict[str, Any]) -> dict[str, Any]:
    """json2ts knows tuples only as draft 7 writes them."""
    return schema | {"items": schema["prefixItems"]} if "prefixItems" in schema else schema


if __name__ == "__main__":
    reply: Any = Union[*Reply.__subclasses__()]  # pyright: ignore[reportInvalidTypeArguments]
    found, parts = schema_components([Envelope, AnyRequest, reply], schema_hook=lambda _: {"type": "object"})
    named = {name: one | {"title": name} for name, one in zip(("Envelope", "Request", "Reply"), found)}
    text = json.dumps({"title": "Messages", "properties": named, "$defs": parts})
    print(json.dumps(json.loads(text, object_hook=_older)))
