"""Who is in charge between the game's frames: a player, a headless check, or a test."""
