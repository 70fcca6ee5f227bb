"""A layer's tile numbers, from any of Tiled's encodings. No more are unpacked than it declares."""

import base64
import sys
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.errors import BadInput
from game.files.text import quote


class Chunk(NamedTuple):
    """A rectangle of tiles, still packed, so that a map past a limit is refused quickly."""

    x: int
    y: int
    width: int
    height: int
    data: Any
    encoding: str
    compression: str

    def gids(self) -> NDArray[np.int64]:
        if self.encoding not in ("", "csv", "base64"):
            raise BadInput(f"unknown encoding {quote(self.encoding)}")
        data = self.data
        count = self.width * self.height
        try:
            if isinstance(data, str) and self.encoding == "base64":
                packed = _decompress(base64.b64decode(data), self.compression, 4 * count + 4)
                gids = np.frombuffer(packed, "<u4").astype(np.int64)
            else:
                if isinstance(data, str):
                    data = data.strip().removesuffix(",").split(",", count + 1)
                gids = np.fromiter(map(int, data[: count + 1]), np.int64)
        except (ValueError, TypeError, KeyError, OverflowError, zlib.error):
            raise BadInput("its tile data is damaged") from None
        if gids.size != count:
            amount = "more" if gids.size > count else "fewer"
            raise BadInput(f"it holds {amount} tiles than its width and height allow")
        if (gids >> 32).any():
            raise BadInput("its tile data holds a number that is no tile")
        return gids.reshape(self.height, self.width)


def _decompress(packed: bytes, method: str, most: int) -> bytes:
    match method:
        case "":
            return packed
        case "zlib" | "gzip":
            return zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(packed, most)  # 32: either
        case "zstd":
            # Imported late, since few maps need it and every start would pay for it.
            if sys.version_info >= (3, 14):
                from compression import zstd
            else:
                from backports import zstd
            try:
                return zstd.ZstdDecompressor().decompress(packed, most)
            except zstd.ZstdError as error:
                raise ValueError from error
    raise BadInput(f"unknown compression {quote(method)}")
