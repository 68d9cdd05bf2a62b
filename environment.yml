# Everything, detectron2 included. From this folder:
#   micromamba create -n vissl-uota -f environment.yml    (or conda env create)
# This may give CPU builds even beside a GPU. docs/detectron2.md says how to insist on CUDA.
name: vissl-uota
channels:
  - conda-forge
dependencies:
  - python=3.12
  - detectron2=0.6
  - pytorch=2.10
  - torchvision
  - pycocotools>=2.0.11
  - pip
  - pip:
      - -e .[dev]
