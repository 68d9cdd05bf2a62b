arms:
  baseline: {}
  paper: {UOTA.CENTER: 2, UOTA.ENABLED: true, UOTA.TAU: 175.0}
  shrunk: {UOTA.CENTER: 2, UOTA.COVARIANCE_MOMENTUM: 0.9, UOTA.ENABLED: true, UOTA.SHRINKAGE: 0.5, UOTA.TAU: 64.0}
  uota_robust: {UOTA.ENABLED: true, UOTA.ESTIMATOR: robust}
command:
  data: [imagenette96]
  explicit: [UOTA.LR_FACTOR, HOOKS.KNN.EVERY_EPOCHS, CHECKPOINT.KEEP, DATA.TRAIN.TRANSFORMS.0.num_crops]
  recipe: pretrain/moco_multicrop_uota_small
  settings:
    CHECKPOINT.DIR: multi_crop/views=6
    CHECKPOINT.KEEP: 1
    DATA.TRAIN.BATCHSIZE_PER_REPLICA: 128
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
    DISTRIBUTED.NUM_PROC_PER_NODE: 1
    HOOKS.KNN.EVERY_EPOCHS: 0
    LOG_FREQUENCY: 20
    LOSS.moco_uota_loss.crops_for_key: [0, 1]
    LOSS.moco_uota_loss.crops_for_query: null
    LOSS.moco_uota_loss.momentum: 0.99
    LOSS.moco_uota_loss.queue_size: 2048
    LOSS.name: moco_uota_loss
    MODEL.AMP_PARAMS.USE_AMP: true
    MODEL.BASE_MODEL_NAME: uota_model
    MODEL.CHANNELS_LAST: true
    MODEL.HEAD.PARAMS:
    - - mlp
      - dims: [null, 512, 64]
        use_bn: true
        use_relu: true
    MODEL.SYNC_BN_CONFIG.CONVERT_BN_TO_SYNC_BN: true
    MODEL.SYNC_BN_CONFIG.GROUP_SIZE: 0
    MODEL.TRUNK.NAME: timm
    MODEL.TRUNK.TIMM.NAME: uota_convnet
    OPTIMIZER.lr_warmup_share: 0.05
    OPTIMIZER.name: adamw
    OPTIMIZER.num_epochs: 20
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.auto_scale: true
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_lr_batch_size: 128
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.base_value: 0.004
    OPTIMIZER.param_schedulers.lr.auto_lr_scaling.scaling_type: sqrt
    OPTIMIZER.param_schedulers.lr.name: cosine
    OPTIMIZER.param_schedulers.lr.start_value: 0.004
    OPTIMIZER.param_schedulers.lr.update_interval: step
    OPTIMIZER.regularize_bias: false
    OPTIMIZER.weight_decay: 0.05
    SLURM.NAME: vissl-uota
    TEST_MODEL: false
    UOTA.CENTER: 2
    UOTA.COVARIANCE_MOMENTUM: 0.9
    UOTA.ENABLED: true
    UOTA.TAU: 50.0
  typed: [CHECKPOINT.KEEP, DATA.TRAIN.TRANSFORMS.0.num_crops, HOOKS.KNN.EVERY_EPOCHS, UOTA.LR_FACTOR,
    config, data, output]
figures:
  baseline,0,0.0: {warmup_loss: 6.106508744906073}
  paper,0,0.0: {warmup_loss: 6.106508744906073, weight_ess: 0.9526}
  shrunk,0,0.0: {warmup_loss: 6.106508744906073, weight_ess: 0.9458}
  uota_robust,0,0.0: {warmup_loss: 6.106508744906073, weight_ess: 0.986}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: dc86Ppv+u+PuPdziZ9uO9/NMAJQ54n97aYqj1UbVMYEpl0xRezSJ6nwH1X77Ym36/Iuon0TEdCV3Lo35//6lVhfz5b3PuR7iRp7DwULLfUuP8NOTieH3vPe7R30UY2tQNGetM7z+me/96iXM+B7sMxt/v7r537v653fg/v38m/N27P1aSut37/6X/PD/7i8IgNAEcIoUGXAGDokA5gCIUBpsVkVAKDIIYwAGCBAwgDdoUFNlCkkBhAsRS6KFQINLKvpjwtcVhc/MPWy0Xvx3W913wOGmPnpP/50/91VmWXr9sX63H3flluz5rapdqTILvoYKjBYsSZSk97NlG+QGrdZQcMpGxXDqWU/SjmKYvm75xThCh03G8Pr1+jJPvfvL19e9Wv+b3fQpUTJyz98TdC+/XV/bff1/3fvvZm//z2NAdftOz8Nr2/81qd96rB/e22+/2KZXYDzQAgoMIZrFCEEXAPky8ByCxGCGguRmCpBBAgAJwpWagQxESEkAAwEGECISQAVIEhThlgKNXHZ7qx2pFRamPY3zpmKlmvuttNujyIg9g1bWDCJfyNbqYdaMZPk8HmN4/lpvbf/frzyau9He6f1WJ+QfP373x/7///39e1//X+l/775q48nH/1z/svcVeeu7b/O5JzA=,
    linear_top1: de+qHtP+n2Pu7d2i65u+/9fozL216X8y4Cqn/2fdc8U/9+9ze6SbanbdlX/76/p//ot7/1zEcqV3+4z9/+63XBXf57xL6d66wprv3WVT7W/vfvGzydv/rne6B20WYyvUJE+tO77/Ge/9qwHMeB5sMxq9vz653bv65/7Btv/8m/d+bP/YY+v37t+eiPL+7i8QgFKIcIsUmVBOCggAghLKQIblflFwCaJMQgRP+BgkBDd6VNMtCo8JBCKUS661B4rvq/5j39ccZ//M+fywXvp3298nXeV/Pnq3V42//VGmWffzt3/XOz/VlOju7b5dqLgdvszLhKw/24XE97A9CfQHpfNQYIpQ1XTaUQ/aj0KcvmpzVBBg5k3CsDv9xXBPvX7LV5O8//879fY5wSKy7/+zPC+/X9/af99/df//Zm/2zWJgdble39d/913WO/5bn7vf2/6/2PT3KDrSQEcI4ZrNzEE3If1z8gzGh+6OsezlGpRJM+Kp/qW+rzrkWG0b0glDEivQQJVdFx/j3CONXHYnqxWhHRKHGI237mClks+ktL+jyIg/i3b2D6K7aNfOZd6OZPg8nm48/h5v7W3/r3y6u9Pe6f3WN+a/PX73x////331O1//X+lv777q44TH/1z/8PYdceu7b/O5J3A=}
  paper,0,0.0: {images: 3925, knn_top1: cc86Ppv+u+PuPVTiZ9uu//NMAJS56nt7aYqjXUbVcYEpl8xRe7QJynSH1377Ym26/Iuon0TFdCV/Loz5//+lVhfz5b3ruRqyRprj0ULLfUuP+POTieH3vPe7R30UY+tQNWetM7z+me/96iXN+B5sMxt/v/r537v65/fg/v38m/N27P1aSut37/6XvPD/7i8IgNAEcIoUGHAGDgEA5kCIUBpMdlVgKDAIcwAHiBAwgCdgUFNlCgkBBAsUS4CFCINbKvpjy9cVhc/MPWy0Xvx3W913AOGmPnpP/50/93VmWXr9sX+3H3flluz5rahfqTIJvoaCjJZsWZSk97NlG+QGrfZQcMpGhXDqWY+Sj2KYvir5xTBCh13CsPr1/jJPvevL19e9W/+b3fRo0Tpyz98TdC+/XV/bff1//f/vZm//z2NCdftOz8N72/81qd96rB/e22+/2KZXQDzQQwoMMJrBgFEXAPkwcByCxECGguRmSJBFAgAJwpCagQxECEkBQyEGECICQAEIEhTllgKNXHZ7qx2pFRamPY3z5mKlmPuNtNujyIg9g9bWDCJfyNbqYdaMZPo8HmN4/hovbe/frzyau9He6f1WJ+QfPX73x3///339e1//X+lv775q48nDv1z/svcVeeu/b/O5JzA=,
    linear_top1: ce+qHtv+v2Pu7d2i65u+//foRLW16X8y4jqj/3fdc8U/9+9zeaSbSnbftX/769p/vot5/0zEcqV3+4z9/+qzXhff57xL6d6awprv2WVT/W3/fPCzidv/rne6B20WYyPUJE+tO77/Ge/9iwXM+B5sMxq9vzq53Tv65//Bt//8mvd+bP7Ya7v37t+WiPL+7i8QgFKKcYoUmVBOCggAohLKQIblfkFwCKJMQgRPyBgkBCd6VNMtCo8pBCKUQ6Y1B45Pq/5j39ccZ//M+fywfvp3298vXeV/Pno/V42//lHmWffztX/XPz/VlOju7a5dqLodvkzLjq4p24XE97A8CfQHpfNQcMpQ1XT6UQvarwKcvmrxVBBQ503CsDv91XRPvV/Ld5O8//879fY5wSqy79+zPi+/V9/af99/df/vZm/2zWNgd7ke3dd/913WOf5bn7vf2++/2vT3KDrSQEcI4ZrNyEE3Mflz8gzmh+qPsezlGpRNM+Kp9qW+rzrkWG0bQgFDEiPQQI1dNh/j1AONXHIzqxWhHRKHHI237mClks+ktL+jyIg/i3b2DaK7aNfOZd6OZvo9nm48/h5v7W3/rzy6u9He6f3WN+afPX73h////3X1O1//X+lv775q443H/1z/8PYdceu7b/O5NzA=}
  shrunk,0,0.0: {images: 3925, knn_top1: dcc6Ppv2u+PuPdTgY9uu1/PMAJS56nt7aYqj3WbVcYEpn8xRe7QJynQH1X75Ym26/Iuon0TEdCV3Lo15//6lVhfz5b3LuR6iRp7r0ULLfUuPuPOTieH/vPe7R3kUY+tQNGetM7z+me/96iXN+B7sMxt/v/q537v65/fg/v38i/N27P1aSut37/6XvPD/7i8IgPAEcIoUGTAGDgkA9kCIUBpsUkRgKLAIYwAFCBAggDVoUFNlCgkBBBsVS4KFCINLKvpjy9cVhc/MPWy0Xvx3W912wuGmLnpP350/91VmWXv9sX+3H3fllui5rapfqbILvIYCjJZsWZSk97NlG+QGrdZQ8IpGxXDqWY+S72KYvnr5xTBCh13GsPr92jJPvW/LV9e9W/+bnfRoUTpyz98TfCe/XV/bff1/3f/vZm//z2NCdflOz8Nr2/81qd96rB/e22+/2KYXYDzQQQIMMJrBiEEXAHkQ4ByCxECGwuRmCBBBAgAJwpCagQxECEkBQiEGECISQCFMEhTllgKNXHZ7ix2pFRamPY3zpmKlmPuttJujyIg9g1bWDCJfyNbqYdaMZPs8HmN4/hovbf/br/yau9He6f1WJ+QfP373x////339e1//X+l/775q48nD/13/svcVeeu7b/O5NzA=,
    linear_top1: ce+qHtP+n2Pu7d2i65u+//foRLW16X8y4jqj/2fdc8U/9+9zeaabSnbdlf/76/p/fot5/1zEcqV3+4z9/+63VBff57xL6d66wprv3WVb/W//f/Gzidv/jne6B20WYyvUJE+tO77/Ge/9iwXM+B5sMxq9vzq53bv65//Btv/8ivd+bP7YY7v37t+WqPL67i2QgFKKcIoUmVBOSgoAppDKQIblfkFwCaJMQgRP+BggACV6VNMtCokpBCKUQ661B45Pq/5j39ccZ//M+fy0Xvp32t8vXeV/Pnq/142//FHmWff1tX/XPz/1lOju7b5dqLodvsTTj6wv24XE96A9CfQXpfNAYIhQ1XD6UY/arwKYvmr5VBBQ5k3CsCv99XBfvV7LV5O8//879fY5wSqy798zPi+/X9/af9t/df//Zm/2zWNgdbke3dd/913WOf5bn7vf2+672vR3KDrSQEUI4ZrFyFE3Mflz8gzml+6OsezlGpRNM+Cp9qW6rzrkWG0b0gFDEivQQJ1dFh/j1CONXHI3uxWhPRKHPI237mClss+ktL+jyAg/i3b2D6K7aNfOZd6OZPo9nmY9/h5v7W3/r3y6u9Le6f3WN+afPX73h////3X1e1//X+lv775q44nH/1z/8PYdcWu7b/O5N3A=}
  uota_robust,0,0.0: {images: 3925, knn_top1: dcc6Opv2O2PuPVTgZ5u+1/PMAJS56nt7aYij3UbVMYEpl0xReyQJynQH1X774m36/Iuon0TFZCV/Lo157/6lVhfz5b3LuR6iVp7rwULLfUuPuNMTieH3vPe7R30UY+tQMGetI7z+me/9yiXM+B5sMxt/v/r537v65/fh/v382/N27P1aSut37/6XvPD/7i8IgNAGcIoUGDAGDokA9kCIUBpsEkRgKDAIcwAFCBAggHdoUFNlCgkBhCMVSyCFSINLKvpjyNcVpc/MfWy0Xvx3W912wOGuPnpv/50/91VmWXr9sX+3H3flluj5rapdqTIZvoZCjJdsSZSk97NlG+QGrdZQ8MpGxXDqWc+SjmKYvir5xThAx03CsPr12jJPvWvL19e9Wv+bnfQpwTJyz98TfCe/XV/bff1/3f/vZm//z2NAdflOz8Nr3/81qd96rD/e22+/2KYXQDzQQgoMMZrFiEEXAPkw0ByCxECGguRmCpBBAgAJwpGagQxECEkBQwEGECISQCFMEhThlgKNfHZ7ix2pFRamPI3z5mKlmPuttNujyIg9g1bWDCJfyNbKYdaMZPk8HmN4/lpvbf/frzyau9He6f1WJ+QfP373x3///339e1//X+l/775q48nD/13/svcVeeu/b/O5JzA=,
    linear_top1: ce+qHtP+v2Pu7d+i65u+/9foxL316X8y4Kqn/2fdc8U/9/9z+6SbSnbdlf/76/p//ot7/1zEcqV/+4z9//6nXhXf57xL6d66wprv3XVT7W//fvGzidv/rne6B20WYyvUJE+tO77/Ge/9iwXMeB5sMxq9vz653bv65/7Btv/8mvd+bP/YY+v37t+WiPL+7i8QgFKKcIoUmVBPCggAppLKQIbkflFwCLJMQgRPyBggACd6VNMtCokpBCqUQ661B47Pq/5j39ccZ//M+fywXvp32t8nXeV/Pno3142//FHmWffzt3/XPz/1lOju7b5dqLgdvkzLhqwvm4XE96A9CfQHpfNAYApQ1XT6UYvarwKcvmr5xBBQ5k3CsCv9xXBfvX7LV5O8//879fY5wSKy7/+zPC+/V9/af99/d///Zm/2zWJgdbke39d/913WO/5bn7vfm/+72vT3KDrSQE0I4ZrFyFE3Mf1z8gzml+6OsezlGpBNM+qp/qW+qzrkWG0b0gFDEivSQJ1dFx/j1CONXHInuxWhPRKHGI237mClss+ktL+jyIg/i3b2D6K7aNfOZd6OZPo8nmY8/hx/7W3/rzy6u9PO6f32N+a/PX73x////331O1//X+lv775q84DH/1z/8PYdceu7b/O5N3A=}
scored_on: whole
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
  LOSS.moco_uota_loss.crops_for_key: [0, 1]
  LOSS.moco_uota_loss.crops_for_query: null
  LOSS.moco_uota_loss.momentum: 0.99
  LOSS.moco_uota_loss.queue_size: 2048
  LOSS.name: moco_uota_loss
  MODEL.AMP_PARAMS.USE_AMP: true
  MODEL.BASE_MODEL_NAME: uota_model
  MODEL.CHANNELS_LAST: true
  MODEL.HEAD.PARAMS:
  - - mlp
    - dims: [null, 512, 64]
      use_bn: true
      use_relu: true
  MODEL.TRUNK.NAME: timm
  MODEL.TRUNK.TIMM.NAME: uota_convnet
  OPTIMIZER.lr_warmup_share: 0.05
  OPTIMIZER.name: adamw
  OPTIMIZER.num_epochs: 20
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
  warm-up epochs: 10
