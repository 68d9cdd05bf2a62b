"""The task "segmenter": a class for each pixel."""
