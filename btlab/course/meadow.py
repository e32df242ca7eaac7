"""The world of lesson 17. A game is short and cheap, so that thousands can be played."""

from btlab import RUNNING, Node, Sprite, Status, Tile, TileWorld

Cell = tuple[int, int]

COLUMNS, ROWS, CARROTS = 10, 7, 3
CELLS = [(column, row) for row in range(ROWS) for column in range(COLUMNS)]


def hops(start: Cell, end: Cell) -> int:
    return abs(start[0] - end[0]) + abs(start[1] - end[1])


class Animal(Sprite):
    world: "Meadow"
    radius = 20
    cell: Cell = 0, 0

    def ways(self) -> list[Cell]:
        """Return the cells that it can hop to, or its own if it is walled in."""
        (column, row), rows = self.cell, self.world.tiles.layout.rows
        sides = (column + 1, row), (column, row + 1), (column - 1, row), (column, row - 1)
        free = [
            (x, y) for x, y in sides if 0 <= x < COLUMNS and 0 <= y < ROWS and rows[y][x] != "#"
        ]
        return free or [self.cell]

    def hop_to(self, cell: Cell) -> None:
        self.cell, self.position = cell, self.world.centre_of(cell)


class Rabbit(Animal):
    """Its methods are ready to be leaves. An action asks for one hop, and answers RUNNING."""

    look = "🐇"
    eaten = 0
    caught = False
    _next: Cell | None = None

    def fox_is_near(self) -> bool:
        """Is the fox at most two hops away?"""
        return hops(self.cell, self.world.fox.cell) <= 2

    def carrot_is_near(self) -> bool:
        """Is a carrot at most two hops away?"""
        return hops(self.cell, self._carrot()) <= 2

    def at_edge(self) -> bool:
        """Is it at the edge of the meadow?"""
        return len(self.ways()) < 4

    def in_the_west(self) -> bool:
        """Is it in the left half of the meadow?"""
        return self.cell[0] < COLUMNS / 2

    def in_the_north(self) -> bool:
        """Is it in the top half of the meadow?"""
        return self.cell[1] < ROWS / 2

    def to_carrot(self) -> Status:
        """Hop towards the nearest carrot."""
        return self._towards(self._carrot())

    def flee(self) -> Status:
        """Hop away from the fox, towards a carrot if there is a choice."""
        fox, carrot = self.world.fox.cell, self._carrot()
        self._next = min(self.ways(), key=lambda to: (-hops(to, fox), hops(to, carrot)))
        return RUNNING

    def to_middle(self) -> Status:
        """Hop towards the middle of the meadow."""
        return self._towards((COLUMNS // 2, ROWS // 2))

    def east(self) -> Status:
        """Hop to the right."""
        return self._towards((COLUMNS, self.cell[1]))

    def south(self) -> Status:
        """Hop down."""
        return self._towards((self.cell[0], ROWS))

    def _carrot(self) -> Cell:
        return min(
            self.world.carrots, key=lambda carrot: hops(self.cell, carrot), default=self.cell
        )

    def _towards(self, goal: Cell) -> Status:
        self._next = min(self.cell, *self.ways(), key=lambda to: hops(to, goal))
        return RUNNING

    def update(self) -> None:
        world, fox = self.world, self.world.fox
        if self.caught:
            return
        self.hop_to(self._next or self.cell)
        self._next = None
        if self.cell in world.carrots:
            self.eaten += 1
            world.carrots.remove(self.cell)
            world.tiles[self.cell] = "."
            world.grow_carrot()
        if self.cell != fox.cell and world.random.random() < 0.5:
            fox.hop_to(min(fox.ways(), key=lambda to: hops(to, self.cell)))
        if self.cell == fox.cell:
            self.caught, self.look = True, "🦴"


class Meadow(TileWorld):
    """A rabbit eats carrots until it is caught. The fox hops towards it on half of the ticks.

    Args:
        tree: The rabbit's tree.
        seed: Fixes where the animals start, where carrots grow, and when the fox hops.
    """

    ground, pace = "grass", 5

    def __init__(self, tree: Node, *, seed: int = 0) -> None:
        super().__init__(["." * COLUMNS] * ROWS, {".": Tile(), "c": Tile(look="🥕")}, 50, seed=seed)
        self.rabbit: Rabbit = self.add(Rabbit(), tree)
        self.fox: Animal = self.add(Animal(name="fox", look="🦊"))
        self.rabbit.hop_to(self.random.choice(CELLS))
        self.fox.hop_to(self.random.choice([c for c in CELLS if hops(c, self.rabbit.cell) > 5]))
        self.carrots: list[Cell] = []
        for _ in range(CARROTS):
            self.grow_carrot()

    def update(self) -> None:
        """Notice an animal that has been dragged, and a wall that has been built on a carrot."""
        for animal in self.rabbit, self.fox:
            column, row = self.cell_at(animal.position)
            animal.cell = min(max(column, 0), COLUMNS - 1), min(max(row, 0), ROWS - 1)
        rows = self.tiles.layout.rows
        self.carrots = [(x, y) for x, y in self.carrots if rows[y][x] == "c"]
        if len(self.carrots) < CARROTS:
            self.grow_carrot()

    def grow_carrot(self) -> None:
        """Put a carrot on a free cell, unless walls leave too few to find one."""
        for _ in CELLS:
            cell = self.random.choice(CELLS)
            if cell != self.rabbit.cell and self.tiles[cell] not in "#c":
                self.carrots.append(cell)
                self.tiles[cell] = "c"
                return
