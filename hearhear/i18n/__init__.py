"""Everything that a member reads is written in English here, and translated through gettext.

    _("Deleted {topic}.", topic=topic)
    ngettext("{count} vote", "{count} votes", votes)

Each gives the message in the language that `in_language` has set for the running task.
"""

from hearhear.i18n.formatting import day, dollars, duration, listed, moment
from hearhear.i18n.lookup import ENGLISH, catalogue_for, catalogues
from hearhear.i18n.messages import (
    N_,
    Message,
    _,
    current_locale,
    in_language,
    ngettext,
    number,
    pgettext,
    sentences,
)

__all__ = [
    "ENGLISH", "N_", "Message", "_", "catalogue_for", "catalogues", "current_locale", "day",
    "dollars", "duration", "in_language", "listed", "moment", "ngettext", "number", "pgettext",
    "sentences",
]  # fmt: skip
