_BASE_: base_R_50_FPN_1x.yaml
OUTPUT_DIR: runs/faster_rcnn
