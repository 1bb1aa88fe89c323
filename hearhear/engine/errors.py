"""Failures whose message is written for a person: what happened, and what to do."""

from hearhear.i18n import ENGLISH, Message, in_language


class HearhearError(Exception):
    """A failure that is safe to show. As a string it is English, for logs and programs."""

    def __str__(self) -> str:
        with in_language(ENGLISH):
            return self.translated()

    def translated(self) -> str:
        """For whoever is reading now."""
        message = self.args[0] if self.args else ""
        return str(message.translated() if isinstance(message, Message) else message)


class InputError(HearhearError):
    """The request is wrong; `field` names the argument at fault, where there is one."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class ModelError(HearhearError):
    """A model gave no usable reply."""


class RetryLater(ModelError):
    """A temporary failure: a rate limit, an overload, a time-out or a broken stream."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


class OutOfCredit(ModelError):
    """The provider's account is empty."""


class Refused(ModelError):
    """The model, or its safety filter, declined."""


class TooLong(ModelError):
    """The prompt does not fit the model's context."""


class Misconfigured(ModelError):
    """A key, an address or a model's name is missing or wrong."""


class UnreadableReply(ModelError):
    """The reply was empty, or not in the shape asked for, however often it was asked."""


class OverBudget(HearhearError):
    """The day's tokens are spent."""


class SearchError(HearhearError):
    """Search is down."""
