# @package _global_
# MoCo-v2+UOTA with ResNet-50 on ImageNet-100 (Table 4).
defaults:
  - /config/pretrain/moco_uota_in100
  - _self_

config:
  MODEL:
    TRUNK:
      TIMM:
        NAME: resnet50
    HEAD:
      PARAMS: [[mlp, {dims: [null, 2048, 128], use_relu: true}]]
