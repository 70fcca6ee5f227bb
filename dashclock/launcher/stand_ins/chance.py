"""Random numbers. One seed starts `random`, and whatever asks the system for more is recorded."""

import os
import random
from os import urandom
from typing import Any

from ..tape import Tape
from . import replace


def install(tape: Tape, seed: int) -> None:
    made_up = random.Random(f"bytes {seed}")
    real_seed = random.Random.seed

    def random_bytes(size: int) -> bytes:
        question = f"{size} random bytes"
        answer = tape.ask(
            question, lambda: urandom(size).hex(), lambda: made_up.randbytes(size).hex()
        )
        return bytes.fromhex(answer)

    def seed_generator(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, random_bytes(16) if a is None else a, version)

    random.seed(seed)
    replace(os, urandom=random_bytes)
    replace(random.Random, seed=seed_generator)
    # `SystemRandom` and `secrets` have their own name for urandom, and numpy takes its seeds there.
    replace(random, _urandom=random_bytes, seed=seed_generator.__get__(random.seed.__self__))  # type: ignore[attr-defined]
