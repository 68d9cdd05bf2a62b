# @package _global_
# SwAV+UOTA on ImageNet-1K, as in the authors' released code: ResNet-50, 200 epochs, 4 x 64 images.
defaults:
  - /config/pretrain/base/common
  - _self_

config:
  UOTA:
    TAU: 350.0
    CENTER: 2
    LR_FACTOR: 2.0
  DATA:
    TRAIN:
      BATCHSIZE_PER_REPLICA: 64
  MODEL:
    TRUNK:
      TIMM:
        NAME: resnet50
    HEAD:
      PARAMS: [[swav_head, {dims: [null, 2048, 128], use_bn: true, num_clusters: [3000]}]]
    TEMP_FROZEN_PARAMS_ITER_MAP: [[module.heads.0.prototypes0.weight, 313]]
  LOSS:
    name: swav_uota_loss
  OPTIMIZER:
    name: sgd
    use_larc: true
    weight_decay: 1.0e-6
    param_schedulers:
      lr:
        start_value: 0.6
        end_value: 0.0006
        auto_lr_scaling: {base_value: 0.6, base_lr_batch_size: 256}
  MACHINE:
    CPU_BATCH: 32
  DISTRIBUTED:
    NUM_PROC_PER_NODE: 4
