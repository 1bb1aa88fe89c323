"""What a log says about the members' questions from the floor."""

from hearhear.engine.state.due import halt
from hearhear.engine.state.log import Log, Question

MOST_ANSWERED = 2


def is_floor_open(log: Log) -> bool:
    kinds = {entry.kind for entry in log}
    return "floor" in kinds and "selection" not in kinds and not halt(log)


def chosen_questions(log: Log) -> list[Question]:
    """Those that the sides must answer, the most backed first."""
    asked = {entry.number: entry for entry in log if entry.kind == "question"}
    chosen = next((entry.questions for entry in log if entry.kind == "selection"), ())
    return [asked[number] for number in chosen if number in asked]
