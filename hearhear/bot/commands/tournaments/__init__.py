"""`tournament`, and the commands behind its buttons."""
