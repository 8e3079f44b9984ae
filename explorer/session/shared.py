from .run_cache import FRAME_BYTES as FRAME_BYTES, _frames as _frames  # noqa: I001  # fmt: skip  # MOVED
