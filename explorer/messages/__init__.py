"""Every request and reply as a typed value, and how a step becomes a frame."""
