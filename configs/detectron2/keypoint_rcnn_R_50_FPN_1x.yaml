_BASE_: base_R_50_FPN_1x.yaml
OUTPUT_DIR: runs/keypoint_rcnn
MODEL:
  KEYPOINT_ON: true
  ROI_HEADS: {NUM_CLASSES: 1}
  # These two are detectron2's own choices for keypoints.
  ROI_BOX_HEAD: {SMOOTH_L1_BETA: 0.5}
  RPN: {POST_NMS_TOPK_TRAIN: 1500}
DATASETS:
  TRAIN: [keypoints_coco_2017_train]
  TEST: [keypoints_coco_2017_val]
