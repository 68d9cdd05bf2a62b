"""Hooks for VISSL's trainer. The `task` that each receives is a `training.task.UotaTask`."""
