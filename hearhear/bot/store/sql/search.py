"""Full-text search of topics and speeches: the one place where the two databases differ."""

import hashlib
import re
import unicodedata

from hearhear.bot.platform.scope import Scope
from hearhear.bot.store.sql.database import Dialect, Statement

AS_VECTOR = "strip(to_tsvector('hearhear', ?))"
_ACCENTS = re.compile("[\u0300-\u036f]")
# Thai, kana and Han are written without spaces, so each character stands as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=\w)[{_UNSPACED}]|[^\W_{_UNSPACED}]{{1,60}}")


def words(text: str) -> list[str]:
    """Each word once, without case, accents or anything that a query could take for syntax."""
    distinct = " ".join(dict.fromkeys(text.casefold().split()))  # Less for the patterns to read.
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", distinct))
    return list(dict.fromkeys(_WORD.findall(plain)))


def index(dialect: Dialect, id: str, scope: Scope, text: str) -> Statement:
    sql = (
        "INSERT OR REPLACE INTO search (rowid, words) SELECT serial, ? FROM debates WHERE id = ?"
        if dialect == "sqlite"
        else f"""INSERT INTO search SELECT serial, {AS_VECTOR} FROM debates
                WHERE id = ? ON CONFLICT (serial) DO UPDATE SET words = excluded.words"""
    )
    return (sql, " ".join([_scope_word(scope), *words(text)]), id)


def matching(dialect: Dialect, scope: Scope | None, text: str) -> Statement:
    """A query for the `serial` of each debate that has all the words of `text`."""
    wanted = [*([_scope_word(scope)] if scope else []), *words(text)]
    if dialect == "sqlite":
        query = " ".join(f'"{word}"' for word in wanted)
        return ("SELECT rowid AS serial FROM search WHERE search MATCH ?", query)
    sql = "SELECT serial FROM search WHERE words @@ plainto_tsquery('hearhear', ?)"
    return (sql, " ".join(wanted))


def purge(dialect: Dialect) -> list[Statement]:
    """SQLite's index keeps the words of deleted debates until it is merged."""
    return [("INSERT INTO search (search) VALUES ('optimize')",)] if dialect == "sqlite" else []


def _scope_word(scope: Scope) -> str:
    """Lets the index itself pass over other scopes' debates."""
    return f"scope{int.from_bytes(hashlib.sha256(scope.key.encode()).digest()[:8])}"
