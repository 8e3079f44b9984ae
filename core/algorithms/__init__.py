"""One file per algorithm: a call that checks its arguments, and a generator that reads like the pseudocode."""
