"""Small XML files, written by hand or drawn at random, and their traces."""

import warnings
from itertools import count

from btlab import Brain
from btlab.formats import load_xml
from tests.trees.traces import Tracer

TICKS = 12
SCRIPTS = ["RRS", "R", "RRF", "RS", "SRF", "FRS", "SSF", "FFS", "SF", "S", "F"]
LISTS = ["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "SequenceWithMemory"]
LISTS += ["AsyncSequence", "AsyncFallback", "Parallel", "ParallelAll"]
CHOICES = ["IfThenElse", "WhileDoElse", "Switch2", "Switch3"]
DECORATORS = ["Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure", "Repeat"]
DECORATORS += ["RetryUntilSuccessful", "RunOnce", "Precondition", "SubTree"]
NAV2 = ["PipelineSequence", "RoundRobin", "RecoveryNode", "RateController"]


def file(body, more="", root='BTCPP_format="4" main_tree_to_execute="Main"'):
    return f'<root {root}><BehaviorTree ID="Main">{body}</BehaviorTree>{more}</root>'


def quietly(fn, *arguments, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return fn(*arguments, **options)


def trace(text, scripts, ticks=TICKS, **tests):
    tracer = Tracer()
    leaves = {name: tracer.leaf(name, script) for name, script in scripts.items()}
    return tracer.run(Brain(quietly(load_xml, text, leaves | tests)), ticks)


def random_file(random, also=()):
    """Return a file, and its leaves' scripts. Its conditions ask if `tick` is odd, and so on."""
    numbers, scripts, subtrees = count(), {}, []

    def condition():
        return random.choice(["odd", "early", "third"])

    def node(depth, may_skip=False):
        tag = random.choice([*LISTS, *CHOICES, *DECORATORS, *also, *[None] * 8 * (depth < 4)])
        extra = ""
        if random.random() < 0.15:
            keys = ["_failureIf", "_successIf", *["_skipIf", "_while"] * 2 * may_skip]
            extra = "".join(f' {key}="{condition()}"' for key in set_of(keys))
        if tag is None or depth == 0:
            scripts[name := f"n{next(numbers)}"] = random.choice(SCRIPTS) * TICKS * 4
            return f"<{name}{extra}/>"
        if tag == "SubTree":
            key = f"t{next(numbers)}"
            subtrees.append(f'<BehaviorTree ID="{key}">{node(depth - 1, may_skip)}</BehaviorTree>')
            return f'<SubTree ID="{key}" _autoremap="true"{extra}/>'
        size = {"Switch2": 3, "Switch3": 4, "RecoveryNode": 2}.get(tag, random.randint(2, 3))
        size = 1 if tag in (*DECORATORS, "RateController") else size
        some = [-2, -1, *range(1, size + 1)]
        otherwise = random.choice(["FAILURE", "SUCCESS", "RUNNING", *["SKIPPED"] * may_skip])
        need, fatal = random.choices(some, k=2)
        ports = {
            "Parallel": f'success_count="{need}" failure_count="{fatal}"',
            "ParallelAll": f'max_failures="{fatal}"',
            "Repeat": f'num_cycles="{random.randint(-1, 3)}"',
            "RetryUntilSuccessful": f'num_attempts="{random.randint(-1, 3)}"',
            "RunOnce": f'then_skip="{str(may_skip).lower()}"',
            "Precondition": f'if="{condition()}" else="{otherwise}"',
            "Switch2": 'variable="{phase}" case_1="1" case_2="2"',
            "Switch3": 'variable="{phase}" case_1="2" case_2="0" case_3="7"',
            "RateController": 'hz="0.5"',
        }
        children = [node(depth - 1, may_skip or tag in LISTS) for _ in range(size)]
        if tag in ("IfThenElse", "WhileDoElse"):
            # These never reset their test, so there a bare leaf would replay its first answer.
            children[0] = f"<Sequence>{node(0)}{children[0]}</Sequence>"
        if tag == "ReactiveSequence":  # There it may not have two of the Async nodes as children.
            children[1:] = [child.replace("Async", "") for child in children[1:]]
        return f"<{tag} {ports.get(tag, '')}{extra}>{''.join(children)}</{tag}>"

    def set_of(keys):
        return dict.fromkeys(random.choices(keys, k=2))

    body = node(4, may_skip=True)
    return file(body, "".join(subtrees)), scripts


def facts(tick):
    """What the blackboard holds during a tick."""
    return {"odd": tick % 2 == 1, "early": tick < 6, "third": tick % 3 == 0, "phase": tick // 2 % 3}


TESTS = {key: lambda agent, event, key=key: facts(event)[key] for key in ("odd", "early", "third")}
TESTS |= {
    f"{{phase}} == {n}": lambda agent, event, n=n: facts(event)["phase"] == n for n in (0, 1, 2, 7)
}
