"""Saving a frame as a picture file."""

import io

import numpy as np
import pygame
from numpy.typing import NDArray


def as_png(pixels: NDArray[np.uint8]) -> bytes:
    """`pixels` is RGB, with row 0 at the top."""
    surface = pygame.image.frombytes(pixels.tobytes(), (pixels.shape[1], pixels.shape[0]), "RGB")
    file = io.BytesIO()
    pygame.image.save(surface, file, "png")
    return file.getvalue()
