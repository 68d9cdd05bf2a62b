_BASE_: base_R_50_FPN_1x.yaml
OUTPUT_DIR: runs/mask_rcnn
MODEL:
  MASK_ON: true
