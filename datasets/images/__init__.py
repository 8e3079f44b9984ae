"""Image files as pixels, and pixels as points."""
