"""Lessons: their Markdown files, the facts that they quote, and the steps that they point at. See docs/teaching.md."""
