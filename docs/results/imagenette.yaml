arms:
  baseline: {}
  by_size: {UOTA.BY_SIZE: true, UOTA.ENABLED: true, UOTA.ESTIMATOR: robust, UOTA.LR_FACTOR: 2.0}
  control: {UOTA.ENABLED: true, UOTA.LR_FACTOR: 2.0, UOTA.TAU: .inf}
  oracle: {UOTA.ENABLED: true, UOTA.ESTIMATOR: oracle, UOTA.LR_FACTOR: 2.0}
  recipe: {UOTA.CENTER: 2, UOTA.COVARIANCE_MOMENTUM: 0.9, UOTA.ENABLED: true, UOTA.LR_FACTOR: 2.0, UOTA.TAU: 50.0}
  uota: {UOTA.CENTER: 2, UOTA.ENABLED: true, UOTA.LR_FACTOR: 2.0, UOTA.TAU: 175.0}
  uota_robust: {UOTA.ENABLED: true, UOTA.ESTIMATOR: robust, UOTA.LR_FACTOR: 2.0}
figures:
  baseline,0,0.0: {warmup_loss: 3.424211704567687}
  baseline,1,0.0: {warmup_loss: 3.4269990561759633}
  baseline,2,0.0: {warmup_loss: 3.404358543761789}
  by_size,0,0.0: {warmup_loss: 3.424211704567687, weight_ess: 0.9996}
  by_size,2,0.0: {warmup_loss: 3.404358543761789, weight_ess: 0.9996}
  by_size,3,0.0: {warmup_loss: 3.4186525214208316, weight_ess: 0.9995}
  control,0,0.0: {warmup_loss: 3.424211704567687, weight_ess: 1.0}
  control,0,0.4: {foreign_auroc: 0.5, warmup_loss: 3.9378319309182364, weight_ess: 1.0}
  control,1,0.0: {warmup_loss: 3.4269990561759633, weight_ess: 1.0}
  control,1,0.4: {foreign_auroc: 0.5, warmup_loss: 3.93476131844194, weight_ess: 1.0}
  control,2,0.0: {warmup_loss: 3.404358543761789, weight_ess: 1.0}
  control,2,0.4: {foreign_auroc: 0.5, warmup_loss: 3.921242971942849, weight_ess: 1.0}
  control,3,0.0: {warmup_loss: 3.4186525214208316, weight_ess: 1.0}
  control,3,0.4: {foreign_auroc: 0.5, warmup_loss: 3.9310356035624463, weight_ess: 1.0}
  control,4,0.0: {warmup_loss: 3.428698872866696, weight_ess: 1.0}
  oracle,0,0.4: {foreign_auroc: 1.0, warmup_loss: 3.9378319309182364, weight_ess: 0.7334}
  oracle,2,0.4: {foreign_auroc: 1.0, warmup_loss: 3.921242971942849, weight_ess: 0.7334}
  oracle,3,0.4: {foreign_auroc: 1.0, warmup_loss: 3.9310356035624463, weight_ess: 0.7333}
  uota,0,0.0: {warmup_loss: 3.424211704567687, weight_ess: 0.957}
  uota,0,0.4: {foreign_auroc: 0.7772, warmup_loss: 3.9378319309182364, weight_ess: 0.9592}
  uota,1,0.0: {warmup_loss: 3.4269990561759633, weight_ess: 0.9569}
  uota,1,0.4: {foreign_auroc: 0.783, warmup_loss: 3.93476131844194, weight_ess: 0.9593}
  uota,2,0.0: {warmup_loss: 3.404358543761789, weight_ess: 0.9569}
  uota,2,0.4: {foreign_auroc: 0.7913, warmup_loss: 3.921242971942849, weight_ess: 0.958}
  uota_robust,0,0.0: {warmup_loss: 3.424211704567687, weight_ess: 0.9896}
  uota_robust,0,0.4: {foreign_auroc: 0.9313, warmup_loss: 3.9378319309182364, weight_ess: 0.9009}
  uota_robust,1,0.0: {warmup_loss: 3.4269990561759633, weight_ess: 0.9898}
  uota_robust,1,0.4: {foreign_auroc: 0.9326, warmup_loss: 3.93476131844194, weight_ess: 0.9012}
  uota_robust,2,0.0: {warmup_loss: 3.404358543761789, weight_ess: 0.99}
  uota_robust,2,0.4: {foreign_auroc: 0.9362, warmup_loss: 3.921242971942849, weight_ess: 0.9018}
  uota_robust,3,0.0: {warmup_loss: 3.4186525214208316, weight_ess: 0.9893}
  uota_robust,4,0.0: {warmup_loss: 3.428698872866696, weight_ess: 0.9895}
shared:
  DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
  DATA.TRAIN.DATA_SOURCES: [image_folder]
  DATA.TRAIN.DROP_LAST: true
  DATA.TRAIN.LABEL_TYPE: sample_index
  DATA.TRAIN.TRANSFORMS:
  - crop_scales:
    - [0.25, 1.0]
    - [0.08, 0.3]
    name: ImgPilToMultiCrop
    num_crops: [2, 4]
    size_crops: [32, 16]
  - {name: RandomHorizontalFlip, p: 0.5}
  - {name: ImgPilColorDistortion, strength: 0.5}
  - {name: ToTensor}
  - mean: [0.485, 0.456, 0.406]
    name: Normalize
    std: [0.229, 0.224, 0.225]
  LOSS.name: swav_uota_loss
  LOSS.swav_uota_loss.epsilon: 0.03
  MODEL.AMP_PARAMS.USE_AMP: true
  MODEL.BASE_MODEL_NAME: uota_model
  MODEL.CHANNELS_LAST: true
  MODEL.HEAD.PARAMS:
  - - swav_head
    - dims: [null, 512, 64]
      num_clusters: [100]
      use_bn: true
  MODEL.TRUNK.NAME: timm
  MODEL.TRUNK.TIMM.NAME: uota_convnet
  OPTIMIZER.lr_warmup_share: 0.05
  OPTIMIZER.name: adamw
  OPTIMIZER.num_epochs: 40
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.auto_scale: true
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_lr_batch_size: 128
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_value: 0.004
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.scaling_type: sqrt
  OPTIMIZER.param_schedulers.lr.name: cosine
  OPTIMIZER.param_schedulers.lr.start_value: 0.004
  OPTIMIZER.param_schedulers.lr.update_interval: step
  OPTIMIZER.regularize_bias: false
  OPTIMIZER.weight_decay: 0.05
  TEST_MODEL: false
  global batch: 128
  train images: 9469, with fingerprint 92f1481a8412
  val images: 3925, with fingerprint 3cd8ed48bbc5
  warm-up epochs: 20
