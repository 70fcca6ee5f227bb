"""Integer arithmetic that treats left and right alike, which `//` does not."""


def sign(value: int) -> int:
    return (value > 0) - (value < 0)


def scaled(value: int, numerator: int, denominator: int) -> int:
    """`value * numerator / denominator`, rounded towards zero."""
    if value < 0:
        return -(-value * numerator // denominator)
    return value * numerator // denominator


def approach(value: int, target: int, amount: int) -> int:
    """Move towards `target` by at most `amount`."""
    return min(value + amount, target) if value < target else max(value - amount, target)
