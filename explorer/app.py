"""What `panel serve` runs, once for each visitor."""

import panel as pn

from randomswap.explorer.views.page import welcome

pn.extension()  # names none, so the browser is spared the scripts of those that Panel happens to import
welcome().servable(title="Random Swap")
