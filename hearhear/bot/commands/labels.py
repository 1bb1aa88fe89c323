"""The labels of a form, in the language of the member who opens it."""

from hearhear.bot.commands.parameters import Parameter
from hearhear.i18n import pgettext
from hearhear.render.names import format_name


def field_labels(parameter: Parameter, field: str) -> tuple[str, str]:
    """Its title and its hint. A long text takes a second field."""
    if field != parameter.name:
        return pgettext("field", "Continued"), pgettext("description", "If it does not fit above.")
    title, hint = field.replace("_", " ").capitalize(), parameter.description
    return pgettext("field", title), hint and pgettext("description", hint)


def choice_label(parameter: Parameter, value: str) -> str:
    """A value that is no word of ours, such as an entrant's name, stays as it is."""
    if parameter.type is bool:
        return pgettext("choice", "yes") if value == "yes" else pgettext("choice", "no")
    if parameter.name == "format":
        return format_name(value)
    if parameter.name == "style":
        return pgettext("style", value)
    return pgettext("choice", value) if value in parameter.choices else value
