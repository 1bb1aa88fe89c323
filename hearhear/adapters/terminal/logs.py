"""Logs for an operator: one line an event, on standard error, with no secret in it."""

import logging
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable

from hearhear.adapters.terminal.display.text import printable
from hearhear.providers.redaction import HIDDEN, redact

HALT_LOGGER = "hearhear.bot.running.journal"
"""Logs halted debates. Only a service wants that: a command reports the halt itself."""

# Secrets that are in no setting: the platforms hand them out while the bot runs.
_RUNTIME_SECRETS = re.compile(
    r"\b(?:xox[a-z]|xapp)-[\w.-]{8,}"
    r"|(?:(?<=/webhooks/)|(?<=/interactions/))\d+/[\w.-]+"
    r"|(?<=hooks\.slack\.com/)[\w/-]+"
    r"|(?<=[?&])(?:ticket|token|key|code|password)=[^\s&\"']+"
    r"|(?<=Bearer )[\w.~+/=-]{8,}"
)
# Below this, libraries quote whole requests, with members' words in them.
_LIBRARY_LEVEL = logging.WARNING


class Redactor(logging.Formatter):
    """Hides secrets in each formatted record, so arguments and tracebacks are covered too."""

    converter = time.gmtime  # type: ignore[assignment]

    def __init__(self) -> None:
        super().__init__(datefmt="%Y-%m-%dT%H:%M:%SZ")
        self.stamped = False
        """A service's records carry their time and origin; a command's are bare warnings."""
        self._secrets: list[str] = []
        self.redact_more: Callable[[str], str] = str
        """Hides the keys that arrive later, through the web page."""

    def hide(self, secrets: Iterable[str]) -> None:
        self._secrets += secrets

    def redact(self, text: str) -> str:
        return _RUNTIME_SECRETS.sub(HIDDEN, self.redact_more(redact(text, self._secrets)))

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        if self.stamped:
            when = self.formatTime(record, self.datefmt)
            text = f"{when} {record.levelname:7} {record.name}: {text}"
        # Further lines are indented, so that a topic cannot pass for a record.
        return self.redact(printable(text)).replace("\n", "\n    ")


class _StandardError(logging.Handler):
    """Looks the stream up each time: a progress display replaces it while it is shown."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            print(self.format(record), file=sys.stderr, flush=True)
        except OSError:
            pass  # A full disk or a closed pipe must not stop a debate.
        except Exception as error:
            # Logging's own report would print the arguments, unredacted.
            print(f"{record.name} wrote a faulty record: {type(error).__name__}", file=sys.stderr)


def start_logging() -> Redactor:
    redactor = Redactor()
    handler = _StandardError()
    handler.setFormatter(redactor)
    logging.basicConfig(handlers=[handler], level=_LIBRARY_LEVEL, force=True)
    logging.captureWarnings(True)
    logging.getLogger(HALT_LOGGER).setLevel(logging.ERROR)
    crash = logging.getLogger("hearhear").critical
    sys.excepthook = lambda _kind, error, _trace: crash("Unexpected error.", exc_info=error)
    threading.excepthook = lambda died: crash("Unexpected error.", exc_info=died.exc_value)
    return redactor
