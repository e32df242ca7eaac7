"""What the ready-made worlds draw with a pen. A pair of colours is one by day and one by night."""

from btlab.worlds.drawings.land import floor, grass, ground, sand, sky
from btlab.worlds.drawings.signs import badge, banner, course, gauge, name_tag, waypoints
from btlab.worlds.drawings.water import water

__all__ = ["floor", "grass", "ground", "sand", "sky", "water"]
__all__ += ["badge", "banner", "course", "gauge", "name_tag", "waypoints"]
