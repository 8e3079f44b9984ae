"""From a table to an answer: prepare, choose k, solve, judge, describe. See docs/analysis.md."""
