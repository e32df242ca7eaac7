"""Seeded maps and obstacles, and their shapes in Shapely, which the tests take as the truth."""

import shapely

from btlab import TileWorld, Vector


def scattered(random, columns=12, rows=9, share=0.25):
    return [
        "".join("#" if random.random() < share else " " for _ in range(columns))
        for _ in range(rows)
    ]


def maze(random, side):
    """Return a square of corridors one cell wide, with one way between any two places."""
    cells = [["#"] * side for _ in range(side)]
    cells[1][1], trail = " ", [(1, 1)]
    while trail:
        x, y = trail[-1]
        beyond = [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
        new = [(a, b) for a, b in beyond if 0 < a < side - 1 > b > 0 and cells[b][a] == "#"]
        if new:
            a, b = random.choice(new)
            cells[b][a] = cells[(y + b) // 2][(x + a) // 2] = " "
            trail.append((a, b))
        else:
            trail.pop()
    return ["".join(row) for row in cells]


def blob(random, size):
    """Return a polygon that is often concave."""
    middle, count = point_in(random, size), random.randint(4, 7)
    angles = [(index + random.random()) * 360 / count for index in range(count)]
    return [middle + Vector.polar(random.uniform(8, 45), degrees=angle) for angle in angles]


def point_in(random, size):
    return Vector(random.uniform(0, size[0]), random.uniform(0, size[1]))


def random_world(random, walls="both", **options):
    """Return a world with "tiles", "polygons" or "both" in it."""
    rows = scattered(random, share=0 if walls == "polygons" else random.uniform(0.05, 0.3))
    world = TileWorld(rows, cell=random.choice([30, 30, 20, 23.7]), **options)
    if walls != "tiles":
        world.obstacles = [blob(random, world.size) for _ in range(random.randint(1, 4))]
    return world


def solid_shape(world):
    size = world.cell
    squares = [
        shapely.box(x * size, y * size, (x + 1) * size, (y + 1) * size)
        for x, y in world.tiles.find("#")
    ]
    shape = shapely.union_all(squares + [shapely.Polygon(each) for each in world.obstacles])
    shapely.prepare(shape)
    return shape


def point_outside(random, world, shape):
    while shape.intersects(shapely.Point(point := point_in(random, world.size))):
        pass
    return point
