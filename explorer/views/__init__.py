"""Panel and Bokeh, here and nowhere else: the page, the notebook view and the server."""
