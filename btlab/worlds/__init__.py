"""Small worlds to try trees in. Each runs a good tree of its own unless it is given one."""

from btlab.worlds.arena.game import Arena
from btlab.worlds.arena.pieces import Player
from btlab.worlds.flock import Boid, Flock
from btlab.worlds.maze import Ghost, Maze, Runner
from btlab.worlds.patrol import Patrol, Sentry
from btlab.worlds.pond import Duck, Pond
from btlab.worlds.siege import Siege, Tank
from btlab.worlds.warehouse import Robot, Warehouse

__all__ = ["Arena", "Flock", "Maze", "Patrol", "Pond", "Siege", "Warehouse"]
__all__ += [
    "Boid",
    "Duck",
    "Ghost",
    "Player",
    "Robot",
    "Runner",
    "Sentry",
    "Tank",
]
