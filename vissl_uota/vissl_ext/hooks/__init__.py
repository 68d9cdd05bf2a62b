"""Hooks for VISSL's trainer."""
