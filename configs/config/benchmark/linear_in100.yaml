# @package _global_
# The same protocol on ImageNet-100, on one GPU.
defaults:
  - /config/benchmark/linear_in1k
  - _self_

config:
  DATA:
    TRAIN:
      DATASET_NAMES: [imagenet100_folder]
      BATCHSIZE_PER_REPLICA: 256
    TEST:
      DATASET_NAMES: [imagenet100_folder]
  DISTRIBUTED:
    NUM_PROC_PER_NODE: 1
