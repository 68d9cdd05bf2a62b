"""Judging frozen features: kNN, a linear probe, and the paper's out-of-distribution test."""
