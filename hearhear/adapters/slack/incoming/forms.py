"""Builds a command's modal form, and reads a submitted form as arguments."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from hearhear.adapters.slack.api import Json
from hearhear.adapters.slack.payloads import label
from hearhear.bot.commands import COMMANDS, parser
from hearhear.bot.commands.command import Command
from hearhear.bot.commands.labels import choice_label, field_labels
from hearhear.bot.commands.parameters import Parameter, Trait, joined_fields
from hearhear.engine.errors import InputError
from hearhear.i18n import _, pgettext

CALLBACK = "hearhear_form"
FILES, WHOLE_THREAD, MORE = "files", "whole_thread", "more"
LONGEST_INPUT = 3000
_FIELDS = 6
_LONGEST_SELECT = 100


@dataclass(frozen=True)
class FormState:
    """The command and place of a form. Slack keeps it in the form, so it survives a restart."""

    command: str
    channel: str
    thread: str | None = None
    response_url: str | None = None
    given: Mapping[str, str] = field(default_factory=dict)
    source: str | None = None
    """The message that "Debate this" was used on."""
    source_thread: str | None = None

    @classmethod
    def of(cls, view: Json) -> "FormState":
        return cls(**json.loads(view["private_metadata"]))


@dataclass(frozen=True)
class SubmittedForm:
    arguments: dict[str, str]
    more: str
    """Further options, as they would be typed after the command."""
    files: list[Json]
    whole_thread: bool


def form(
    command: Command[Any],
    state: FormState,
    choices: Mapping[str, Sequence[str]],
    initial: Mapping[str, str],
) -> Json:
    wanted = [parameter for parameter in command.parameters if parameter.name not in state.given]
    wanted.sort(
        key=lambda each: (
            command.form.index(each.name) if each.name in command.form else len(command.form)
        )
    )
    blocks = [
        _field(parameter, name, choices.get(name, parameter.choices), value)
        for parameter in wanted[:_FIELDS]
        for name, value in parameter.fields(LONGEST_INPUT, initial).items()
    ]
    if state.source_thread:
        option = {
            "text": label(pgettext("choice", "Use the whole thread as context"), 75),
            "value": "yes",
        }
        element: Json = {"type": "checkboxes", "options": [option], "initial_options": [option]}
        blocks.insert(1, _input(WHOLE_THREAD, pgettext("field", "Thread"), element))
    if command.takes_file:
        element = {"type": "file_input", "max_files": 5}
        hint = pgettext("description", command.takes_file)
        blocks.append(_input(FILES, pgettext("field", "Files"), element, hint))
    if rest := wanted[_FIELDS:]:
        hint = _("Typed as name:value. There are {names}.", names=", ".join(p.name for p in rest))
        blocks.append(
            _input(MORE, pgettext("field", "More options"), {"type": "plain_text_input"}, hint)
        )
    return {
        "type": "modal",
        "callback_id": CALLBACK,
        "title": label(pgettext("form title", command.title), 24),
        "submit": label(pgettext("button", "Send"), 24),
        "private_metadata": json.dumps(asdict(state), ensure_ascii=False),
        "blocks": blocks,
    }


def _field(parameter: Parameter, name: str, choices: Sequence[str], value: str) -> Json:
    choices = ("yes", "no") if parameter.type is bool else choices
    element: Json
    if 0 < len(choices) <= _LONGEST_SELECT:
        options = [
            {"text": label(choice_label(parameter, choice), 75), "value": choice}
            for choice in choices
        ]
        element = {"type": "static_select", "options": options}
        if value in choices:
            element["initial_option"] = options[choices.index(value)]
    elif Trait.MENTIONS in parameter.traits:
        element = {"type": "users_select"}
    elif parameter.type is str:
        longest = min(parameter.max_length or LONGEST_INPUT, LONGEST_INPUT)
        long = parameter.required or (parameter.max_length or 0) > 2000
        element = {"type": "plain_text_input", "max_length": longest, "multiline": long}
        if value:
            element["initial_value"] = value[:longest]
    else:
        element = {"type": "number_input", "is_decimal_allowed": parameter.type is float}
        bounds = {"min_value": parameter.minimum, "max_value": parameter.maximum}
        element |= {key: f"{bound:g}" for key, bound in bounds.items() if bound is not None}
    title, hint = field_labels(parameter, name)
    required = parameter.required and name == parameter.name
    return _input(name, title, element, hint) | {"optional": not required}


def _input(id: str, title: str, element: Json, hint: str = "") -> Json:
    block = {"type": "input", "block_id": id, "label": label(title, 2000), "optional": True}
    block["element"] = element | {"action_id": "value"}
    return block | ({"hint": label(hint, 2000)} if hint else {})


def submitted(view: Json) -> SubmittedForm:
    entries = {id: block["value"] for id, block in view["state"]["values"].items()}
    files = entries.pop(FILES, {}).get("files") or []
    whole_thread = bool(entries.pop(WHOLE_THREAD, {}).get("selected_options"))
    values = {id: _value(entry) for id, entry in entries.items()}
    more = values.pop(MORE, "")
    return SubmittedForm(
        joined_fields({id: value for id, value in values.items() if value}),
        more,
        files,
        whole_thread,
    )


def _value(entry: Json) -> str:
    if member := entry.get("selected_user"):
        return f"<@{member}>"
    return (entry.get("selected_option") or entry).get("value") or ""


def arguments(state: FormState, entered: SubmittedForm) -> dict[str, str]:
    more = parser.parse(COMMANDS[state.command], entered.more)
    if twice := sorted(more.keys() & entered.arguments.keys()):
        raise InputError(
            _(
                "`{option}` has a field of its own. Type options here as name:value.",
                option=twice[0],
            )
        )
    return {**state.given, **more, **entered.arguments}


def errors(view: Json, field: str | None, message: str) -> dict[str, str]:
    """A refusal by its field, which Slack shows in the form while it stays open."""
    fields = view["state"]["values"]
    first = next(iter(fields))
    at_fault = next(name for name in (field or first, MORE, first) if name in fields)
    return {at_fault: message.replace("`", "")}
