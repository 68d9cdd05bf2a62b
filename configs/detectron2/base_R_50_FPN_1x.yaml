# The 1x FPN protocol that MoCo introduced for self-supervised backbones: nothing is frozen, and
# batch norm is synchronised and trained everywhere. PIXEL_MEAN and PIXEL_STD follow MODEL.WEIGHTS.
VERSION: 2
MODEL:
  BACKBONE: {NAME: build_resnet_fpn_backbone, FREEZE_AT: 0}
  RESNETS:
    DEPTH: 50
    NORM: SyncBN
    STRIDE_IN_1X1: false
    OUT_FEATURES: [res2, res3, res4, res5]
  FPN:
    NORM: SyncBN
    IN_FEATURES: [res2, res3, res4, res5]
  ANCHOR_GENERATOR:
    SIZES: [[32], [64], [128], [256], [512]]
  RPN:
    IN_FEATURES: [p2, p3, p4, p5, p6]
    PRE_NMS_TOPK_TRAIN: 2000
    POST_NMS_TOPK_TRAIN: 1000
    PRE_NMS_TOPK_TEST: 1000
    POST_NMS_TOPK_TEST: 1000
  ROI_HEADS:
    NAME: StandardROIHeads
    IN_FEATURES: [p2, p3, p4, p5]
  ROI_BOX_HEAD: {NAME: FastRCNNConvFCHead, NORM: SyncBN, NUM_CONV: 4, NUM_FC: 1, POOLER_RESOLUTION: 7}
  ROI_MASK_HEAD: {NORM: SyncBN, NUM_CONV: 4}
INPUT:
  FORMAT: RGB
  MIN_SIZE_TRAIN: [640, 672, 704, 736, 768, 800]
DATASETS:
  TRAIN: [coco_2017_train]
  TEST: [coco_2017_val]
SOLVER:
  IMS_PER_BATCH: 16
  BASE_LR: 0.02
  MAX_ITER: 90000
  STEPS: [60000, 80000]
TEST:
  PRECISE_BN: {ENABLED: true}
