"""Connecting to the Dask cluster that `--scheduler` names."""

from typing import Any

SECONDS_TO_CONNECT = 10


def dask_client(address: str, is_default: bool) -> Any:
    """Return a client, for a `with` block. With `is_default`, all of this process's Dask work goes to it.

    Raises:
        ValueError: If Dask is not installed.
        OSError: If the cluster cannot be reached.
    """
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask: install it with pip install distributed") from None
    return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=is_default)
