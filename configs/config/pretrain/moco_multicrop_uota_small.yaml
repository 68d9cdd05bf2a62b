# @package _global_
# MoCo-v2*+UOTA for a laptop.
defaults:
  - /config/pretrain/base/small
  - _self_

config:
  UOTA:
    TAU: 175.0  # the authors', for half the dimensions
    CENTER: 2
  MODEL:
    HEAD:
      PARAMS: [[mlp, {dims: [null, 512, 64], use_bn: true, use_relu: true}]]
  LOSS:
    name: moco_uota_loss
    moco_uota_loss:
      crops_for_query: null
      crops_for_key: [0, 1]
      queue_size: 2048
      momentum: 0.99
  OPTIMIZER:
    num_epochs: 20
