# @package _global_
# BYOL+UOTA for a laptop.
# In a short run the embeddings tend to stay in few directions. The batch norm after the projector,
# the small predictor, the fast target network and the low rate all work against that.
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
