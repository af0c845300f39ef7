"""These types are shared by the bodies of all requests."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

from ordering.models import KEY_LENGTH

Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=KEY_LENGTH, pattern=r"^[^\x00\r\n]*$"),
]


class Body(BaseModel):
    """A `Body` is a request's JSON. A field that is not known is taken for a slip, and is refused."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
