"""A frozen teacher's pass over the images, and the cache of what it found."""
