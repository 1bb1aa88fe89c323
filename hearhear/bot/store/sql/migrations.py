"""The schema, as numbered migrations. Append a new one; never change one that was released."""

from collections.abc import Callable
from contextlib import suppress

from hearhear.bot.store.sql.database import Database, Dialect, StoreError


def _first_tables(dialect: Dialect) -> list[str]:
    sqlite = dialect == "sqlite"
    serial = "INTEGER PRIMARY KEY" if sqlite else "BIGSERIAL PRIMARY KEY"
    debate = "debate TEXT NOT NULL REFERENCES debates (id) ON DELETE CASCADE"
    time = "DOUBLE PRECISION"
    sqlite_search = [
        # `search.words` has split the words already, and `ascii` splits them no further.
        "CREATE VIRTUAL TABLE search USING fts5 (words, tokenize = 'porter ascii', detail = none)",
        """CREATE TRIGGER unsearch AFTER DELETE ON debates
           BEGIN DELETE FROM search WHERE rowid = old.serial; END""",
    ]
    postgres_search = [
        # The built-in `english` drops words such as "it" and "against", which SQLite finds.
        "CREATE TEXT SEARCH DICTIONARY hearhear_stems (TEMPLATE = snowball, LANGUAGE = english)",
        "CREATE TEXT SEARCH CONFIGURATION hearhear (COPY = simple)",
        "ALTER TEXT SEARCH CONFIGURATION hearhear ALTER MAPPING REPLACE simple WITH hearhear_stems",
        """CREATE TABLE search (
            serial BIGINT PRIMARY KEY REFERENCES debates ON DELETE CASCADE,
            words TSVECTOR NOT NULL)""",
        "CREATE INDEX search_by_words ON search USING GIN (words)",
    ]
    return [
        # `status` and `outcome` repeat what the log says, for listing and counting.
        # `length` counts the entries, and `delivered` those that are posted.
        f"""CREATE TABLE debates (
            serial {serial}, id TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, server TEXT NOT NULL,
            platform TEXT NOT NULL, request TEXT, origin TEXT, thread TEXT,
            starter TEXT NOT NULL, starter_name TEXT NOT NULL, created_at {time} NOT NULL,
            pace {time} NOT NULL, status TEXT NOT NULL, length INTEGER NOT NULL,
            delivered INTEGER NOT NULL, wake_at {time}, owner TEXT, epoch INTEGER NOT NULL,
            outcome TEXT, UNIQUE (scope, request))""",
        "CREATE INDEX debates_by_scope ON debates (scope, serial)",
        "CREATE INDEX debates_by_status ON debates (scope, status, serial)",
        "CREATE INDEX debates_by_thread ON debates (scope, thread, serial)",
        "CREATE INDEX debates_by_server ON debates (server, serial)",
        "CREATE INDEX debates_by_age ON debates (created_at)",
        "CREATE INDEX debates_awake ON debates (wake_at) WHERE wake_at IS NOT NULL",
        "CREATE INDEX debates_undelivered ON debates (platform) WHERE delivered < length",
        f"CREATE TABLE plans ({debate} PRIMARY KEY, body TEXT NOT NULL)",
        f"""CREATE TABLE entries (
            {debate}, number INTEGER NOT NULL, step TEXT, attempt INTEGER NOT NULL, member TEXT,
            body TEXT NOT NULL, PRIMARY KEY (debate, number), UNIQUE (debate, step, attempt))""",
        "CREATE INDEX entries_by_member ON entries (member) WHERE member IS NOT NULL",
        f"CREATE TABLE principals ({debate}, member TEXT NOT NULL, PRIMARY KEY (debate, member))",
        "CREATE INDEX principals_by_member ON principals (member)",
        f"""CREATE TABLE posts (
            {debate}, key TEXT NOT NULL, part INTEGER NOT NULL, position INTEGER NOT NULL,
            message TEXT, done INTEGER NOT NULL, phase TEXT, PRIMARY KEY (debate, key, part))""",
        "CREATE INDEX posts_by_message ON posts (message)",
        f"""CREATE TABLE votes (
            {debate}, phase TEXT NOT NULL, message TEXT NOT NULL, member TEXT NOT NULL,
            side TEXT NOT NULL, variant TEXT NOT NULL, at BIGINT NOT NULL,
            PRIMARY KEY (debate, phase, message, member, side, variant))""",
        "CREATE INDEX votes_by_member ON votes (member)",
        "CREATE TABLE channels (scope TEXT PRIMARY KEY, body TEXT NOT NULL)",
        f"""CREATE TABLE chats (
            serial {serial}, scope TEXT NOT NULL, server TEXT NOT NULL, thread TEXT NOT NULL,
            at {time} NOT NULL, member TEXT NOT NULL, name TEXT NOT NULL, message TEXT NOT NULL,
            persona TEXT NOT NULL, reply TEXT NOT NULL)""",
        "CREATE INDEX chats_by_place ON chats (scope, thread, serial)",
        "CREATE INDEX chats_by_age ON chats (at)",
        "CREATE INDEX chats_by_member ON chats (member)",
        f"CREATE TABLE starts (server TEXT NOT NULL, member TEXT NOT NULL, at {time} NOT NULL)",
        "CREATE INDEX starts_by_member ON starts (server, member, at)",
        """CREATE TABLE spending (
            payer TEXT NOT NULL, day TEXT NOT NULL, model TEXT NOT NULL, calls BIGINT NOT NULL,
            input_tokens BIGINT NOT NULL, output_tokens BIGINT NOT NULL,
            cached_tokens BIGINT NOT NULL,
            PRIMARY KEY (payer, day, model))""",
        f"""CREATE TABLE reservations (
            id TEXT PRIMARY KEY, payer TEXT NOT NULL, tokens BIGINT NOT NULL,
            expires {time} NOT NULL)""",
        "CREATE INDEX reservations_by_payer ON reservations (payer)",
        f"CREATE TABLE sightings (key TEXT PRIMARY KEY, at {time} NOT NULL)",
        "CREATE TABLE installations (team TEXT PRIMARY KEY, body TEXT NOT NULL)",
        *(sqlite_search if sqlite else postgres_search),
    ]


def _members_limits(dialect: Dialect) -> list[str]:
    return [
        # `tokens_left` is what the debate is still expected to use.
        "ALTER TABLE debates ADD COLUMN tokens_left BIGINT NOT NULL DEFAULT 0",
        # `revision` counts the times that stored entries were rewritten, which `forget` does.
        "ALTER TABLE debates ADD COLUMN revision INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE spending ADD COLUMN cache_write_tokens BIGINT NOT NULL DEFAULT 0",
        """CREATE TABLE member_spending (
            payer TEXT NOT NULL, day TEXT NOT NULL, member TEXT NOT NULL, tokens BIGINT NOT NULL,
            debates INTEGER NOT NULL, PRIMARY KEY (payer, day, member))""",
        """CREATE TABLE asks (
            payer TEXT NOT NULL, member TEXT NOT NULL, at DOUBLE PRECISION NOT NULL)""",
        "CREATE INDEX asks_by_member ON asks (payer, member, at)",
    ]


def _decisions(dialect: Dialect) -> list[str]:
    return [
        "ALTER TABLE debates ADD COLUMN decides INTEGER NOT NULL DEFAULT 0",
        """UPDATE debates SET decides = 1 WHERE id IN (
            SELECT debate FROM plans WHERE body <> REPLACE(body, '"format":"decision"', ''))""",
        "CREATE INDEX debates_that_decide ON debates (scope, serial) WHERE decides = 1",
        """CREATE TABLE drafts (
            id TEXT PRIMARY KEY, scope TEXT NOT NULL, server TEXT NOT NULL, member TEXT NOT NULL,
            at DOUBLE PRECISION NOT NULL, body TEXT NOT NULL)""",
    ]


def _answers_and_search_terms(dialect: Dialect) -> list[str]:
    debate = "debate TEXT NOT NULL REFERENCES debates (id) ON DELETE CASCADE"
    # `search_terms` stems the words now, so that the start of a word can be found too.
    sqlite_search = [
        "DROP TABLE search",
        "CREATE VIRTUAL TABLE search USING fts5 (words, tokenize = 'ascii', detail = none)",
    ]
    return [
        f"""CREATE TABLE answers (
            {debate}, at DOUBLE PRECISION NOT NULL, member TEXT NOT NULL, body TEXT NOT NULL)""",
        "CREATE INDEX answers_by_debate ON answers (debate, at)",
        "CREATE INDEX answers_by_member ON answers (member)",
        *(sqlite_search if dialect == "sqlite" else ["DELETE FROM search"]),
        f"CREATE TABLE search_backlog ({debate} PRIMARY KEY)",
        "INSERT INTO search_backlog SELECT id FROM debates",
    ]


def _schedules(dialect: Dialect) -> list[str]:
    time = "DOUBLE PRECISION"
    return [
        "ALTER TABLE debates ADD COLUMN headline TEXT",
        # `wake_at` is `due_at`, or the end of a process's claim on it. Both are null in a pause.
        f"""CREATE TABLE schedules (
            scope TEXT PRIMARY KEY, platform TEXT NOT NULL, body TEXT NOT NULL, due_at {time},
            wake_at {time}, unattended TEXT NOT NULL DEFAULT '')""",
        "CREATE INDEX schedules_awake ON schedules (platform, wake_at)",
        f"""CREATE TABLE suggestions (
            id TEXT PRIMARY KEY, scope TEXT NOT NULL, server TEXT NOT NULL, member TEXT NOT NULL,
            topic TEXT NOT NULL, key TEXT NOT NULL, at {time} NOT NULL, struck INTEGER NOT NULL,
            UNIQUE (scope, key))""",
        "CREATE INDEX suggestions_by_member ON suggestions (member)",
        """CREATE TABLE backers (
            suggestion TEXT NOT NULL REFERENCES suggestions ON DELETE CASCADE,
            member TEXT NOT NULL, PRIMARY KEY (suggestion, member))""",
        "CREATE INDEX backers_by_member ON backers (member)",
    ]


def _tournaments(dialect: Dialect) -> list[str]:
    return [
        """CREATE TABLE tournaments (
            id TEXT PRIMARY KEY, scope TEXT NOT NULL, server TEXT NOT NULL, platform TEXT NOT NULL,
            number INTEGER NOT NULL, body TEXT NOT NULL, version INTEGER NOT NULL,
            changed_at DOUBLE PRECISION NOT NULL, wake_at DOUBLE PRECISION,
            not_before DOUBLE PRECISION NOT NULL, UNIQUE (scope, number))""",
        "CREATE INDEX tournaments_due ON tournaments (wake_at) WHERE wake_at IS NOT NULL",
        """CREATE TABLE entrants (
            tournament TEXT NOT NULL REFERENCES tournaments (id) ON DELETE CASCADE,
            number INTEGER NOT NULL, member TEXT NOT NULL, name TEXT NOT NULL, status TEXT NOT NULL,
            PRIMARY KEY (tournament, number))""",
        "CREATE INDEX entrants_by_member ON entrants (member)",
    ]


def _coachings(dialect: Dialect) -> list[str]:
    return [
        # `body` is null while the coach is writing.
        """CREATE TABLE coachings (
            debate TEXT NOT NULL REFERENCES debates (id) ON DELETE CASCADE, member TEXT NOT NULL,
            at DOUBLE PRECISION NOT NULL, body TEXT, PRIMARY KEY (debate, member))""",
        "CREATE INDEX coachings_by_member ON coachings (member, at)",
    ]


MIGRATIONS: tuple[Callable[[Dialect], list[str]], ...] = (
    _first_tables,
    _members_limits,
    _decisions,
    _answers_and_search_terms,
    _schedules,
    _tournaments,
    _coachings,
)


async def migrate(database: Database) -> None:
    version = 0
    with suppress(StoreError):  # A new database has no such table.
        version = (await database.read("SELECT MAX(number) FROM migrations"))[0][0] or 0
    if version > len(MIGRATIONS):
        raise StoreError("A newer hearhear wrote this database. Upgrade hearhear to open it.")
    if not version:
        create = "CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)"
        await database.write((create,), lock="migrations")
    for number, migration in enumerate(MIGRATIONS[version:], version + 1):
        await database.write(
            ("INSERT INTO migrations VALUES (?) ON CONFLICT DO NOTHING RETURNING number", number),
            *((sql,) for sql in migration(database.dialect)),
            lock="migrations",
        )
