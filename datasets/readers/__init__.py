"""One file per format: bytes in, and a `Table` out. `formats.py` picks the reader."""
