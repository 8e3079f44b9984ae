"""One visitor's settings and requests, in plain Python with no thread of its own.

`session.py` takes each request to its view, and `scheduler.py` runs the work in slices. To add a view, read `view.py`.
"""
