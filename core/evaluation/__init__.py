"""Judging a clustering: its scores, the number of clusters, and whether the clusters are real."""
