"""Speed beside stock VISSL and lightly. Contenders take turns, so they share the noise."""
