"""Paired comparisons of methods over seeds, and a simulation of the paper's theory."""
