from btlab import Sequence, Utility
from btlab.course.lesson16 import drink, eat, rest


def nearness(distance):
    return 0.5 ** (distance / 100)


steady = Utility(
    (lambda pony: 100 * pony.tiredness, Sequence(rest)),
    (lambda pony: 100 * pony.hunger, eat),
    (lambda pony: 100 * pony.thirst, drink),
    stickiness=35,
)


def worth(need, place):
    return lambda pony: getattr(pony, need) ** 2 / (pony.distance_to(place) + 50)


thrifty = Utility(
    (worth("hunger", "carrots"), eat),
    (worth("thirst", "water"), drink),
    (worth("tiredness", "shade"), rest),
    stickiness=0.002,
)
