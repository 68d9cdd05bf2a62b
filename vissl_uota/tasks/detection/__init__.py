"""The task "detector": boxes from a light one-stage head, which needs no detectron2."""
