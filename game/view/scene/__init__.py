"""What stands in the world: the sky, the ground, the actors and their effects."""
