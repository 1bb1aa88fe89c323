"""Saves what the Discord and Slack stand-ins hold as JSON, and puts it back into new ones."""

from base64 import b64decode, b64encode

from testkit.standins.discord.world import Channel, Message, Webhook
from testkit.standins.slack.state import Posted

MEMBERS = ("ann", "bob", "mod")


def save_discord(discord):
    world = discord.world
    return {
        "bot": world.bot["id"],
        "application": world.application,
        "servers": world.guilds,
        "members": {name: discord.member(name) for name in MEMBERS},
        "channels": [
            _fields(each, "id name type guild") | {"parent": each.parent and each.parent.id}
            for each in world.channels.values()
        ],
        "webhooks": {id: each.channel.id for id, each in world.webhooks.items()},
        "messages": [
            _fields(each, "id author webhook avatar reply_to flags content rows reactions")
            | {"channel": each.channel.id, "files": _encoded(each.files)}
            | {"public": each.id in each.channel.messages}
            for each in world.messages.values()
        ],
    }


def restore_discord(discord, saved):
    world = discord.world
    world.bot["id"], world.application = saved["bot"], saved["application"]
    world.users = {saved["bot"]: world.bot}
    world.member_roles = {saved["bot"]: [world.roles["bot"]]}
    world.guilds.update(saved["servers"])
    for name, id in saved["members"].items():
        discord.member(name, id=id)
    for each in saved["channels"]:
        world.add_channel(Channel(**each | {"parent": world.channels.get(each["parent"])}))
    for id, channel in saved["webhooks"].items():
        world.webhooks[id] = Webhook(id, f"restored-{id}".ljust(68, "x"), world.channels[channel])
    for each in saved["messages"]:
        fields = each | {
            "channel": world.channels[each["channel"]],
            "author": world.users.get(each["author"]["id"]) or world.bot | each["author"],
            "files": _decoded(each["files"]),
            "reactions": [tuple(reaction) for reaction in each["reactions"]],
        }
        public = fields.pop("public")
        message = world.messages[each["id"]] = Message(**fields)
        if public:
            message.channel.messages[message.id] = message


def save_slack(slack):
    state = slack.state
    public = [each for channel in state.channels.values() for each in channel.messages.values()]
    return {
        "channels": [_fields(each, "name kind joined") for each in state.channels.values()],
        "messages": [
            _fields(each, "id author channel thread user recipient private payload reacted")
            | {"reactions": {emoji: sorted(users) for emoji, users in each.reactions.items()}}
            for each in [*public, *state.private]
        ],
    }


def restore_slack(slack, saved):
    for name in MEMBERS:
        slack.member(name)
    for each in saved["channels"]:
        slack.channel(**each)
    for each in saved["messages"]:
        reactions = {emoji: set(users) for emoji, users in each["reactions"].items()}
        message = Posted(text="", **each | {"reactions": reactions})
        message.write(message.payload)
        if message.private:
            slack.state.private.append(message)
        else:
            slack.state.channels[message.channel].messages[message.id] = message


def _fields(value, names):
    return {name: getattr(value, name) for name in names.split()}


def _encoded(files):
    return {name: b64encode(content).decode() for name, content in files.items()}


def _decoded(files):
    return {name: b64decode(content) for name, content in files.items()}
