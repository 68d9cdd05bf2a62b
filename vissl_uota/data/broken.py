"""How many images may be broken or missing before a command stops."""

BROKEN_SHARE, BROKEN_FILES = 0.05, 10


def too_many_broken(broken: int, images: int) -> bool:
    return (broken >= BROKEN_FILES and broken > BROKEN_SHARE * images) or 2 * broken > images
