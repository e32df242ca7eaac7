"""Trees that are hard to draw: large ones, and seeded ones whose edges have labels."""

from pathlib import Path
from random import Random

from btlab import SUCCESS, Condition, IfElse, Sequence, StateMachine, Stub, Transition

COURIER = Path(__file__).with_name("courier.xml")
WORDS = ["a", "eat", "sleep", "go home", "sees_the_fox", "has waited long enough"]


def rooms_xml(count=8):
    """A tree whose subtrees are folded at first. It sleeps for a tick in each of them."""
    calls = "".join(f'<SubTree ID="Room{room}"/>' for room in range(count))
    trees = {"Main": f"<Sequence>{calls}</Sequence>"}
    for room in range(count):
        chores = "".join(f'<Dust shelf="shelf {room}.{shelf}"/>' for shelf in range(8))
        trees[f"Room{room}"] = f'<Sequence>{chores}<Sleep msec="1"/></Sequence>'
    body = "".join(f'<BehaviorTree ID="{key}">{it}</BehaviorTree>' for key, it in trees.items())
    return f'<root BTCPP_format="4" main_tree_to_execute="Main">{body}</root>'


def named_test(name):
    def test(agent):
        return False

    test.__name__ = test.__qualname__ = name
    return test


def labelled_tree(random: Random, depth=3):
    kind = random.choice(["leaf", "plain", "if", "states"] if depth < 3 else ["if", "states"])
    if depth == 0 or kind == "leaf":
        return Stub(random.choice(WORDS))
    below = [labelled_tree(random, depth - 1) for _ in range(random.randint(2, 4))]
    if kind == "if":
        return IfElse(Condition(named_test("ready")), *below[:2])
    if kind == "states":
        return StateMachine(dict(zip(random.sample(WORDS, 4), below, strict=False)))
    return Sequence(*below)


def machine(random: Random):
    """Its transitions go back, loop, share their ends, and come from any state."""
    states = random.sample(WORDS, random.randint(2, 6))

    def transition():
        ends = random.choice([*states, "*"]), random.choice(states)
        if random.random() < 0.2:
            return Transition(*ends, on=SUCCESS)
        return Transition(*ends, when=named_test(random.choice(WORDS)))

    moves = [transition() for _ in range(random.randint(2, 2 * len(states)))]
    return StateMachine({state: Stub(state, "R") for state in states}, *moves)
