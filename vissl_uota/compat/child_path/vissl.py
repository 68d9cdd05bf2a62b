"""Stands in for VISSL in spawned ranks and loader workers.

They are new interpreters that inherit `sys.path`, and may unpickle one of VISSL's names before any
of ours. This import then replaces the module with the real, patched package.
"""

import vissl_uota.vissl_ext  # noqa: F401
