# @package _global_
# SimCLR+UOTA for a laptop. The batch norm after the projector raises a short run's accuracy.
defaults:
  - /config/pretrain/base/small_two_views
  - _self_

config:
  MODEL:
    HEAD:
      PARAMS:
        - [mlp, {dims: [null, 512, 64], use_bn: true, use_relu: true}]
        - [standardize, {dims: [null]}]
  LOSS:
    name: simclr_uota_loss
  OPTIMIZER:
    num_epochs: 20
