"""How a comment begins, in a file of data."""

import re

# A Markdown fence, or #, % or // that stands apart from the text after it.
COMMENT = re.compile(r"\s*+(```|(#++|%++|//)(\s|$))")

# The same signs with text right after them, as in "#note". That may also be a cell, such as "#1" in a ranking.
# A spreadsheet's error, such as #N/A or #DIV/0!, is never a comment.
POSSIBLE_COMMENT = re.compile(r"\s*+(#(?!N/A|[A-Z/0]+[!?])|%|//)")

COMMENT_SIGNS = "#%/ "  # to strip from the front of a name
