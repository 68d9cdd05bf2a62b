# @package _global_
# The paper's ImageNet-100 set-up: ResNet-18, 200 epochs, batch 128.
config:
  DATA:
    TRAIN:
      DATASET_NAMES: [imagenet100_folder]
      BATCHSIZE_PER_REPLICA: 128
  MODEL:
    TRUNK:
      TIMM:
        NAME: resnet18
  OPTIMIZER:
    param_schedulers:
      lr:
        auto_lr_scaling:
          base_lr_batch_size: 128
  MACHINE:
    CPU_BATCH: 64
  DISTRIBUTED:
    NUM_PROC_PER_NODE: 1
