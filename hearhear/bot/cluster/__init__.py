"""Runs debates on several machines, with PostgreSQL and Procrastinate. SQLite needs none of it."""
