"""The commands that lead from a thread to a decision on record."""
