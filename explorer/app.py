"""What `panel serve` runs, once for each visitor."""

from randomswap.explorer.views.page import Page

Page().servable(title="Random Swap")
