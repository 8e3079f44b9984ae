"""Prints the JSON Schema of all messages, from which `npm run check` makes the TypeScript types."""

import json
from typing import Any, Union

from msgspec.json import schema_components

from .replies import Reply
from .requests import AnyRequest, Envelope


def _as_draft_7(schema: dict[str, Any]) -> dict[str, Any]:
    """json2ts knows tuples only as draft 7 writes them."""
    if "prefixItems" in schema:
        return schema | {"items": schema["prefixItems"]}
    return schema


def _schema_of_all() -> dict[str, Any]:
    any_reply: Any = Union[*Reply.__subclasses__()]  # pyright: ignore[reportInvalidTypeArguments]
    roots = {"Envelope": Envelope, "Request": AnyRequest, "Reply": any_reply}
    schemas, definitions = schema_components(list(roots.values()), schema_hook=lambda _: {"type": "object"})
    properties = {name: schema | {"title": name} for name, schema in zip(roots, schemas)}
    text = json.dumps({"title": "Messages", "properties": properties, "$defs": definitions})
    return json.loads(text, object_hook=_as_draft_7)  # which visits every object, however deep


if __name__ == "__main__":
    print(json.dumps(_schema_of_all()))
