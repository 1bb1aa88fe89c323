"""Runs one command line, and turns any failure into a message and an exit status."""

import io
import logging
import os
import re
import sys
from collections.abc import Sequence

import click

from hearhear.adapters.terminal.command_line import FOR_OPERATORS, hearhear
from hearhear.adapters.terminal.display.text import printable
from hearhear.adapters.terminal.language import explain, terminal_language
from hearhear.adapters.terminal.logs import Redactor, start_logging
from hearhear.adapters.terminal.session import Interrupted
from hearhear.engine.errors import HearhearError, InputError
from hearhear.i18n import ENGLISH, _, in_language

DONE, FAILED, WRONG_INPUT = 0, 1, 2
_PIPE_CLOSED = 141


def run(arguments: Sequence[str]) -> int:
    for_operator = not FOR_OPERATORS.isdisjoint(arguments[:1])
    with in_language(ENGLISH if for_operator else terminal_language()):
        return _run(arguments)


def _run(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    redactor = start_logging()
    # No option has a space in its name, so "-5 °C is too cold" is a topic. Values are stripped.
    words = [f" {word}" if re.match(r"-(?!-\w)\S*\s", word) else word for word in arguments]
    try:
        with hearhear.make_context("hearhear", words or ["--help"], obj=redactor) as call:
            hearhear.invoke(call)
    except click.exceptions.Exit as asked:
        return asked.exit_code
    except click.UsageError as error:
        return _print_error(redactor, explain(error), WRONG_INPUT)
    except HearhearError as error:
        status = WRONG_INPUT if isinstance(error, InputError) else FAILED
        return _print_error(redactor, error.translated(), status)
    except Interrupted as interrupted:
        return interrupted.status
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except OSError as error:
        logging.getLogger(__name__).debug("The system refused.", exc_info=error)
        _discard_output()
        place = f" ({error.filename})" if error.filename else ""
        said = _("I can't go on: {reason}.", reason=f"{error.strerror or error}{place}")
        return _print_error(redactor, said, FAILED)
    return DONE


def _print_error(redactor: Redactor, sentence: str, status: int) -> int:
    print(redactor.redact(printable(sentence)), file=sys.stderr)
    return status


def _discard_output() -> None:
    """Python would otherwise try again, on its way out, to write what could not be written."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
