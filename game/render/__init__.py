"""The only code that draws. It reads no clock: all times arrive in the draw list."""
