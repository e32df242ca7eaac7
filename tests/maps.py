"""Tile worlds for the tests of recordings and views, and for the benchmark."""

from random import Random

from btlab import Effect, Navigate, Sequence, Sprite, Tile, TileWorld

WALL, PELLET = "#4060c0", "#ff00ff"
KINDS = {"#": Tile(color=WALL, solid=True), ".": Tile(color=PELLET, look="circle")}


def eat_one(sprite):
    """Remove the last pellet of the map, wherever the sprite is."""
    tiles = sprite.world.tiles
    rows = tiles.layout.rows
    for row in reversed(range(len(rows))):
        if "." in rows[row]:
            tiles[rows[row].rindex("."), row] = " "
            return


def orchard(side, eats=False, kinds=KINDS):
    """Return a square map of walls and pellets, on which a guard with a cone walks to and fro.

    Whatever its size, the guard has the same corner to itself, and does the same there.
    """
    dice = Random(0)
    rows = ["".join(dice.choices("#. ", (3, 5, 2), k=side)) for _ in range(side)]
    corner = ["#########", "#   #   #", "#   #   #", "#       #", "#########"]
    rows[:5] = [start + row[9:] for start, row in zip(corner, rows, strict=False)]
    world = TileWorld(rows, tiles=kinds)
    walk = Sequence(Navigate((225, 45)), Navigate((45, 45)), memory=True)
    guard = Sprite((45, 45), name="guard", color="gold", max_speed=5, sight=150, field_of_view=70)
    world.add(guard, Sequence(Effect(eat_one), walk, memory=False) if eats else walk)
    return world
