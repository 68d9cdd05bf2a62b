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
    CHECKPOINT.DIR: distillation/min_crop=0.01
    CHECKPOINT.KEEP: 1
    DATA.TRAIN.BATCHSIZE_PER_REPLICA: 128
    DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
    DATA.TRAIN.DATA_SOURCES: [image_folder]
    DATA.TRAIN.DROP_LAST: true
    DATA.TRAIN.LABEL_TYPE: sample_index
    DATA.TRAIN.TRANSFORMS:
    - crop_scales:
      - [0.01, 1.0]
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
figures:
  baseline,0,0.0: {warmup_loss: 1.4653099579353854}
  uota_robust,0,0.0: {warmup_loss: 1.4653099579353854, weight_ess: 0.988}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: 8+97Xpvvv+/+/d/0+/uf3/fv1L+d73/57//X/veVO8dv/993+/+fy/7f9d7/7/r9/6v53X7FeqX1N5199++z/VX/57z769bb5x7+2f/bea/r+tuZyX2/vnd/Vz60U7vWJWesM73fWf/t6mnu/A94IhO9v7qd2bvq5v9x/vHcyfN27P/eW+93758W/fD/7g+fyXKIZ7qEjiGUKMoJJm7PUALnfjNSPNJJwhAeKjQknrKkQGdzmtlpNDfe/6olewdjmm5n35I08/3sOf60+vpXW/UnXaW/Pvr/9t29/vzmW9vf/X33P3/VzIn+bfrdqTgtvoVnl7+/v7fe9n1xWelDrf/SON5WvfTaWefSj0OOP/zF87Lw7n3ns+v1/vevt3fL+5b9X/6/9fc9zT7j79+/v1+7f9/7f///99fvp2/+/Uvgfi8P398v939zo/tyv//v2/8/3iX7KTqSgokK56uL5lmdADlScgS6R/q+8+TMGpJJk2g5jnU+o77kGEmT0wlzEC5CIi9kF27jPGuvmSB/qx+rGRK1eK+36mCvtdf8ttIrwIh+m2LWniK/eLfO7e6t5PkcnuY498yvyX/77z37m9Pe6/3+5+5fP3635////939f93//+nu7/5+88nHflz/8vfXcfs/b/G5N3A=,
    linear_top1: 8O97Xp//v/f+3d/0+/uf3/fj1L6d7X+77//X/vf1O8c//99x+f6fS15/9d7+7vr/f4m53U3HeyX19539/++1/Ff/57xb6dbbZ5O/2/1b+K1r+/Of2X3/vnb/x34WY7vfJWesNr3/ve/tzmXu/A/4IzK/v/qd2Tv653fxv/HciPN+6P/ec++37p4W/fL57h/OxXKI8ZoUnzWcSugLJm/P1oL/fmPz/vJNQBK9uzCkrrKwUGPxmt+t/D3e6661aydmi3pn35Mea/3sPfyw/rpXW/V3WeX/L/p//9293/Vme9vb8X3XPz/VzM3+bf5fqH4tnoRmj783u5fc9/m0UeFDr9dSOOrStfTaWe1Sj0KOP2jF87pw/jzns7vz+vePv3LL95b933a78/M9yT7j7/8zvx+7X9/7f/3/v9Xvp2/+/UvAdDsP3ccv139zo9tavvve2u+9nuf3aTrTgmsK5aqP7tkVoTxSdxS6B/q+s/SOGpZNk+h73uGer77kHE3Q8wlzmi5LIi/sFz7jdG+Nn3J/ux+jGRC0eau3a2Cvtue8t5YrwYh6m2LXniK/+LfObe6p5PkcnMY8/8+v6f//7zz7Gtfe6/3+Z+7fP3635///f9X9P/3/z+lu7/5+84vHflz/8vdVcfs7b/G5J7A=}
  uota_robust,0,0.0: {images: 3925, knn_top1: 8e97Xpvvv+/+/d/0+/uf3/fv1L+d73/57//X/veVO8dv/993+/+ey/7f9d7/7/r9/6n53X7FeqX1V5199++x/1f/57z7+9bb5x/+2f/bea9r+tuZyX3/vnd/Vz60U/vWJWeuM73fXf/t6mns/A54IhO9v7qd2bvq5v9x/vHcyfN27P/eW+93754W/fD77g+eyXLAc7qEjiGUCMIJJm/PUAL3fjNTPNJJ0BA0KjQEmrKkQGFzntlpvDfe/+olawdjmm5n35I08/3sOf60/vpXW/VnXeW/Pvv/9v293vzmW9vb/X33P3/Vzo3+b/pdqTotvoRnl7+/v7fe9nlxWelDrf/SON5WtfzaWefSj0OOP/zF87rw7n3Hs+v1/vevv3fL+5a9X/a/8fc9bT7z79+7v1+7f9/7f/3/99fvJ2/+/Uvkfj8P398v939zq/t6v//v2/8/3i33aTqTg8sK56qP7tmfIDlScgS6Rfq+8+TMGpJJo2B/jmU+q77kGEmT8wl3EC5KIi9kFy7nPGuPmSB3qx+rGRK1eK+36mCvtdf8ttIrwIh6m2LWniK/+LfO7e6t5PkcnuY498yvyX//7z37m9Pe6/3+5+5fP3637////939P93/3+nu7/5+88nDfl3/8vfXcfs/b/G5N3A=,
    linear_top1: 8O97Xp//v/f+3d/0+/uf3/fn1L6N7X+77//X/v+1O8c//99x+f6fS15/9d/+7vr/f4m53U3FeyX19539/++w9Ff/57zb6dbbZ5O/2/1b+K1r+/Of2X3/vnb7x34WY7vfJWesNv3/ve/tzmXu/A78IxK/v/qd2Tv653/xvvXciPN+6f/ee++37p4W/fL57h/OxXKI8ZoVniWcSugLJn/P1oL/fmPz/vJNQBi9uzCkvrIwUGPxmt+t/D3e6661awdminpn35Mea/3sPfyw/rpXW/V3WeX/L/p//t293/Vme9vb8X3XPz/VjM3u5f5fqH4tnoRuj783u5fc9/m0UeFDr9dQOPrStfTaWf1Sj0KON2jF87pw/jzns6vz+vePv3LL95b933a78/M9yT7j7/8zvx+7X9/7f/3/v9Xvp0/+/UvAdCsP38cv139zo9tavvve2u+93uf3aTrTgisK5aqP7tkVoSxSdxS6B/q8s/SOGpZJk2h73uGer77kGEnZ8wlzmi5LIi/sFz/jdG6Nn3J/qx+jGRC1eau3a2Cvtue8t5ZrwYh6m2LXniK/+LfO7e6p5PkcnsY8982v6f//7zz7Gtfe6/3+Z+7fP36/5///f9X9P/3/z+lu7/5+84vHflz/8vdVcfs7b/G5JzA=}
scored_on: whole
shared:
  DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
  DATA.TRAIN.DATA_SOURCES: [image_folder]
  DATA.TRAIN.DROP_LAST: true
  DATA.TRAIN.LABEL_TYPE: sample_index
  DATA.TRAIN.TRANSFORMS:
  - crop_scales:
    - [0.01, 1.0]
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
