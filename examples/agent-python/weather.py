"""What the five agents share: their instructions, their tool and their answer."""

from collections.abc import Callable

from pydantic import BaseModel, ConfigDict

INSTRUCTIONS = "Look up each city's temperature, and then report the warmest."
STATIONS = {"Oslo": 4, "Lima": 22}

OnText = Callable[[str], None]
"""Is given each piece of the answer as it arrives."""


class Report(BaseModel):
    model_config = ConfigDict(extra="forbid")

    warmest: str
    celsius: int


async def temperature(city: str) -> str:
    """Gives the temperature in a city."""
    return f"{STATIONS[city]} °C"
