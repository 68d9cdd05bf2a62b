# @package _global_
# SimCLR+UOTA for a laptop.
defaults:
  - /config/pretrain/base/small_two_views
  - _self_

config:
  MODEL:
    HEAD:
      PARAMS:
        - [mlp, {dims: [null, 512], use_bn: true, use_relu: true, skip_last_layer_relu_bn: false}]
        - [mlp, {dims: [null, 64], use_bn: true, skip_last_layer_relu_bn: false}]
  LOSS:
    name: simclr_uota_loss
  OPTIMIZER:
    num_epochs: 20
