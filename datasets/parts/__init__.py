"""Tables that are too large to hold: a file, a folder or a pattern, as parts that pyarrow reads one at a time.

Only `paths` can be imported without pyarrow.
"""
