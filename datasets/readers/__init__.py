"""One file per format: bytes in, and a `Table` out. `formats.py` picks the reader, and says how to add one."""
