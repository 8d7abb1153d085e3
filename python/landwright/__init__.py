"""A procedural world generator: real, exact and fast.

>>> heights = World("island", seed=31).layer("height", size=512)
"""

from ._native import VERSION, BuildError, InputError
from ._world import World

__version__ = VERSION
__all__ = ["BuildError", "InputError", "World"]
