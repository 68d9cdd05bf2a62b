# @package _global_
# A student learns a teacher's patch features of your images, which suits masks and boxes.
defaults:
  - /config/pretrain/distil_uota
  - _self_

config:
  START:
    MODEL: timm/resnet18.a1_in1k
  UOTA:
    COVARIANCE_MOMENTUM: 0.995  # as many views as distil_uota remembers
  DATA:
    TRAIN:
      BATCHSIZE_PER_REPLICA: 16
  MODEL:
    HEAD:
      PARAMS: [[distil_dense_head, {dims: [null, null]}]]  # the student's width, the teacher's
  LOSS:
    name: distil_dense_uota_loss
    distil_dense_uota_loss:
      dense_weight: 1.0
      image_weight: 0.05  # this term serves classes; at 0.25 it costs masks about a point of mIoU
  OPTIMIZER:
    num_epochs: 50
    layer_decay: 0.7
    weight_scale: 0.2
    param_schedulers:
      lr:
        start_value: 0.006
        auto_lr_scaling: {base_value: 0.006, base_lr_batch_size: 16}
