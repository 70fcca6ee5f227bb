"""What people save and type: levels, scripts, replays, settings and reports."""
