"""The files of a run's folder: checkpoints, history and the lock, and what resuming checks."""
