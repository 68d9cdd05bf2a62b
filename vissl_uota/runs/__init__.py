"""The files of a run's folder: checkpoints, the epoch log and the lock."""
