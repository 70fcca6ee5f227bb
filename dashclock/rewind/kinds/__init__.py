"""The kinds of state that an object can have, and how each is compared and put back.

base.py        `Kind`, and the values that pass between a kind and the tracker
variables.py   attributes, slots, globals and the entries of a dict
items.py       lists, deques and sets
values.py      small states that are saved whole, such as a rect's
buffers.py     large arrays and pixels
memory.py      what needs CPython's own layout of objects
standard.py, for_numpy.py, for_pygame.py, for_pymunk.py
               which kinds each type has. They know types by name, and import no library
"""
