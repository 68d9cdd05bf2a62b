"""Backbones, the network and its teacher, and reading and writing weights."""
