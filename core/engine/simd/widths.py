"""The sizes that vector code works in."""

WIDTH = 16
ROWS, COLUMNS = 12, 2 * WIDTH  # of one product
