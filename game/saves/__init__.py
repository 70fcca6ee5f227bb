"""What the game stores: settings, progress, replays, best runs and crash files."""
