"""Finding images, decoding them, and turning them into views.

`collection` divides what the user passes as data into splits. `finding` lists one path, with a
reader from `sources`. The result is a `listing.ImageList`, which opens images through `decoding`.
"""
