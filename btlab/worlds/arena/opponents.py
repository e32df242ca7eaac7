"""Five opponents, weakest first."""

from btlab.motion import steering
from btlab.trees import RUNNING, Node, Status
from btlab.trees.composites import Selector, Sequence
from btlab.trees.leaves import Action, Condition
from btlab.worlds.arena.pieces import Player


def has_three(player: Player) -> bool:
    return player.carrying >= 3


def pursue(player: Player) -> Status:
    player.push(steering.pursue(player, player.stars()[0]), "pursue")
    return RUNNING


CHASE, GO_HOME, RECHARGE = Action(Player.chase), Action(Player.go_home), Action(Player.recharge)
NEEDS_CHARGE = Selector(
    Condition(Player.is_low), Condition(Player.is_charging), name="needs charge"
)

SIP = Sequence(Condition(Player.is_low), RECHARGE, name="sip")
FILL_UP = Sequence(NEEDS_CHARGE, RECHARGE, name="fill up")
BANK_EACH = Sequence(Condition(Player.has_star), GO_HOME, name="bank each")
BANK_THREE = Sequence(Condition(has_three), GO_HOME, name="bank three")
BANK_SIX = Sequence(Condition(Player.hands_full), GO_HOME, name="bank six")
HIDE = Sequence(Condition(Player.is_hunted), GO_HOME, name="hide")

OPPONENTS: dict[str, Node] = {
    "jittery": Selector(SIP, BANK_SIX, CHASE),
    "hasty": Selector(BANK_EACH, CHASE),
    "steady": Selector(FILL_UP, BANK_EACH, CHASE),
    "wary": Selector(HIDE, FILL_UP, BANK_THREE, CHASE),
    "champion": Selector(HIDE, FILL_UP, BANK_SIX, Action(pursue)),
}
