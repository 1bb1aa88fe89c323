"""What a member's Discord app does: it shows messages, and builds a command from its options."""

import re

from testkit.standins.chat import Seen
from testkit.standins.discord.rules import EPHEMERAL, LOADING, SUPPRESS_EMBEDS, on_screen

PART = re.compile(r"\n-# (\d+)/(\d+)$")
SUBCOMMAND, ATTACHMENT = 1, 11
USER_SELECT, FILE_UPLOAD = 5, 19
TYPES = {3: str, 4: int, 5: bool, 10: float}


class NotSent(ValueError):
    """Discord's app would not let the member send this."""


def seen(message):
    reactions = {}
    for emoji, user, _ in message.reactions:
        reactions.setdefault(emoji, set()).add(user)
    embeds = [] if message.flags & SUPPRESS_EMBEDS else message.embeds
    return Seen(
        id=message.id,
        author=message.author["username"],
        text=on_screen("\n\n".join([message.content, *(each["description"] for each in embeds)])),
        is_card=bool(embeds),
        avatar=message.avatar,
        buttons=[button["label"] for row in message.rows for button in row["components"]],
        files=dict(message.files),
        pinged=set(message.pinged),
        versions=[on_screen(version) for version in message.versions],
        reactions=reactions,
        private=bool(message.flags & EPHEMERAL),
    )


def whole_answer(messages):
    """The parts of an answer as one `Seen`, or None while more is to come."""
    if not messages or any(
        each.flags & LOADING or re.fullmatch("-# .*", each.content) for each in messages
    ):
        return None
    counter = PART.search(messages[-1].content)
    if counter and counter[1] != counter[2]:
        return None
    parts = [seen(each) for each in messages]
    answer = parts[-1]
    answer.pinged = set().union(*(part.pinged for part in parts))
    answer.private = all(part.private for part in parts)
    answer.text = "\n\n".join(PART.sub("", part.text) for part in parts)
    return answer


def command_data(world, name, arguments, focused=None, checked=True):
    """`name` is a command, or a subcommand of any command."""
    root, command = _look_up(world.commands, name)
    declared = {option["name"]: option for option in command.get("options", [])}
    lacking = [
        key for key, each in declared.items() if each.get("required") and key not in arguments
    ]
    if lacking and checked and not focused:
        raise NotSent(f"/{name} needs {lacking}")
    options, attachments = [], {}
    for key, value in arguments.items():
        if key not in declared and checked:
            raise NotSent(f"/{name} has no option {key}")
        option = declared.get(key, {"type": 3})
        if option["type"] == ATTACHMENT:
            attachment = world.attachment_json(*value)
            value = attachment["id"]
            attachments[value] = attachment
        elif key == focused:
            if not option.get("autocomplete"):
                raise NotSent(f"{key} has no suggestions")
        elif checked:
            value = _checked(option, value)
        options.append({"name": key, "type": option["type"], "value": value})
        options[-1] |= {"focused": True} if key == focused else {}
    if command is not root:
        options = [{"name": name, "type": SUBCOMMAND, "options": options}]
    data = {"id": root["id"], "name": root["name"], "type": 1, "options": options}
    mentioned = re.findall(r"<@(\d+)>", str(options))
    users = {id: world.users[id] for id in mentioned if id in world.users}
    return data | {"resolved": {"attachments": attachments, "users": users}}


def _look_up(commands, name):
    for root in commands:
        inner = [each for each in root.get("options", []) if each["type"] == SUBCOMMAND]
        for command in inner or [root]:
            if command["name"] == name:
                return root, command
    raise NotSent(f"There is no command {name}")


def _checked(option, typed):
    kind = TYPES[option["type"]]
    try:
        value = {"true": True, "false": False}[str(typed).lower()] if kind is bool else kind(typed)
    except (KeyError, ValueError):
        raise NotSent(f"{option['name']} cannot be {typed!r}") from None
    if "choices" in option:
        fits = value in [choice["value"] for choice in option["choices"]]
    elif kind is str:
        fits = 1 <= len(value) <= option.get("max_length", 6000)
    else:
        fits = option.get("min_value", value) <= value <= option.get("max_value", value)
    if not fits:
        raise NotSent(f"{option['name']} cannot be {typed!r}")
    return value


def submitted(world, form, typed):
    """A form's files are given as `{name: bytes}`, and a member by their id."""
    fields, attachments, users = [], {}, {}
    for label in form["components"]:
        field = label["component"]
        entry, value = (
            {"type": field["type"], "custom_id": field["custom_id"]},
            typed.get(field["custom_id"]),
        )
        if field["type"] == FILE_UPLOAD:
            uploads = [world.attachment_json(*file) for file in (value or {}).items()]
            attachments = {each["id"]: each for each in uploads}
            entry["values"] = list(attachments)
        elif field["type"] == USER_SELECT:
            entry["values"] = (
                [value] if value else [d["id"] for d in field.get("default_values", [])]
            )
            users = {str(id): world.users[str(id)] for id in entry["values"]}
        elif "options" in field:
            options = field["options"]
            entry["values"] = [
                o["value"] for o in options if (o["value"] == value if value else o["default"])
            ]
            if value and not entry["values"]:
                raise NotSent(f"{label['label']} does not offer {value!r}")
        else:
            entry["value"] = value = str(field.get("value", "") if value is None else value)
            if len(value) > field.get("max_length", 4000) or (
                field.get("required", True) and not value
            ):
                raise NotSent(f"{label['label']} cannot be {value!r}")
        fields.append({"type": 18, "component": entry})
    if unknown := typed.keys() - {each["component"]["custom_id"] for each in fields}:
        raise NotSent(f"The form has no field {unknown}")
    return {
        "custom_id": form["custom_id"],
        "components": fields,
        "resolved": {"attachments": attachments, "users": users},
    }
