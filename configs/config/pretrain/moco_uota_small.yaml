# @package _global_
# MoCo-v2+UOTA for a laptop. Each view is a query for the other.
defaults:
  - /config/pretrain/base/small_two_views
  - _self_

config:
  MODEL:
    HEAD:
      PARAMS: [[mlp, {dims: [null, 512, 64], use_bn: true, use_relu: true}]]
  LOSS:
    name: moco_uota_loss
    moco_uota_loss:
      crops_for_query: [0, 1]
      crops_for_key: [0, 1]
      queue_size: 2048
      momentum: 0.99
  OPTIMIZER:
    num_epochs: 20
