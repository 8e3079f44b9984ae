"""One visitor's settings and requests, in plain Python with no thread of its own."""
