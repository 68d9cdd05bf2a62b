# @package _global_
# For some thousands of images on a laptop's CPU: a five-layer network on 32 and 16 pixel crops.
defaults:
  - /config/pretrain/base/common
  - _self_

config:
  DATA:
    TRAIN:
      BATCHSIZE_PER_REPLICA: 128
      TRANSFORMS:
        - name: ImgPilToMultiCrop
          num_crops: [2, 4]
          size_crops: [32, 16]
          crop_scales: [[0.25, 1.0], [0.08, 0.3]]
        - {name: RandomHorizontalFlip, p: 0.5}
        - {name: ImgPilColorDistortion, strength: 0.5}
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  MODEL:
    TRUNK:
      TIMM:
        NAME: uota_convnet
  OPTIMIZER:
    name: adamw
    num_epochs: 40
    weight_decay: 0.05
    regularize_bn: false
    regularize_bias: false
    lr_warmup_share: 0.05
    param_schedulers:
      lr:
        start_value: 0.004
        end_value: 0.0
        auto_lr_scaling: {base_value: 0.004, base_lr_batch_size: 128, scaling_type: sqrt}
