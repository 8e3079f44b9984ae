"""What is done to a table's columns so that distances between its rows mean something."""
