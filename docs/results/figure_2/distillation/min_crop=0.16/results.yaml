arms:
  baseline: {}
  paper: {UOTA.CENTER: clean, UOTA.COVARIANCE_MOMENTUM: 0.9, UOTA.ENABLED: true, UOTA.TAU: 1050.0}
  shrunk: {UOTA.CENTER: clean, UOTA.COVARIANCE: identity, UOTA.ENABLED: true}
  uota_robust: {UOTA.CENTER: clean, UOTA.ENABLED: true, UOTA.ESTIMATOR: robust}
command:
  data: [imagenette96]
  explicit: [OPTIMIZER.num_epochs, TEACHER.SIZE, DATA.TRAIN.TRANSFORMS.0.num_crops, UOTA.LR_FACTOR, HOOKS.KNN.EVERY_EPOCHS,
    CHECKPOINT.KEEP, DATA.TRAIN.TRANSFORMS.0.crop_scales.0.0]
  recipe: pretrain/distil_uota_small
  settings:
    CHECKPOINT.DIR: distillation/min_crop=0.16
    CHECKPOINT.KEEP: 1
    DATA.TRAIN.BATCHSIZE_PER_REPLICA: 128
    DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
    DATA.TRAIN.DATA_SOURCES: [image_folder]
    DATA.TRAIN.DROP_LAST: true
    DATA.TRAIN.LABEL_TYPE: sample_index
    DATA.TRAIN.TRANSFORMS:
    - crop_scales:
      - [0.16, 1.0]
      - [0.1, 0.4]
      name: ImgPilToMultiCrop
      num_crops: [2, 0]
      size_crops: [32, 16]
    - {name: RandomHorizontalFlip, p: 0.5}
    - {name: ToTensor}
    - mean: [0.485, 0.456, 0.406]
      name: Normalize
      std: [0.229, 0.224, 0.225]
    DISTRIBUTED.NUM_PROC_PER_NODE: 1
    HOOKS.KNN.EVERY_EPOCHS: 0
    LOG_FREQUENCY: 20
    LOSS.name: distil_uota_loss
    MODEL.AMP_PARAMS.USE_AMP: true
    MODEL.BASE_MODEL_NAME: uota_model
    MODEL.CHANNELS_LAST: true
    MODEL.HEAD.PARAMS:
    - - distil_head
      - dims: [null, null]
    MODEL.SYNC_BN_CONFIG.CONVERT_BN_TO_SYNC_BN: true
    MODEL.SYNC_BN_CONFIG.GROUP_SIZE: 0
    MODEL.TRUNK.NAME: timm
    MODEL.TRUNK.TIMM.NAME: uota_convnet
    OPTIMIZER.layer_decay: 0.6
    OPTIMIZER.lr_warmup_share: 0.05
    OPTIMIZER.name: adamw
    OPTIMIZER.num_epochs: 10
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.auto_scale: true
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_lr_batch_size: 128
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_value: 0.004
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.scaling_type: sqrt
    OPTIMIZER.param_schedulers.lr.name: cosine
    OPTIMIZER.param_schedulers.lr.start_value: 0.004
    OPTIMIZER.param_schedulers.lr.update_interval: step
    OPTIMIZER.regularize_bias: false
    OPTIMIZER.weight_decay: 0.05
    OPTIMIZER.weight_scale: 0.2
    SLURM.NAME: vissl-uota
    TEACHER.MODEL: facebook/dinov2-small
    TEACHER.SIZE: 112
    TEST_MODEL: false
    UOTA.CENTER: clean
    UOTA.COVARIANCE: identity
    UOTA.ENABLED: true
  typed: [CHECKPOINT.KEEP, DATA.TRAIN.TRANSFORMS.0.crop_scales.0.0, DATA.TRAIN.TRANSFORMS.0.num_crops,
    HOOKS.KNN.EVERY_EPOCHS, TEACHER.SIZE, UOTA.LR_FACTOR, config, data, epochs, output]
figures: {}
format_version: 2
hits: {}
scored_on: whole
shared:
  DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
  DATA.TRAIN.DATA_SOURCES: [image_folder]
  DATA.TRAIN.DROP_LAST: true
  DATA.TRAIN.LABEL_TYPE: sample_index
  DATA.TRAIN.TRANSFORMS:
  - crop_scales:
    - [0.16, 1.0]
    - [0.1, 0.4]
    name: ImgPilToMultiCrop
    num_crops: [2, 0]
    size_crops: [32, 16]
  - {name: RandomHorizontalFlip, p: 0.5}
  - {name: ToTensor}
  - mean: [0.485, 0.456, 0.406]
    name: Normalize
    std: [0.229, 0.224, 0.225]
  LOSS.name: distil_uota_loss
  MODEL.AMP_PARAMS.USE_AMP: true
  MODEL.BASE_MODEL_NAME: uota_model
  MODEL.CHANNELS_LAST: true
  MODEL.HEAD.PARAMS:
  - - distil_head
    - dims: [null, null]
  MODEL.TRUNK.NAME: timm
  MODEL.TRUNK.TIMM.NAME: uota_convnet
  OPTIMIZER.layer_decay: 0.6
  OPTIMIZER.lr_warmup_share: 0.05
  OPTIMIZER.name: adamw
  OPTIMIZER.num_epochs: 10
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.auto_scale: true
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_lr_batch_size: 128
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_value: 0.004
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.scaling_type: sqrt
  OPTIMIZER.param_schedulers.lr.name: cosine
  OPTIMIZER.param_schedulers.lr.start_value: 0.004
  OPTIMIZER.param_schedulers.lr.update_interval: step
  OPTIMIZER.regularize_bias: false
  OPTIMIZER.weight_decay: 0.05
  OPTIMIZER.weight_scale: 0.2
  TEACHER.SIZE: 112
  TEST_MODEL: false
  global batch: 128
  teacher: the weights with digest 48fdf1b033a0d4abd97d
  train images: 9469, with fingerprint 92f1481a8412
  val images: 3925, with fingerprint 3cd8ed48bbc5
  warm-up epochs: 5
