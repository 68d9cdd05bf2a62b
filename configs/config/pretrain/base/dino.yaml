# @package _global_
# What DINO's recipes share.
config:
  UOTA:
    CENTER: 2
    COVARIANCE_MOMENTUM: 0.9
  MODEL:
    GRAD_CLIP: {USE_GRAD_CLIP: true, MAX_NORM: 3.0}
  LOSS:
    name: dino_uota_loss
  OPTIMIZER:
    name: adamw
    weight_decay: 0.04
    weight_decay_rise: 10.0
    regularize_bn: false
    regularize_bias: false
