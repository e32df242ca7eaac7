"""Vectors, steering, and the sprites and worlds that they move.

The names that are most used from outside can be imported from here.
"""

from btlab.motion.look import Look
from btlab.motion.look_kinds import RecordedLook, recorded_look
from btlab.motion.moves import MoveTo, Navigate
from btlab.motion.pen import Pen
from btlab.motion.sprite import Sprite
from btlab.motion.vector import ZERO, Point, Vector, finite_vector
from btlab.motion.world import World
