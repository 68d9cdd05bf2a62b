"""Trunks, heads, the momentum encoder, and reading and writing weights."""
