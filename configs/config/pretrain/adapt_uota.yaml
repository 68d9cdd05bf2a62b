# @package _global_
# Continued pretraining, with the starting model as its own teacher. Name it as model=.
defaults:
  - /config/pretrain/distil_uota
  - _self_

config:
  START:
    MODEL: null
  TEACHER:
    MODEL: null
    FROM_START: true
    SIZE_LIMIT: 224
  OPTIMIZER:
    num_epochs: 10
    weight_scale: 0.2
