# @package _global_
# BYOL+UOTA for a laptop.
defaults:
  - /config/pretrain/base/small_two_views
  - _self_

config:
  MODEL:
    HEAD:
      PARAMS:
        - [byol_head, {dims: [null, 512, 64], predictor_hidden: 512, standardize: true, predictor_scale: 0.05}]
  LOSS:
    name: byol_uota_loss
    byol_uota_loss:
      momentum: 0.9
  OPTIMIZER:
    num_epochs: 50
    param_schedulers:
      lr:
        start_value: 0.001
        auto_lr_scaling: {base_value: 0.001}
  CHECKPOINT:
    RETUNED:
      - MODEL.HEAD.PARAMS
      - LOSS.byol_uota_loss.momentum
      - OPTIMIZER.param_schedulers.lr.start_value
      - OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_value
