"""The colours that every level shares: cyan for the player, gold to collect, red to avoid."""

from game.view.draw import Colour

# The world, in linear light. Values above 1 glow.
CYAN: Colour = (0.03, 0.80, 1.10, 1.0)
CYAN_LIGHT: Colour = (0.55, 1.35, 1.50, 1.0)
AMBER: Colour = (1.40, 0.58, 0.07, 1.0)
AMBER_LIGHT: Colour = (1.90, 1.25, 0.42, 1.0)
EMBER: Colour = (1.45, 0.20, 0.06, 1.0)  # whatever kills
SHOT: Colour = (1.70, 0.03, 0.16, 1.0)
SHOT_CORE: Colour = (2.00, 1.10, 1.25, 1.0)
CHARRED: Colour = (0.075, 0.008, 0.012, 1.0)
NIGHT: Colour = (0.002, 0.006, 0.022, 1.0)
STEEL: Colour = (0.014, 0.035, 0.085, 1.0)
ICE: Colour = (0.40, 0.66, 1.00, 1.0)
WHITE: Colour = (1.50, 1.60, 1.70, 1.0)

# The HUD and menus, as displayed.
INK: Colour = (0.90, 0.95, 1.00, 1.0)
INK_SOFT: Colour = (0.58, 0.68, 0.82, 1.0)
INK_CYAN: Colour = (0.22, 0.88, 0.96, 1.0)
INK_AMBER: Colour = (1.00, 0.74, 0.30, 1.0)
PANEL: Colour = (0.020, 0.045, 0.105, 0.90)
PANEL_EDGE: Colour = (0.30, 0.52, 0.80, 0.35)
KEY_CAP: Colour = (0.11, 0.18, 0.31, 1.0)
