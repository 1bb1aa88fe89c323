"""A fresh database on the PostgreSQL server that `.ci/postgres` starts."""

import os
import secrets
from contextlib import contextmanager


@contextmanager
def fresh_database():
    import psycopg

    server = os.environ.get("HEARHEAR_TEST_POSTGRES")
    assert server, "This needs a PostgreSQL server: put `.ci/postgres` before the command."
    name = f"hearhear_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    try:
        yield f"{server.rpartition('/')[0]}/{name}"
    finally:
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
