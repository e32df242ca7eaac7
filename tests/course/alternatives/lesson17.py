from itertools import combinations

from btlab import Selector, Sequence


def expand_all(tree, path, recipes):
    goal = branch = next(node for place, node in tree.walk() if place == path)
    if goal not in recipes:
        return tree
    for way in recipes[goal]:
        branch = Selector(branch, way[0] if len(way) == 1 else Sequence(*way))
    return tree.replace(path, branch)


def swap(tree, dice):
    nodes = dict(tree.walk())
    pairs = [(a, b) for a, b in combinations(nodes, 2) if a and b and a[:-1] == b[:-1]]
    if pairs:
        a, b = dice.choice(pairs)
        tree = tree.replace(a, nodes[b]).replace(b, nodes[a])
    return tree


def prune(tree, score):
    while True:
        places = list(tree.walk())[1:]
        cuts = [tree.replace(path, None) for path, _ in places]
        cuts += [tree.replace(path[:-1], node) for path, node in places]
        good = [cut for cut in cuts if score(cut) >= score(tree)]
        if not good:
            return tree
        tree = min(good, key=lambda cut: len(list(cut.walk())))
