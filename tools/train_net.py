#!/usr/bin/env python
"""Transfer with detectron2: --config-file configs/detectron2/NAME.yaml MODEL.WEIGHTS RUN ..."""

import sys

from vissl_uota.cli import main

if __name__ == "__main__":
    main(["detect", *sys.argv[1:]])
