"""Running the game without a player: scripts, frame-time files, samples and the report."""
