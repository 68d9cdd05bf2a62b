# @package _global_
# SwAV+UOTA for a laptop.
defaults:
  - /config/pretrain/base/small
  - _self_

config:
  UOTA:
    TAU: 64.0
    CENTER: 2
    SHRINKAGE: 0.5
    COVARIANCE_MOMENTUM: 0.9
  MODEL:
    HEAD:
      PARAMS: [[swav_head, {dims: [null, 512, 64], use_bn: true, num_clusters: [100]}]]
  LOSS:
    name: swav_uota_loss
    swav_uota_loss:
      epsilon: 0.03
