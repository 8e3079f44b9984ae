"""The explorer as a static site: what builds it, and what runs in each visitor's browser. See docs/site.md."""
