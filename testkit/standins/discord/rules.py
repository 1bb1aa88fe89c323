"""What Discord refuses, and whom a message notifies."""

import json
import re
import unicodedata

from aiohttp import web

PERMISSIONS = {
    "manage_channels": 1 << 4,
    "add_reactions": 1 << 6,
    "view_channel": 1 << 10,
    "send_messages": 1 << 11,
    "manage_messages": 1 << 13,
    "embed_links": 1 << 14,
    "attach_files": 1 << 15,
    "read_message_history": 1 << 16,
    "connect": 1 << 20,
    "manage_webhooks": 1 << 29,
    "create_public_threads": 1 << 35,
    "send_messages_in_threads": 1 << 38,
}
SUPPRESS_EMBEDS, EPHEMERAL, LOADING = 1 << 2, 1 << 6, 1 << 7
LOCALES = (
    "bg", "cs", "da", "de", "el", "en-GB", "en-US", "es-419", "es-ES", "fi", "fr", "hi", "hr", "hu",
    "id", "it", "ja", "ko", "lt", "nl", "no", "pl", "pt-BR", "ro", "ru", "sv-SE", "th", "tr", "uk",
    "vi", "zh-CN", "zh-TW",
)  # fmt: skip
BLANK = re.compile(r"[\s@#/]*")


def bits(*names):
    return sum(PERMISSIONS[name] for name in set(names))


def answer(body, status=200, headers=None):
    """Without a charset: discord.py parses only the exact content type."""
    headers = {"Content-Type": "application/json", "Via": "1.1 google", **(headers or {})}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class Refusal(Exception):
    def __init__(self, status, code, message, errors=None):
        super().__init__(message)
        self.status = status
        self.body = {"code": code, "message": message} | ({"errors": errors} if errors else {})


def require(condition, field, problem):
    if not condition:
        errors = {field: {"_errors": [{"code": 50035, "message": problem}]}}
        raise Refusal(400, 50035, "Invalid Form Body", errors)


def require_length(text, field, longest):
    require(1 <= len(text or "") <= longest, field, f"Must be between 1 and {longest} in length.")


def check_webhook_name(name, field):
    require_length(name.strip(), field, 80)
    for word in ("discord", "clyde", "```", "everyone", "here"):
        require(word not in name.lower(), field, f'Username cannot contain "{word}"')


def check_thread_name(name):
    require_length(name, "name", 100)
    require(not BLANK.fullmatch(name), "name", "Must be between 1 and 100 in length.")


def check_message(content, rows, files):
    if not (content.strip() or rows or files):
        raise Refusal(400, 50006, "Cannot send an empty message")
    require(len(content) <= 2000, "content", "Must be 2000 or fewer in length.")
    require(len(files) <= 10, "attachments", "Must be 10 or fewer in length.")
    if sum(map(len, files.values())) > 10 * 2**20:
        raise Refusal(413, 40005, "Request entity too large")
    require(len(rows) <= 5, "components", "Must be 5 or fewer in length.")
    ids = []
    for row in rows:
        require_length(row["components"], "components", 5)
        for button in row["components"]:
            require_length(button["label"], "label", 80)
            require_length(button["custom_id"], "custom_id", 100)
            ids.append(button["custom_id"])
    require(len(ids) == len(set(ids)), "custom_id", "Component custom id cannot be duplicated")


def check_embeds(embeds):
    require(len(embeds) <= 10, "embeds", "Must be 10 or fewer in length.")
    for embed in embeds:
        require_length(embed.get("description"), "description", 4096)
    total = sum(len(embed["description"]) for embed in embeds)
    require(total <= 6000, "embeds", "Embed size exceeds maximum size of 6000")


def check_form(form):
    require_length(form["title"], "title", 45)
    require_length(form["custom_id"], "custom_id", 100)
    require_length(form["components"], "components", 5)
    for label in form["components"]:
        require_length(label["label"], "label", 45)
        require(len(label.get("description", "")) <= 100, "description", "Too long.")
        field = label["component"]
        if "options" in field:
            require_length(field["options"], "options", 25)
        longest = field.get("max_length", 4000)
        require(1 <= longest <= 4000, "max_length", "Must be 4000 or less.")
        require(len(field.get("value", "")) <= longest, "value", "Too long.")


def check_choices(choices):
    require(len(choices) <= 25, "choices", "Must be 25 or fewer in length.")
    for choice in choices:
        _longest(choice, "name", 100)
        require_length(str(choice["value"]), "value", 100)


def check_commands(commands):
    require(len(commands) <= 100, "commands", "Must be 100 or fewer in length.")
    for type in (1, 3):
        _require_distinct([each for each in commands if each.get("type", 1) == type])
    for command in commands:
        if command.get("type", 1) == 1:
            require(_check_option(command) <= 8000, "options", "Command exceeds maximum size")
        else:
            _longest(command, "name", 32)
            require(not command.get("description"), "description", "Must be empty.")


def _check_option(option):
    """Returns the characters that count towards the command's size."""
    for name in _texts(option, "name"):
        require(_is_slash_name(name), "name", f"Command name is invalid: {name}")
    require(1 <= option.get("max_length", 1) <= 6000, "max_length", "Must be 6000 or less.")
    choices, inner = option.get("choices", []), option.get("options", [])
    check_choices(choices)
    require(not (choices and option.get("autocomplete")), "autocomplete", "Not with choices.")
    require(len(inner) <= 25, "options", "Must be 25 or fewer in length.")
    _require_distinct(inner)
    needed = [each.get("required", False) for each in inner]
    require(needed == sorted(needed, reverse=True), "options", "Required options come first.")
    size = _longest(option, "name", 32) + _longest(option, "description", 100)
    size += sum(_longest(choice, "name", 100) + len(str(choice["value"])) for choice in choices)
    return size + sum(map(_check_option, inner))


def _texts(part, field):
    translations = part.get(f"{field}_localizations") or {}
    require(translations.keys() <= set(LOCALES), f"{field}_localizations", "Unknown locale.")
    return [part[field], *translations.values()]


def _longest(part, field, limit):
    for text in _texts(part, field):
        require_length(text, field, limit)
    return max(map(len, _texts(part, field)))


def _is_slash_name(name):
    """Letters in lower case and digits of any script, and the marks of Devanagari and Thai."""
    rest = re.sub("[-_'\u0900-\u097f\u0e00-\u0e7f]", "", name)
    return name == name.lower() and all(unicodedata.category(each)[0] in "LN" for each in rest)


def _require_distinct(parts):
    """In each locale, a name may be neither another's translation nor its default name."""
    for locale in LOCALES:
        names = [
            name
            for each in parts
            for name in {each["name"], (each.get("name_localizations") or {}).get(locale)} - {None}
        ]
        require(len(names) == len(set(names)), "name", f"Names must differ in {locale}.")


def pinged(content, allowed, by_default):
    """`by_default` is what is parsed when the request has no `allowed_mentions`."""
    allowed = {"parse": by_default} if allowed is None else allowed
    kinds, found = allowed.get("parse", []), set()
    if "everyone" in kinds and re.search("@everyone|@here", content):
        found.add("everyone")
    for kind, pattern in (("users", r"<@!?(\d+)>"), ("roles", r"<@&(\d+)>")):
        listed = set(map(str, allowed.get(kind, [])))
        found |= {id for id in re.findall(pattern, content) if kind in kinds or id in listed}
    return found


def on_screen(content):
    """Escapes undone outside code and links' labels, and characters without width left out."""
    kept = r"(```.*?```|(?<!\\)`[^`\n]+`|(?<!\\)\[(?:[^\[\]\\]|\\.)+\](?=\(http))"
    pieces = re.split(kept, content, flags=re.DOTALL)
    pieces[::2] = [re.sub(r"\\([^\w\s]|_)", r"\1", prose) for prose in pieces[::2]]
    return re.sub(" ?[\u200b-\u200d\u2060]+$", "", "".join(pieces), flags=re.MULTILINE).strip()
