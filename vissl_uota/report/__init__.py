"""`report.html`: a run's curves, and what its weights make of the user's own images."""
