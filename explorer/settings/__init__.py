"""What a visitor can choose: the declarations, what is allowed, what a change outdates, and the data chosen."""
