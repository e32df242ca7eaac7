"""The looks that have names. Each world's are in a file of their own, written with `Look`."""

from btlab.worlds.art import flock, patrol, plain, pond, siege, warehouse

NAMED = {
    name: look
    for owner in (plain, pond, siege, patrol, warehouse, flock)
    for name, look in owner.LOOKS.items()
}
