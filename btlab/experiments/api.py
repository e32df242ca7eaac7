"""`sweep`, which runs an experiment."""

import sys
from collections.abc import Callable, Iterable

from btlab.experiments.plan import Plan
from btlab.experiments.results import Results, reports, shortfall
from btlab.trees import TreeError


def sweep(
    trial: Callable[..., object], seeds: int | Iterable[int] = 20, **settings: object
) -> Results:
    """Call `trial` for every seed and every combination of settings, on all the cores.

    The result is a list with a dict for each trial. A notebook shows it as a chart with confidence
    intervals. If a trial raises, or you interrupt, you get the other rows and a report.

    Args:
        trial: A function of `seed` and the settings. It returns a dict of measures, or one number.
        seeds: The seeds, or how many: 200 means `range(200)`.
        settings: A list of values to try for each parameter, or a dict of them by their labels.
            A single value is given to every trial.

    >>> def trial(seed, speed):
    ...     return {"distance": speed * 10 + seed}
    >>> sweep(trial, seeds=3, speed=[1, 2])[0]
    {'seed': 0, 'speed': 1, 'distance': 10}
    """
    from btlab.experiments.running import run  # Here, since it needs third-party packages.

    caller = sys._getframe(1)
    plan = Plan.of(trial, seeds, settings, variables=caller.f_globals | dict(caller.f_locals))
    outcomes, stopped = run(plan)
    if printed := "".join(outcomes[number].printed for number in sorted(outcomes)):
        print(printed, end="")
    results = Results(plan, outcomes, stopped)
    if not results and len(results.failures) == len(plan):
        raise TreeError("\n".join(["Every trial failed.", *reports(results.failures)]))
    if not results.complete:
        print(*shortfall(results), sep="\n", file=sys.stderr)
    return results
