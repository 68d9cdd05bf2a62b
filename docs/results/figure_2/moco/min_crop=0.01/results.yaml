arms:
  baseline: {}
  paper: {UOTA.CENTER: clean, UOTA.ENABLED: true, UOTA.TAU: 175.0}
  shrunk: {UOTA.CENTER: clean, UOTA.COVARIANCE_MOMENTUM: 0.9, UOTA.ENABLED: true, UOTA.SHRINKAGE: 0.5,
    UOTA.TAU: 64.0}
  uota_robust: {UOTA.CENTER: clean, UOTA.ENABLED: true, UOTA.ESTIMATOR: robust}
command:
  data: [imagenette96]
  explicit: [UOTA.LR_FACTOR, HOOKS.KNN.EVERY_EPOCHS, CHECKPOINT.KEEP, DATA.TRAIN.TRANSFORMS.0.crop_scales.0.0]
  recipe: pretrain/moco_uota_small
  settings:
    CHECKPOINT.DIR: moco/min_crop=0.01
    CHECKPOINT.KEEP: 1
    DATA.TRAIN.BATCHSIZE_PER_REPLICA: 64
    DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
    DATA.TRAIN.DATA_SOURCES: [image_folder]
    DATA.TRAIN.DROP_LAST: true
    DATA.TRAIN.LABEL_TYPE: sample_index
    DATA.TRAIN.TRANSFORMS:
    - crop_scales:
      - [0.01, 1.0]
      name: ImgPilToMultiCrop
      num_crops: [2]
      size_crops: [32]
    - {name: RandomHorizontalFlip, p: 0.5}
    - {name: ImgPilColorDistortion, strength: 0.5}
    - {name: ToTensor}
    - mean: [0.485, 0.456, 0.406]
      name: Normalize
      std: [0.229, 0.224, 0.225]
    DISTRIBUTED.NUM_PROC_PER_NODE: 1
    HOOKS.KNN.EVERY_EPOCHS: 0
    LOG_FREQUENCY: 20
    LOSS.moco_uota_loss.crops_for_key: [0, 1]
    LOSS.moco_uota_loss.crops_for_query: [0, 1]
    LOSS.moco_uota_loss.momentum: 0.9
    LOSS.moco_uota_loss.queue_size: 512
    LOSS.name: moco_uota_loss
    MODEL.AMP_PARAMS.USE_AMP: true
    MODEL.BASE_MODEL_NAME: uota_model
    MODEL.CHANNELS_LAST: true
    MODEL.HEAD.PARAMS:
    - - mlp
      - dims: [null, 512, 64]
        use_bn: true
        use_relu: true
    - - standardize
      - dims: [null]
    MODEL.SYNC_BN_CONFIG.CONVERT_BN_TO_SYNC_BN: true
    MODEL.SYNC_BN_CONFIG.GROUP_SIZE: 0
    MODEL.TRUNK.NAME: timm
    MODEL.TRUNK.TIMM.NAME: uota_convnet
    OPTIMIZER.lr_warmup_share: 0.05
    OPTIMIZER.name: adamw
    OPTIMIZER.num_epochs: 20
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.auto_scale: true
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_lr_batch_size: 64
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_value: 0.002
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.scaling_type: sqrt
    OPTIMIZER.param_schedulers.lr.name: cosine
    OPTIMIZER.param_schedulers.lr.start_value: 0.002
    OPTIMIZER.param_schedulers.lr.update_interval: step
    OPTIMIZER.regularize_bias: false
    OPTIMIZER.weight_decay: 0.05
    SLURM.NAME: vissl-uota
    TEST_MODEL: false
    UOTA.CENTER: clean
    UOTA.COVARIANCE_MOMENTUM: 0.9
    UOTA.ENABLED: true
    UOTA.SHRINKAGE: 0.5
    UOTA.TAU: 64.0
  typed: [CHECKPOINT.KEEP, DATA.TRAIN.TRANSFORMS.0.crop_scales.0.0, HOOKS.KNN.EVERY_EPOCHS, UOTA.LR_FACTOR,
    config, data, output]
figures:
  baseline,0,0.0: {warmup_loss: 4.723575789912218}
  paper,0,0.0: {warmup_loss: 4.723575789912218, weight_ess: 0.9891}
  shrunk,0,0.0: {warmup_loss: 4.723575789912218, weight_ess: 0.9508}
  uota_robust,0,0.0: {warmup_loss: 4.723575789912218, weight_ess: 0.9821}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: MscSGpj9O4HuvV3y45++3tdERJUY7mJwja2j1CTVAIGp98zR+aMASnxHldL5a+6YrQ0Im0TRdEmcJoBpv2qLVheT5TnLqUiqFhKSwACJeWmu4vGyiGH1HObrQzg3Y25VJGWFIpz+me7d6iSMuBZsMqP8/Xq5zbr65nfAXv3cm/N+7flSS+k3794XuXDr7C8IhECHc4gk2CEADkgIUgCcUApJVmRgKBgJUgAFuBAUkDFQUFcNCogBBAsQYyAFaIJCOs5jw8IVo7/KeWzwHvh3W9knxmUmPnpW972/9nRmQXrYsXyXPTvlluo4ZYp+oLILjATDlhdIyYW097JkGeQGiN9w2AtGvXTqWY+yoCKMvyrBxpjGxlzK8Cvl+zKfpXvL8/a9D/8bkfB4QSZxnt8zpgm9fV/a3f1/ffvvZ2nfxmFAdxkP78Nz9081oN9xjBfc2u6zXGATIDDQAAgsIhjACAs3AIkSQAiBwWCSoLTgCIBAAQAhxgGMCAgkUUtBoCEGECbIACNQFCThnAKFHHZxox2pFRImbI295mK1EPmppNPjyIh9g1qEBiAfSFPIYfaswLk8Hko47lyH6W/7r2zau9HO7f32d+afP37/x/v//l39P9//ful/7/5754nH31z/sPcVceu7b/O7NzA=,
    linear_top1: c++6HpP/m+P2/d/w59u+3tdmVL3x6H8wqu2nn3ZUMsW7981x+KeZSnbFl/7bSPo7/YWpnUzBdKVVsRzp9+671BfXZbxb6dycH5qO0WVTfOlvaPG6yLv/jHerRy0WY6KUZWWlIr36me717iSMOB5sIgI8vTuZ3bni537BNn38i7NubP5Q++rn754W7XD77i8KhXCDcYo0GXQfCmgARgLgEA5nHnxiQOJMUhAGOBA0EDdgMHMhCon5FEvUY6olQYZSqs5j25MUY//sOWy0fuxXWt0mReV+P35T1L291X1G03/xsXrXOxvllupuJa5+iKI7Pszin5YonYXU9fglU/BnhXNh0IJAjXTaUU/SrGOsturpZxjUxlzGkap7uvLLvXvDd5e+2/8b2fBxSTJy/d8ztg67X3uKff9/d//vZm/ezeNBdrkP38cz9lYXup7QrPve2+6532TzKDLRCAUO6ZqN6Ak1EKly4Ayjl+iXsfTgCoDJA8ApxqmcrRzkQGMRQgEFkCbYQAd9FB7hXEqNnXQzuxWpSRoGGI2T62K1NPeopL/j2Iw8y3b0DiA/eFPcZfaodrk8nm48/xxHSX//r3zbu1He7f3Wd+6fP373x3///131O1/+X+lv7/7674vD/9z7sPcdcWu7b/OZJ3A=}
  paper,0,0.0: {images: 3925, knn_top1: MscSGp79O4HmvV/w556+38dARJUZ7GJxjLmj1KTVAIGp98zR+6MASnhGl9b5ee65rQ0Im0TBNEmcLoBpv2qrVheTpTnLqUzoFhKWwACJfWmv4vESiGn1HOarQzg3YWpVJGWFIoz+me7d6iSMuBbsMiP8/Xr53br65nLAXv3cm/N+7f3Te+k179wXvXT77C8JhECXc4gkmCECDkkAUgCcUApAVmRwKBgJEgAFuBAUABFgUFctCogBBAsQYyAFYIZCOspjw8IVp6/KeGzwXvh3W9knxWUmPnpW972/1nR2QXrYsXyXPTPllupw5Zp+oLILnATDljdIwYW096JgGeQGqN9w8IpEvXTKWY+ioCKsvirB1hjWxlzK8Cul+zKfpXvLc/a9T/8bkfB4QSZxnt8zpgm9fV/b3f1/ffvvZ2nfxmFAdxkOz9Nj9081oN/xjBfc2m6zXGITICDAEAoMIhjADAk1AAkSQAihwWiS4LBgCABAAQAhxgGMAggkUUtBgCEGECbYQCBQliThnAKFHHYzoxmpFRImfI295mK1EPmppNPjyIh8g1qEDiAfSFPIYfes4LkcHk447lyH6X/br2zau9HO6f32d+a/P37/x/v//l39P9//ful/7/5758nH31z/sPcVcXu7b/O7NzA=,
    linear_top1: c++6H5v/m+P2vd/w59u+3tdmVL3R6H8wqu0nl3bUMsG5981x+LeZSnbFl/77y/o7/YWrnUzBdKVdsBzp9+671BeX5b5b6dycD5qO0WVTbekvaPG6yNn/jHfrQywWY6qEJWWlIr37me717iSMuB5sIgI8uTuZ3bnq537BNn38i7N2bPxQ++pn754W7XD77i8IhXCDcYo0GTQXAikAZhLgEA7nHnxiQOLMUhAGOBA0GDdAMHOlCon5FAvUY64lQYZSq85j25MUY//sOXy0fux3Wt8mRaV+P3pT1L2/1XVm03/xsXqXOxvFlupuLa9+iKI5PoxCn5YonYXU9fglU/BnhHNhUIpAn3TKWU/SrWO8turpZxjUxlzG0ep7u/FPvXvLd5e/2v8byfJxQTJw/f8zvw6733uaff9/d//vZm/ez2NBdr0P38cz9lYXu57QrPPO2+6532SyKDLTSAUO6ZrP6Bk1EKty8Azrl+iXsPTgCpDJA+ApxqmcrZzkQGsZYiEFkSbYQCd9FB7hXEqNnXQzux25SRoGGI2T62K9NP+opJ9zyIg8y3KUDiA/eBPcZfaoZrk8nm48/hzHTX//r3zbu1He7f3Wd+6fP373x3///131M1/+f+lv7/7654vD/9z7sPcdcfu7b/ObJ3A=}
  shrunk,0,0.0: {images: 3925, knn_top1: s8caGpr9K8HmvV2w55q+38dEVJUJ7HZ5jT2j/uTdEIGp987V+bMASnhGl/b4beq5rY0Ym0TANE2cJoFp/yqrVheTpT1LqUzrFhqSwAHJfWmv4rASiGn1XO7rQzi3YWpRJGeFIpz+me7d6iSMuB7sMmP8/Xr5zbr65nbAXv3dm3N+7PnSW+g1794XvXT77g8JhECHM5gk2CECDEkAcgCMUApFVmRAKBgIUgAFmBAUEDFgUBdtCogpBBMRcyBlYIZCOqpjw8IR4+/qeWzwXvh3W903RGUuPnpW9r0/1HR2wXrQsXyXPbPlluhw5Zx+oLILngRDhjdIgYWs9qIgGuQGqN9w8IpEvXTKWY+ioCKsvirBxhhExlzC8Cm18zCPpXvLc/a9D/8bkfB4QSZxnt8zpgm/fVuT3f1/dbttZ2nfzmNAdRkP38Mj9081ot+xjBfc2+azXGAXYCDQEAosIhjAiIo3AAkSwAyhgmCWoLRgCBBEAQAhxgGMAghkWUlB4AEGECbIACVQFiThnmKFHHYzoxmpFRImfI3/5mK1EPmppNfjyIh8g1rEDiIfyFPMYfesxLkcHm447lyn7X/br2zbu9HO7f32d+afP37/x////139P9//ful/7/5754nH31z7sPcXceu7b/O5N3A=,
    linear_top1: c+/6X5vvm+P2/dfw59u+3tdG1L1ZbH8wqu0nl3bUMsG79015+LeZSnZFl/77yPo7/4mrn8zAdKVdsBTp/+6L1BWX5b5b6dyYDZqe0WVTbekvaPGaSNn9jHfrQy0WY6qEJWelIqX6me717iTMOB5sMwO8+XuZ3Tv6537BNnz8irNmbP9QW+rn754W7XD7ri8ChXCPcYowGTQeKikBZhLgAA7vHG1iYKLMQpAmOBA0EDVAEGOlCom5FArUY64lQ45Sq+pj25MUZ//MOXy0Xux3Wt8mRKV+Pn5T1L291XXmk3/xsXrXOxvFlupuba9+iKI5vIxCn5YonYXU9bglU/BnhHNhUIpAnzTKWW/RrGOsvmrpdxjUxlzO8at7s/NfvXvLd5e/3/8byfJxQTJy3f8zvg6/X1uaff9/9//vZm/ez2NBdbkP38cz9lY3ut7Yvp/O2+6532TzKDLRSK0O6ZrP6Fk1MPty8gyql+iXofTgKpDJA+ApxqGcvRzkWGsRYiEFES7YQCd1FD7pHEqNnHQzuxWpSRoGGI2T62K9NP+gpJ/jyIg8y3bUDyC/fBPcZfaoZvk8nm48/hzPbX//r3zb+1He7f3WN+6fP373x////1X1O1/+X+lv7/7674vD/9z7sPcdceu7b/ObJzA=}
  uota_robust,0,0.0: {images: 3925, knn_top1: MscSGpr9O4PmvV3w55q+38dARJUI7GJ5jKmj1iTVAIGp187R+6MASnhHldb5a+6Z7Y0Im0TFJEmcJoFpv2qLVheTpTlLqU6qBhKywACJeWmu4vESiGH1HObrQ3g3YWpVJGWFIoz+ne7d6iSMuB7sMmP8/Xr5zbr65nLAXv3cm3N+7PHSW+k3794XvXD/7C8JhECXc4gkmDECDkgAcgCMUApIVmRgKBgIUgAFuBAUGBFwEFclCogBBBsQYyAHYIJSOspjw8IVp6/KOWzwXvh3W90nzWUmPnpW972/1nR2QXrYsXyXPbvllupgZZp+oLILnATHlhdIwYW097JlGOQHoN9w+IpErXTiWY+ioCKMvyrR1pjWxlzC8iu1+zKfpXvLU9a9D+8bkfRwQSZxnt8ztgm9fV+b3f1/df/vb2nfxmNAdxkPz8Nj9081oN9xzBfc2+6zXGYTYCDQEAoMIhjADAk3AAESRAihw2CSoLTgCBBAAQAhxgGMAggkWUlBgCEGECbaACBQliThnAKFHHZxoxmpFRImbI395mK1EPmppNPjyIg8g1qEBiAfSFPIYfeMxLkcHk447lyH7W/7r2zau9HO7f32d+afP37/x/v//l39P9//ful/7/5754nH31z/sPcXcWu7b/O7NzA=,
    linear_top1: c+/6Hpv+m+P2vd/w59u+3tdGVLVx6H8wqu0nl3ZUMsG5901x+KeYSnbFl/77Sfo7/Y2pnUzAdKVVsRTp/+671BeX5b5b6dycDJKO0WVTbelvaPO6SPv9jHfrQywWY6KEJWWlIq37me717iTMOB5sIwK8+T+Z3bnq537Bdn38i7NmbP4Q++rn754W7XD7ri8IhXCLcYo0GTQXAgkAZhrgEA7vHn1iQOLMQhAGOBA0EDdIMHOhCom5FGvUY64lQ4ZSq+pj25MUY//uOXy0fuxXWt8mRaV+P3pT1L2/1XXG03/xsXjXOxvFlupqLa9+iKI7PsxCn5YonYXU9fglU/RnhHNhUIJAn3TKWU/SrGOstmrpZ5jUxlzC8ap7u/FfvXvLd5e/3/8b+fZ1QTJw/d8zvg67X3uaff9/d//vZm/azWNBd7kP38cz9lYXut74vr/e2+6532TyKDLTSIUO6ZrP6Al1MLty8Azjl+iWsPTgCpDJA+ApxqmcrRzkSGMRYiEFkS7YQCd9FB7pHEqNnHQzux2pSRoGHI2T62K9NP+opP/jyIg8y3b0DyC/eBPcZfaodrk8nm48/lzHSX//r3zbu1He7f3WN+6fP373x3///131M1//f+lv7/7654vD/9z/sPcdcXu7b/ObJzA=}
scored_on: whole
shared:
  DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
  DATA.TRAIN.DATA_SOURCES: [image_folder]
  DATA.TRAIN.DROP_LAST: true
  DATA.TRAIN.LABEL_TYPE: sample_index
  DATA.TRAIN.TRANSFORMS:
  - crop_scales:
    - [0.01, 1.0]
    name: ImgPilToMultiCrop
    num_crops: [2]
    size_crops: [32]
  - {name: RandomHorizontalFlip, p: 0.5}
  - {name: ImgPilColorDistortion, strength: 0.5}
  - {name: ToTensor}
  - mean: [0.485, 0.456, 0.406]
    name: Normalize
    std: [0.229, 0.224, 0.225]
  LOSS.moco_uota_loss.crops_for_key: [0, 1]
  LOSS.moco_uota_loss.crops_for_query: [0, 1]
  LOSS.moco_uota_loss.momentum: 0.9
  LOSS.moco_uota_loss.queue_size: 512
  LOSS.name: moco_uota_loss
  MODEL.AMP_PARAMS.USE_AMP: true
  MODEL.BASE_MODEL_NAME: uota_model
  MODEL.CHANNELS_LAST: true
  MODEL.HEAD.PARAMS:
  - - mlp
    - dims: [null, 512, 64]
      use_bn: true
      use_relu: true
  - - standardize
    - dims: [null]
  MODEL.TRUNK.NAME: timm
  MODEL.TRUNK.TIMM.NAME: uota_convnet
  OPTIMIZER.lr_warmup_share: 0.05
  OPTIMIZER.name: adamw
  OPTIMIZER.num_epochs: 20
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.auto_scale: true
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_lr_batch_size: 64
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_value: 0.002
  OPTIMIZER.param_schedulers.lr.auto_lr_scaling.scaling_type: sqrt
  OPTIMIZER.param_schedulers.lr.name: cosine
  OPTIMIZER.param_schedulers.lr.start_value: 0.002
  OPTIMIZER.param_schedulers.lr.update_interval: step
  OPTIMIZER.regularize_bias: false
  OPTIMIZER.weight_decay: 0.05
  TEST_MODEL: false
  global batch: 64
  train images: 9469, with fingerprint 92f1481a8412
  val images: 3925, with fingerprint 3cd8ed48bbc5
  warm-up epochs: 10
