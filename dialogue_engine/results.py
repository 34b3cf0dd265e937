"""A backend's answer to a call, as a conversation keeps it."""

from typing import Any

from dialogue_core.errors import InputError
from dialogue_core.tasks.state import Result
from dialogue_engine.reply import Call
from dialogue_engine.request import TaskResult
from dialogue_engine.validation import Validator

_results = Validator(TaskResult)


def read_result(result: TaskResult) -> Result:
    facts = {_line(k): _line(v) for k, v in (result.get("facts") or {}).items() if v is not None}
    return Result(
        result["id"],
        result["ok"],
        {key: value for key, value in facts.items() if key and value},
        _line(result.get("message") or ""),
        result.get("field") or "",
        list(dict.fromkeys(filter(None, map(_line, result.get("alternatives") or ())))),
    )


def result_for(call: Call, answer: dict[str, Any]) -> Result:
    """A direct answer may leave out the id, have fields of its own, or come as a turn would."""
    answer = answer["result"] if isinstance(answer.get("result"), dict) else answer
    known = {key: value for key, value in answer.items() if key in TaskResult.__annotations__}
    result = read_result(_results.from_python({"id": call["id"]} | known))
    if result.id != call["id"]:
        raise InputError("the result is for another call")
    return result


def _line(value: object) -> str:
    return " ".join(str(value).split())
