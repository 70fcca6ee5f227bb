from tests.library.audio.rig import audio, card, hear, sounds  # noqa: F401
