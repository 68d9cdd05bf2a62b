"""Recipes and overrides in, validated settings out. VISSL's upper-case tree ends here."""
