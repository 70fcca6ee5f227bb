"""The four things that the game can be doing. Each takes its own input, steps and draws."""
