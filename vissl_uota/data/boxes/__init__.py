"""Images with boxes: finding their annotations, checking them, and drawing them."""
