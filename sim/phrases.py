"""Estimates and counts in words."""


def with_margin(
    value: float | None, low: float | None, high: float | None, digits: int = 0, scale: float = 1
) -> str:
    """An estimate with its 95% interval. A small margin gets more digits, so that it never reads as zero."""
    if value is None:
        return "-"
    if low is None or high is None:
        bound = f"at least {low * scale:.{digits}f}" if low is not None else "no interval"
        bound = f"at most {high * scale:.{digits}f}" if high is not None else bound
        return f"{value * scale:.{digits}f} ({bound})"
    margin = max(high - value, value - low) * scale
    # Nor may rounding make an estimate look as if it just reached zero.
    while digits < 6 and (
        round(margin, digits) == 0 or (low > 0 and round(margin, digits) == round(value * scale, digits))
    ):
        digits += 1
    if min(high - value, value - low) * scale < margin / 2:
        return f"{value * scale:.{digits}f} ({low * scale:.{digits}f} to {high * scale:.{digits}f})"
    return f"{value * scale:.{digits}f} ± {margin:.{digits}f}"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
