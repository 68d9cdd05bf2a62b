# @package _global_
# MoCo-v2+UOTA on ImageNet-100 (Table 1).
defaults:
  - /config/pretrain/base/common
  - /config/pretrain/base/in100
  - /config/pretrain/base/two_views
  - _self_

config:
  UOTA:
    TAU: 128.0
  DATA:
    TRAIN:
      TRANSFORMS:
        - name: ImgPilToMultiCrop
          num_crops: [2]
          size_crops: [224]
          crop_scales: [[0.2, 1.0]]
        - {name: RandomHorizontalFlip, p: 0.5}
        - {name: ImgPilColorDistortion, strength: 0.5}
        - {name: ImgPilGaussianBlur, p: 0.5, radius_min: 0.1, radius_max: 2.0}
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  MODEL:
    HEAD:
      PARAMS: [[mlp, {dims: [null, 512, 128], use_relu: true}]]
    SYNC_BN_CONFIG:
      CONVERT_BN_TO_SYNC_BN: false
  LOSS:
    name: moco_uota_loss
  OPTIMIZER:
    name: sgd
    weight_decay: 1.0e-4
    param_schedulers:
      lr:
        start_value: 0.015
        end_value: 0.0
        auto_lr_scaling: {base_value: 0.015}
