"""The `dashclock` command: pause, record, replay and test a pygame game that nobody has edited.

A game asks the outside world for a few things, such as the time and the keys. We stand in for the
functions that it asks, and note the answers. Given the same answers, it draws the same pictures.
Going back and reloading are replays too: start the game again, and hurry. See docs/launcher.md.

The game gets a process of its own, which is the only place where anything is patched.

    command.py      the flags. It starts the game's process, and starts it again for F5 and F6
    plan.py         what that process is asked to do
    recording.py    the file format
    animation.py    GIF and WebP
    messages.py     what is printed

    process.py      the start of the game's process: it runs the game's script
    session.py      joins the parts below, and ends each frame
    tape.py         notes the answers, or gives the recorded ones. Read this first
    stand_ins/      what the game calls: time, events, the screen, devices, chance and files
    hazards.py      watches for what cannot be repeated
    drivers/        who is in charge between frames: a player, a headless check or a test
"""
