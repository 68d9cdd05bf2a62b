# @package _global_
# SwAV+UOTA on ImageNet-100 (Table 1).
defaults:
  - /config/pretrain/swav_uota_8crop
  - /config/pretrain/base/in100
  - _self_

config:
  OPTIMIZER:
    param_schedulers:
      lr:
        start_value: 0.3
        end_value: 0.0003
        auto_lr_scaling: {base_value: 0.3}
