# @package _global_
# What DINO's recipes share. The weight decay rises along a cosine, from OPTIMIZER.weight_decay.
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
    regularize_bn: false
    regularize_bias: false
    param_schedulers:
      weight_decay:
        name: cosine
        start_value: ${config.OPTIMIZER.weight_decay}
        end_value: 0.4
        update_interval: step
      weight_decay_head: ${config.OPTIMIZER.param_schedulers.weight_decay}
