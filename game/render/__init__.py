"""The only code that draws. It reads no clock: it is handed offsets and progress values."""
