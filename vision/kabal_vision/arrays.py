"""The type of every array in the package."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
