"""Writing a model for another tool, with one module for each format."""
