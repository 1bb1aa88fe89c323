"""Full-text search of topics and speeches: the one place where the two databases differ."""

import hashlib
from itertools import accumulate

from hearhear.bot.platform.scope import Scope
from hearhear.bot.store.sql.database import Dialect, Statement
from hearhear.bot.store.sql.search_terms import Term, indexed, wanted

AS_VECTOR = "array_to_tsvector(string_to_array(?, ' '))"
_MOST_BYTES = 900_000
"""PostgreSQL's vectors hold a megabyte."""


def index(dialect: Dialect, id: str, scope: Scope, text: str, *, replace: bool = True) -> Statement:
    if dialect == "sqlite":
        sql = """INSERT OR REPLACE INTO search (rowid, words)
                 SELECT serial, ? FROM debates WHERE id = ?"""
        sql += "" if replace else " AND NOT EXISTS (SELECT 1 FROM search WHERE rowid = serial)"
    else:
        sql = f"""INSERT INTO search SELECT serial, {AS_VECTOR} FROM debates WHERE id = ?
                  ON CONFLICT (serial) DO """
        sql += "UPDATE SET words = excluded.words" if replace else "NOTHING"
    terms = [_scope_word(scope), *indexed(text)]
    sizes = accumulate(len(term.encode()) + 1 for term in terms)
    kept = (term for term, size in zip(terms, sizes, strict=True) if size <= _MOST_BYTES)
    return (sql, " ".join(kept), id)


def matching(dialect: Dialect, scope: Scope | None, text: str) -> Statement | None:
    """A query for the `serial` of each debate that has all the words of `text`, if it has any."""
    if not (words := wanted(text)):
        return None
    if scope:
        words.insert(0, [Term(_scope_word(scope), prefix=False)])
    if dialect == "sqlite":
        either = (" OR ".join(f'"{t.text}"{"*" * t.prefix}' for t in terms) for terms in words)
        query = " AND ".join(f"({each})" for each in either)
        return ("SELECT rowid AS serial FROM search WHERE search MATCH ?", query)
    either = (" | ".join(f"'{t.text}'{':*' * t.prefix}" for t in terms) for terms in words)
    query = " & ".join(f"({each})" for each in either)
    return ("SELECT serial FROM search WHERE words @@ CAST(? AS tsquery)", query)


def purge(dialect: Dialect) -> list[Statement]:
    """SQLite's index keeps the words of deleted debates until it is merged."""
    return [("INSERT INTO search (search) VALUES ('optimize')",)] if dialect == "sqlite" else []


def _scope_word(scope: Scope) -> str:
    """Lets the index itself pass over other scopes' debates. No typed word begins with `§`."""
    return f"§{int.from_bytes(hashlib.sha256(scope.key.encode()).digest()[:8])}"
