"""Past one machine: PostgreSQL and Procrastinate. With SQLite none of this is imported."""
