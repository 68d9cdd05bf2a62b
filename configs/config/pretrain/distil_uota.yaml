# @package _global_
# A student learns a teacher's features of your images. model= and teacher= name other ones.
defaults:
  - /config/pretrain/base/common
  - _self_

config:
  START:
    MODEL: timm/mobilenetv4_conv_small.e2400_r224_in1k
  TEACHER:
    MODEL: facebook/dinov2-small
    SIZE_LIMIT: 168  # half the work of 224
  UOTA:
    CENTER: clean  # the teacher's features of the whole image
    COVARIANCE_MOMENTUM: 0.98  # a batch has far fewer views than those have dimensions
  DATA:
    TRAIN:
      BATCHSIZE_PER_REPLICA: 64
      TRANSFORMS:
        - name: ImgPilToMultiCrop
          num_crops: [1]
          size_crops: [224]
          crop_scales: [[0.4, 1.0]]
        - {name: RandomHorizontalFlip, p: 0.5}
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  MODEL:
    HEAD:
      PARAMS: [[distil_head, {dims: [null, null]}]]  # the student's width, the teacher's
  LOSS:
    name: distil_uota_loss
  OPTIMIZER:
    name: adamw
    num_epochs: 50
    weight_decay: 0.05
    regularize_bn: false
    regularize_bias: false
    lr_warmup_share: 0.05
    layer_decay: 0.6
    weight_scale: 0.08  # ResNet-18 takes the whole rate, and MobileNetV4 about half
    param_schedulers:
      lr:
        start_value: 0.005
        end_value: 0.0
        auto_lr_scaling: {base_value: 0.005, base_lr_batch_size: 64, scaling_type: sqrt}
