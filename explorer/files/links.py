"""A link to a step of a run: its state as JSON, deflated, in URL-safe Base64."""

import base64
import json
import zlib
from typing import Any

from ..algorithms.run import AlgorithmRun
from ..runs.moment import Moment
from .run_state import SavedState, parse_state, refusal, state_of

MOST_BYTES = 20_000_000  # of JSON in a link


def make_link(settings: dict[str, Any], run: AlgorithmRun, moment: Moment) -> str:
    """Write the part of a link that follows `#run=`.

    Args:
        settings: The value of each setting, by name.
        run: The run that those settings made.
        moment: The step at which the link opens.

    Returns:
        Text that is safe in a URL. It describes a user's own data, and does not hold them.
    """
    text = json.dumps(state_of(settings, run, moment), separators=(",", ":"))
    packed = zlib.compress(text.encode(), level=9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def open_link(text: str, lenient: bool = False) -> SavedState:
    """Read the state of a link.

    Args:
        text: What follows `#run=`. Anything from an `&` on is ignored.
        lenient: Whether a built-in algorithm may stand in for a custom one that is not loaded.

    Raises:
        ValueError: If the link is damaged, is of a later release, or needs an algorithm that is not loaded.
    """
    try:
        packed = base64.urlsafe_b64decode(text.partition("&")[0] + "==")
        unpacker = zlib.decompressobj()
        state = json.loads(unpacker.decompress(packed, MOST_BYTES))
        if not unpacker.eof:  # only at its end is the checksum checked
            raise EOFError
        return parse_state(state, lenient)
    except Exception as error:
        raise refusal("this link", error, "copy all of it again") from None
