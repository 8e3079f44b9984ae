"""Image files as pixels, pixels as points, and quantised pixels as PNG files."""
