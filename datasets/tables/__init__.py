"""From rows of cells to a `Table`, and from a `Table` to a `Dataset`.

`header.py` finds where a table begins, and `builder.py` makes a `Table` of its rows. Columns that have their types
already go through `typed_columns.py` instead. `roles.py` then suggests the features, and `selection.py` makes points.
"""
