"""Measurements of speed and memory. `python -m benchmarks` writes them into docs/performance.md."""
