# @package _global_
# BYOL+UOTA for a laptop.
defaults:
  - /config/pretrain/base/small_two_views
  - _self_

config:
  MODEL:
    HEAD:
      PARAMS: [[byol_head, {dims: [null, 512, 64], predictor_hidden: 512}]]
  LOSS:
    name: byol_uota_loss
    byol_uota_loss:
      momentum: 0.99
  OPTIMIZER:
    num_epochs: 50
