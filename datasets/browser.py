"""Whether this runs on the static site. There Python is in the browser, without pandas, Pillow or scikit-learn."""

import sys

from .images.browser_pixels import MAGIC as MAGIC  # MOVED
from .images.browser_pixels import packed as packed  # MOVED

IN_BROWSER = sys.platform == "emscripten"
