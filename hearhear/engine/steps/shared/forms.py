"""Parts of the structured replies that steps ask for."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, create_model


class StepForm(BaseModel):
    model_config = ConfigDict(defer_build=True, str_strip_whitespace=True)


# A runtime with a grammar enforces these bounds, which makes a small model close its JSON.
# They are not validated: a longer reply from any other model is no reason to pay for another.
def short(characters: int, description: str) -> Any:
    return Field(description=description, json_schema_extra={"maxLength": characters})


def few(items: int, description: str) -> Any:
    return Field(description=description, json_schema_extra={"maxItems": items})


def one_each(name: str, keys: Sequence[str], value: Any) -> type[StepForm]:
    """An object with a required property for each key, whatever the keys are called."""
    fields: dict[str, Any] = {f"key{n}": (value, Field(alias=key)) for n, key in enumerate(keys)}
    return create_model(name, __base__=StepForm, **fields)
