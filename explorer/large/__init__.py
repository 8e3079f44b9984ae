"""The analysis of a table that is not held in memory: one pass draws a sketch, and another labels every row.

Only `choosing` and `dask_client` can be imported without pyarrow.
"""
