# @package _global_
# The small set-up with two views.
defaults:
  - /config/pretrain/base/small
  - /config/pretrain/base/two_views
  - _self_

config:
  UOTA:
    TAU: 64.0
  DATA:
    TRAIN:
      TRANSFORMS:
        - name: ImgPilToMultiCrop
          num_crops: [2]
          size_crops: [32]
          crop_scales: [[0.25, 1.0]]
        - {name: RandomHorizontalFlip, p: 0.5}
        - {name: ImgPilColorDistortion, strength: 0.5}
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
