"""Whether this runs on the static site. There Python is in the browser, without pandas, Pillow or scikit-learn."""

import sys

IN_BROWSER = sys.platform == "emscripten"
