# @package _global_
# MoCo-v2*+UOTA on ImageNet-100 (Tables 1-3): MoCo-v2 with SwAV's crops and LARC.
defaults:
  - /config/pretrain/base/common
  - /config/pretrain/base/in100
  - _self_

config:
  UOTA:
    TAU: 350.0
    CENTER: all
  MODEL:
    HEAD:
      PARAMS: [[mlp, {dims: [null, 2048, 128], use_bn: true, use_relu: true}]]
  LOSS:
    name: moco_uota_loss
    moco_uota_loss:
      crops_for_query: null
      crops_for_key: [0, 1]
  OPTIMIZER:
    name: sgd
    use_larc: true
    weight_decay: 1.0e-6
    param_schedulers:
      lr:
        start_value: 0.9
        end_value: 0.009
        auto_lr_scaling: {base_value: 0.9}
