"""Fast execution of VISSL's TRANSFORMS lists.

`transforms` reads a list, and `sampler` draws each view's parameters. `crops` cuts the views out,
and `opencv` or `resizing` and `device` do the rest. `batch` carries them from the workers to the
model, with the `geometry` of each crop.
"""
