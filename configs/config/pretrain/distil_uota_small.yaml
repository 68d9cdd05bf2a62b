# @package _global_
# Distillation into the five-layer network, for a laptop. teacher= names another teacher.
defaults:
  - /config/pretrain/base/small
  - _self_

config:
  TEACHER:
    MODEL: facebook/dinov2-small
  UOTA:
    CENTER: clean
    COVARIANCE_MOMENTUM: 0.9
  DATA:
    TRAIN:
      TRANSFORMS:
        - name: ImgPilToMultiCrop
          num_crops: [2, 2]
          size_crops: [32, 16]
          crop_scales: [[0.4, 1.0], [0.1, 0.4]]
        - {name: RandomHorizontalFlip, p: 0.5}
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  MODEL:
    HEAD:
      PARAMS: [[distil_head, {dims: [null, null]}]]
  LOSS:
    name: distil_uota_loss
  OPTIMIZER:
    layer_decay: 0.6
    weight_scale: 0.2
