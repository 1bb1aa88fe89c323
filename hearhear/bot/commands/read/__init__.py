"""Commands that show debates and their results."""
