"""The ways in which the bot refuses a member's request."""

from hearhear.engine.errors import HearhearError, InputError
from hearhear.i18n import N_

NO_SUCH_DEBATE = N_(
    "There is no debate with that id here. `history` lists the ones that there are."
)


class NotFound(InputError):
    """No such debate in this scope."""


class NotAllowed(HearhearError):
    """The member may not do this."""


class OverLimit(HearhearError):
    """A limit on debates has been reached."""


class Conflict(HearhearError):
    """The debate is not in a state that allows this."""
