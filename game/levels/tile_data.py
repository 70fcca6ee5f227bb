"""A layer's tile numbers, from any of Tiled's encodings, never more than declared. No time."""

import base64
import struct
import sys
import zlib

from game.errors import BadInput
from game.files.text import quote


def decode_tiles(data: object, encoding: str, compression: str, count: int) -> list[int]:
    if encoding not in ("", "csv", "base64"):
        raise BadInput(f"unknown encoding {quote(encoding)}")
    try:
        if isinstance(data, str) and encoding == "base64":
            packed = _decompress(base64.b64decode(data), compression, 4 * count + 1)
            _check_count(len(packed), 4 * count)
            return list(struct.unpack(f"<{count}I", packed))
        if isinstance(data, str):
            data = data.strip().removesuffix(",").split(",", count) if data.strip() else []
        if not isinstance(data, list):
            raise BadInput("it has no tile data")
        _check_count(len(data), count)
        gids = list(map(int, data))
    except (ValueError, TypeError, OverflowError, zlib.error):
        raise BadInput("its tile data is damaged") from None
    if gids and not 0 <= min(gids) <= max(gids) < 2**32:
        raise BadInput("its tile data holds a number that is no tile")
    return gids


def _check_count(found: int, declared: int) -> None:
    if found != declared:
        amount = "more" if found > declared else "fewer"
        raise BadInput(f"it holds {amount} tiles than its width and height allow")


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
