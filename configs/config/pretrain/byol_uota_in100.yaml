# @package _global_
# BYOL+UOTA on ImageNet-100 (Table 1).
defaults:
  - /config/pretrain/base/common
  - /config/pretrain/base/in100
  - /config/pretrain/base/two_views
  - _self_

config:
  UOTA:
    TAU: 256.0
  DATA:
    TRAIN:
      TRANSFORMS:
        - name: ImgPilToMultiCrop
          num_crops: [2]
          size_crops: [224]
          crop_scales: [[0.08, 1.0]]
        - {name: RandomHorizontalFlip, p: 0.5}
        - name: ImgPilMultiCropRandomApply
          transforms: [{name: ColorJitter, brightness: 0.4, contrast: 0.4, saturation: 0.2, hue: 0.1}]
          prob: [0.8, 0.8]
        - {name: RandomGrayscale, p: 0.2}
        - name: ImgPilMultiCropRandomApply
          transforms: [{name: ImgPilGaussianBlur, p: 1.0, radius_min: 0.1, radius_max: 2.0}]
          prob: [1.0, 0.1]
        - name: ImgPilMultiCropRandomApply
          transforms: [{name: RandomSolarize, threshold: 128, p: 1.0}]
          prob: [0.0, 0.2]
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  MODEL:
    HEAD:
      PARAMS: [[byol_head, {dims: [null, 4096, 256], predictor_hidden: 4096}]]
  LOSS:
    name: byol_uota_loss
  OPTIMIZER:
    name: lars
    eta: 0.001
    exclude_bias_and_norm: true
    weight_decay: 1.5e-6
    regularize_bn: false
    regularize_bias: false
    lr_warmup_share: 0.05
    param_schedulers:
      lr:
        start_value: 0.1
        end_value: 0.0
        auto_lr_scaling: {base_value: 0.1}
