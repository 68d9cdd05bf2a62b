# @package _global_
# DINO+UOTA with ViT-S/16, in the paper's ImageNet-100 set-up. The paper has no DINO.
defaults:
  - /config/pretrain/base/common
  - /config/pretrain/base/in100
  - /config/pretrain/base/dino
  - _self_

config:
  UOTA:
    TAU: 700.0  # SwAV's, for twice the dimensions
  DATA:
    TRAIN:
      TRANSFORMS:
        - name: ImgPilToMultiCrop
          num_crops: [2, 6]
          size_crops: [224, 96]
          crop_scales: [[0.25, 1.0], [0.05, 0.25]]
        - {name: RandomHorizontalFlip, p: 0.5}
        - name: ImgPilMultiCropRandomApply
          transforms: [{name: ColorJitter, brightness: 0.4, contrast: 0.4, saturation: 0.2, hue: 0.1}]
          prob: [0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8]
        - {name: RandomGrayscale, p: 0.2}
        - name: ImgPilMultiCropRandomApply
          transforms: [{name: ImgPilGaussianBlur, p: 1.0, radius_min: 0.1, radius_max: 2.0}]
          prob: [1.0, 0.1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5]
        - name: ImgPilMultiCropRandomApply
          transforms: [{name: RandomSolarize, threshold: 128, p: 1.0}]
          prob: [0.0, 0.2, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  MODEL:
    TRUNK:
      TIMM:
        NAME: vit_small_patch16_224
    HEAD:
      PARAMS: [[dino_head, {dims: [null, 2048, 2048, 256], prototypes: 4096}]]
    TEMP_FROZEN_PARAMS_ITER_MAP: [[module.heads.0.prototypes.weight, 990]]  # about an epoch
  OPTIMIZER:
    lr_warmup_share: 0.05
    param_schedulers:
      lr:
        start_value: 0.00025
        end_value: 1.0e-6
        auto_lr_scaling: {base_value: 0.00025}
  MACHINE:
    CPU_BATCH: 32
