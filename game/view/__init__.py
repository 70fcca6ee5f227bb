"""What to show, with no GL: states and effect clocks in, a draw list out."""
