# @package _global_
# DINO+UOTA for a laptop.
# In a short run the embeddings tend to stay in few directions. The slow teacher, the fast centre and
# the low rate work against that: with a sharper and faster teacher, accuracy is far lower.
defaults:
  - /config/pretrain/base/small
  - /config/pretrain/base/dino
  - _self_

config:
  UOTA:
    TAU: 175.0  # SwAV's, for half the dimensions
    COVARIANCE_MOMENTUM: 0.0
  MODEL:
    HEAD:
      PARAMS: [[dino_head, {dims: [null, 512, 64], prototypes: 256, use_bn: true}]]
    TEMP_FROZEN_PARAMS_ITER_MAP: [[module.heads.0.prototypes.weight, 30]]
  LOSS:
    dino_uota_loss:
      momentum: 0.99
      teacher_temperature: 0.04
      center_momentum: 0.5
  OPTIMIZER:
    param_schedulers:
      lr:
        start_value: 0.002
        auto_lr_scaling: {base_value: 0.002}
