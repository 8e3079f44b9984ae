"""The data sets that `load` knows: generated, downloaded, or from scikit-learn."""
