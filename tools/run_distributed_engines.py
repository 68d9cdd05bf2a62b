#!/usr/bin/env python
"""Train a recipe: config=pretrain/swav_uota_8crop data=DIR output=DIR [config.KEY=VALUE ...]"""

import sys

from vissl_uota.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
