"""The game around the world: which screen is up, where input goes, and what is heard."""
