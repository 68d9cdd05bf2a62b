"""Finding images, decoding them, and turning them into views."""
