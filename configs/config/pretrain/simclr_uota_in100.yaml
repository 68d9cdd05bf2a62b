# @package _global_
# SimCLR+UOTA, in the paper's ImageNet-100 set-up. The paper has no SimCLR.
defaults:
  - /config/pretrain/base/common
  - /config/pretrain/base/in100
  - /config/pretrain/base/two_views
  - _self_

config:
  UOTA:
    TAU: 128.0
  DATA:
    TRAIN:
      TRANSFORMS:
        - name: ImgPilToMultiCrop
          num_crops: [2]
          size_crops: [224]
          crop_scales: [[0.08, 1.0]]
        - {name: RandomHorizontalFlip, p: 0.5}
        - {name: ImgPilColorDistortion, strength: 1.0}
        - {name: ImgPilGaussianBlur, p: 0.5, radius_min: 0.1, radius_max: 2.0}
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  MODEL:
    HEAD:
      PARAMS:
        - [mlp, {dims: [null, 2048, 128], use_bn: true, use_relu: true}]
        - [standardize, {dims: [null]}]
  LOSS:
    name: simclr_uota_loss
    simclr_uota_loss:
      temperature: 0.2
  OPTIMIZER:
    name: lars
    eta: 0.001
    exclude_bias_and_norm: true
    weight_decay: 1.0e-6
    regularize_bn: false
    regularize_bias: false
    lr_warmup_share: 0.05
    param_schedulers:
      lr:
        start_value: 0.85  # SimCLR's rule for small batches: 0.075 times the root of the batch
        end_value: 0.0
        auto_lr_scaling: {base_value: 0.85, scaling_type: sqrt}
