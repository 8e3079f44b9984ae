"""From rows of cells to a `Table`, and from a `Table` to a `Dataset`."""
