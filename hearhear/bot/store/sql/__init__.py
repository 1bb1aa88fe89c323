"""The two databases, their schema and their full-text search."""
