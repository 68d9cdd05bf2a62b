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
  baseline,1,0.0: {warmup_loss: 6.0863258479392695}
  baseline,2,0.0: {warmup_loss: 6.073358692534982}
  paper,0,0.0: {warmup_loss: 6.106508744906073, weight_ess: 0.9526}
  paper,1,0.0: {warmup_loss: 6.0863258479392695, weight_ess: 0.9526}
  paper,2,0.0: {warmup_loss: 6.073358692534982, weight_ess: 0.953}
  shrunk,0,0.0: {warmup_loss: 6.106508744906073, weight_ess: 0.9458}
  shrunk,1,0.0: {warmup_loss: 6.0863258479392695, weight_ess: 0.9474}
  shrunk,2,0.0: {warmup_loss: 6.073358692534982, weight_ess: 0.9417}
  uota_robust,0,0.0: {warmup_loss: 6.106508744906073, weight_ess: 0.986}
  uota_robust,1,0.0: {warmup_loss: 6.0863258479392695, weight_ess: 0.9861}
  uota_robust,2,0.0: {warmup_loss: 6.073358692534982, weight_ess: 0.9867}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: dc86Ppv+u+PuPdziZ9uO9/NMAJQ54n97aYqj1UbVMYEpl0xRezSJ6nwH1X77Ym36/Iuon0TEdCV3Lo35//6lVhfz5b3PuR7iRp7DwULLfUuP8NOTieH3vPe7R30UY2tQNGetM7z+me/96iXM+B7sMxt/v7r537v653fg/v38m/N27P1aSut37/6X/PD/7i8IgNAEcIoUGXAGDokA5gCIUBpsVkVAKDIIYwAGCBAwgDdoUFNlCkkBhAsRS6KFQINLKvpjwtcVhc/MPWy0Xvx3W913wOGmPnpP/50/91VmWXr9sX63H3flluz5rapdqTILvoYKjBYsSZSk97NlG+QGrdZQcMpGxXDqWU/SjmKYvm75xThCh03G8Pr1+jJPvfvL19e9Wv+b3fQpUTJyz98TdC+/XV/bff1/3fvvZm//z2NAdftOz8Nr2/81qd96rB/e22+/2KZXYDzQAgoMIZrFCEEXAPky8ByCxGCGguRmCpBBAgAJwpWagQxESEkAAwEGECISQAVIEhThlgKNXHZ7qx2pFRamPY3zpmKlmvuttNujyIg9g1bWDCJfyNbqYdaMZPk8HmN4/lpvbf/frzyau9He6f1WJ+QfP373x/7///39e1//X+l/775q48nH/1z/svcVeeu7b/O5JzA=,
    linear_top1: de+qHtP+n2Pu7d2i65u+/9fozL216X8y4Cqn/2fdc8U/9+9ze6SbanbdlX/76/p//ot7/1zEcqV3+4z9/+63XBXf57xL6d66wprv3WVT7W/vfvGzydv/rne6B20WYyvUJE+tO77/Ge/9qwHMeB5sMxq9vz653bv65/7Btv/8m/d+bP/YY+v37t+eiPL+7i8QgFKIcIsUmVBOCggAghLKQIblflFwCaJMQgRP+BgkBDd6VNMtCo8JBCKUS661B4rvq/5j39ccZ//M+fywXvp3298nXeV/Pnq3V42//VGmWffzt3/XOz/VlOju7b5dqLgdvszLhKw/24XE97A9CfQHpfNQYIpQ1XTaUQ/aj0KcvmpzVBBg5k3CsDv9xXBPvX7LV5O8//879fY5wSKy7/+zPC+/X9/af99/df//Zm/2zWJgdble39d/913WO/5bn7vf2/6/2PT3KDrSQEcI4ZrNzEE3If1z8gzGh+6OsezlGpRJM+Kp/qW+rzrkWG0b0glDEivQQJVdFx/j3CONXHYnqxWhHRKHGI237mClks+ktL+jyIg/i3b2D6K7aNfOZd6OZPg8nm48/h5v7W3/r3y6u9Pe6f3WN+a/PX73x////331O1//X+lv777q44TH/1z/8PYdceu7b/O5J3A=}
  baseline,1,0.0: {images: 3925, knn_top1: c8Z6Ghv3u+f8PV2y6pq+/fdsULFY7XN6bT+j72TVMYN9/8pRW7UZSnQPlf557uy7fYHon0TgNAVdPolp5/qrVBezZa3Luwy6R5qrwQRfbQsnMJGSiNH3vOXpF3g24yrAJEmFIqz+ne796yTMuA7sMxv8vTq42bvq97eA/v38m/Nw7P3aaqt1r96X/HDvzi8IgECHMqgmmXAWDsgARgDIUBBkUkFACBJAQgAAuBAgACEAQJclCosBRDMVY6KlTILDOtpjyuaVge/uOXyw3vh3W/0n4WEmPnpP3T09l3V0wX7stX63H5f1lum5beh+oLIpnoRL1rIv0YWl96F8G/RHjf9Q9MpGn2T6Wa+6zSKcvi7D1TR0xlzK8Lv1+zOvtXfLV5eNX//L2fF8ySry7t0zJjO7XVva/f9////vZ2/+3WJEd7kOzcdj39c1qdZTrI/O2+67WOYxICTQQAIKEYLgCkUSATFSwhyDhcCCg+TCShBBAwIJ1qAYhAhkCAkBAiUGECMaQDlkEBTjlGINGHZzixmhFRCmHA3zpiKlk9ustJ+jyIg/g9LGDiIbSl/cZf6sRPkcHm44pn7jbc/br3yau9He673WN+afP37/xzv//339O1/ff+lv7/56483D31z/8PcVYeu7b/O5NzA=,
    linear_top1: 88/7Hpv2l+v/7d9y55q+39dg1L397Xe76L+3v2ZUI4U79+r1eba7Wnbf1P//8vp9/5uq/1bEMKV1to359fuzPRSzZ7zb6967wprn2WVbLe/3ePG2yNH/vnOqF31WYwreLUGNK77+Ge/9ywTseA1sM1K9vz643bvK1/aAt//82/N6bP9ac+v3/9+XjPb/7gsQgFiLcYo8mQiHLgkB8pAKEQZkXkFyAZZJQABHOJgsGDDyQPUtCg0rBCMdY+bVToZ/q15j3xKcw//suXy0fvx3W99mReUvLn633739/fXm2//1s3v3Gr/Fnvhu/b58qLo9vkVCjfYv2YXE9eEVG/BnrftRdIpCn2DaWWu6jSK8tmThzjxUxnzC8Kvx//OPvVfLVpa83+eb8fN9QTry/v8yP3+7X9faf//f///vZm/+32Dgd/mPzdd/91Xnvd9Trf/vy++/2uTzKDrQUAMO4RrFzE0XMb9ydhzjleqv8eDmepAJA+op4qWYrSzkWCsRMilDECvZQk1dNhbzFEONHnYn+x6hGRTHeI2n/manksaooDPj2Ig/k9LWDqO7ytfeZe+rZPk8nm58vlz/bd3fr3y6u9DO6b3WN+6/P/73x3v//331O9//f+lv5/5q84nD/lz/8vYXcXu7b/ObJzA=}
  baseline,2,0.0: {images: 3925, knn_top1: 8sZ6Hhv3u/fv7dayYpue9/fIBJW47X9579uj92TUMYXtt89Re64ZSn4P9Vb7bmy4fImo32XEdmkXBoht//qrd5fz5737q8z61hqSwWKRLQmvWtGSiMH1rHbrR1i14ypHNGWFKiz+ne/d6i3M+B5sMzu+vTr53bv65/eANv38mfN07P9SSut3774X/HDv7i8ogFCDcrI0mHAHCCkAVkDOUBDNU0lACCJIQhAHoBAQADVgQBMlCogJBLIUIoKlQY9iKspjw9MXge/8eXywnvh3W5VnxeUkHnpP/j09vXVmWXvs8X+3P3fllu4/LepfoLOpDsUOn+dOgYW897B4G+RDjf908MpGNfTr2efax2K8v37x1BhGxlzG0Pr3/zLPNXvLVxe9Xv+L0fB8UTjz698Trje9XVPad/9/ff/fZm/81WNAdXle/8V72181q95QvMt+2++73CYRADTQAgoAMIrECAQWABkCwAyiAkiigOTTCIAAggABxAAMADhEQEEAAACGECIQQCFQBATlHmaNHHZnqxmhXRTGeI+37iK1kdustpeiyIh/gxLWDiIeSJfOZe+tVPk8Hio49FrvaW/brzyau9He6b3+t+afPX73x3v//339O1//f+lv7/5644jD/1z/8vcVeeu7b/O5N7A=,
    linear_top1: 8ed7Hp/2P+P+zd7wY5qe9/fm1Leo7X857/u/92fUMsW/8+pReKa4Sn7P3X7/6vr5f4m439TDcrUc/pz99/+ndBezY71b69ybxp7W3WFzLal3SfGzydv/jneqB2fXY2LUdEWFKpz/Ge/tqwXMeB78Mxu9v76Z3Tvqxv+iM338i/N+6f9ae+t37r4X/Xb/7g2IgFCOcKoUmVUHCAsBdpDqQIZNXmnyCKrKQhhHupgwhDVgQHctCksr1iKcc4qVSo5+C/5j2ZOczf3ueXyw3qr3X/8mzeV+LnrTX629/FVm23v9sX23OD/lnugvza5cojY5vE2jj6onk4XM9+l1AeBDpfNRUI5gzfTa2d9YD2Kct+jx3hDG5l3C0eu5/3HfvXvLd5e5X/+b9fN9QTbi//87r5+7X9/af9/99/f/5u/u3WNgdf0a39d78l4Ru99anPvfW/+73uKzeDKQSkUOoJLFyFEXgb178wziR/rusfTrSIBJE66pxqnc2TrEUE8R5gEHEivQQBtdFBbjlG+NXHdvux21ORTFeIX3/mCluMuEsL6j2Ag+y3L2DyM7XZfOZc+pfPk8nv489F6vTX/fr3y6u9De/f3+t+afP/7/x3v//3X1O9///+lv7/5q84nHf1z/sP8deXs7b/G5t7A=}
  paper,0,0.0: {images: 3925, knn_top1: cc86Ppv+u+PuPVTiZ9uu//NMAJS56nt7aYqjXUbVcYEpl8xRe7QJynSH1377Ym26/Iuon0TFdCV/Loz5//+lVhfz5b3ruRqyRprj0ULLfUuP+POTieH3vPe7R30UY+tQNWetM7z+me/96iXN+B5sMxt/v/r537v65/fg/v38m/N27P1aSut37/6XvPD/7i8IgNAEcIoUGHAGDgEA5kCIUBpMdlVgKDAIcwAHiBAwgCdgUFNlCgkBBAsUS4CFCINbKvpjy9cVhc/MPWy0Xvx3W913AOGmPnpP/50/93VmWXr9sX+3H3flluz5rahfqTIJvoaCjJZsWZSk97NlG+QGrfZQcMpGhXDqWY+Sj2KYvir5xTBCh13CsPr1/jJPvevL19e9W/+b3fRo0Tpyz98TdC+/XV/bff1//f/vZm//z2NCdftOz8N72/81qd96rB/e22+/2KZXQDzQQwoMMJrBgFEXAPkwcByCxECGguRmSJBFAgAJwpCagQxECEkBQyEGECICQAEIEhTllgKNXHZ7qx2pFRamPY3z5mKlmPuNtNujyIg9g9bWDCJfyNbqYdaMZPo8HmN4/hovbe/frzyau9He6f1WJ+QfPX73x3///339e1//X+lv775q48nDv1z/svcVeeu/b/O5JzA=,
    linear_top1: ce+qHtv+v2Pu7d2i65u+//foRLW16X8y4jqj/3fdc8U/9+9zeaSbSnbftX/769p/vot5/0zEcqV3+4z9/+qzXhff57xL6d6awprv2WVT/W3/fPCzidv/rne6B20WYyPUJE+tO77/Ge/9iwXM+B5sMxq9vzq53Tv65//Bt//8mvd+bP7Ya7v37t+WiPL+7i8QgFKKcYoUmVBOCggAohLKQIblfkFwCKJMQgRPyBgkBCd6VNMtCo8pBCKUQ6Y1B45Pq/5j39ccZ//M+fywfvp3298vXeV/Pno/V42//lHmWffztX/XPz/VlOju7a5dqLodvkzLjq4p24XE97A8CfQHpfNQcMpQ1XT6UQvarwKcvmrxVBBQ503CsDv91XRPvV/Ld5O8//879fY5wSqy79+zPi+/V9/af99/df/vZm/2zWNgd7ke3dd/913WOf5bn7vf2++/2vT3KDrSQEcI4ZrNyEE3Mflz8gzmh+qPsezlGpRNM+Kp9qW+rzrkWG0bQgFDEiPQQI1dNh/j1AONXHIzqxWhHRKHHI237mClks+ktL+jyIg/i3b2DaK7aNfOZd6OZvo9nm48/h5v7W3/rzy6u9He6f3WN+afPX73h////3X1O1//X+lv775q443H/1z/8PYdceu7b/O5NzA=}
  paper,1,0.0: {images: 3925, knn_top1: c8Z6Ghv3u+f8PV2y4pqe3fdsULVY7WN6bb+Dz2TVMYN9/8pRW7cZSnwPlfZZbuz4f4Gov0TgNAVdJon55/qrFBezZb3Luw66R5qrwQAfbQkvspGSiMH3rOfpV3h24yrAJU2FIqz+ne796yTMuA5kMxP8vTr42bv697eA9v38m/Nw7P3aaqt1r963/HDvzi8IgECGMqg0mXAXDsgARgDAUBBkUkFACBJAQgABuBAgACEAQJclCpsBxDERY6IFTILDOtpjzuKVge/uOWyw3vh3W/0n4GEmPnpP3X091/V2yX7osX63H7flluk5beh8oLopnoZL1rMv0YWl96F8G/BHjf/Q8MpGn2T6WS+6zSCYvj7D1TxWxlzK8Lv1+zOvtXfLV5edX//LefF8ySpy7t0zJjO7XVva/f9//f/vZm/+3WJEd7kPzcdj3/81qdZzrI/O2++7XOYxICTQQAIqIZKoCE0SALFTQhyCgcCCA+TCShBBAgIJ1qAYhAwkGAkAAiUGECMaQClgEBTjlGINWHYzixmhFRKmHA3zpiKlkdustJOjyIg/g9LGDiIbSl/MZf6sRPk8Hio4plrnTc/br3yau9He673WN+afP37/xzv//339O1/ff+lv7/57483D31z/8PcVYeu7b/O7NzA=,
    linear_top1: 8+/7Hpv2n+v/7d/255q+39do1L197Xc76L+3v3ZcI4U79+rxeba7Wnbf1P//8vp9/5uq/9bEMKV1to359/uztRSzZ7zb6967wpr30WVbLev3ePG2yNH/vneoF31WYw7eLUGNI7z+Ge/9ywTMeA1sM1K9vz643bvK1/aAt/782/N6bP9aeuv3/98XrPL/7gsQgFqLcYo8m0CHKgkB8pAKEQZkXEFyIZZJQAhHOJgkCDDyQPUtCg0rBCMdY+bVToZ/q15j3xKcw//MuXy0fvx3W99mReU/Ln831729/XXm21/1t3v3Gr/Vnvhv/758qPo9vgVCjfYv2YXE9eEcC/BjrftRdIpC32DaWWuajSK8tmbhTjhUxlzC8Kvx/fOPvVfLVpa8X/+b8fN9QS7y7v8yP3+7X9Paf//f/f/vZm/+32Bgd/mPzdd7913nvd9TrP/Py++/2vTzKDrQQAMO4RrFzE0XMb9y9hzjleqv8eTmepAJo+qpwqWYrTzkWCtRMilDECrZQAldFhbzXEONHmYn+xahGRTHfI2H/manks+ooDPjyIh/k9LWjKO/StfeZe+qJPk8nm48tlx/bd3frzy6u1DO6b3WJ+6/P373x3v//331O9//f+lv7/5684HD/lz/8PaXcXu7b/ObJzA=}
  paper,2,0.0: {images: 3925, knn_top1: 8sZ6Ghv3u2fv7d6yYpu+//fORJW4rX9579uj92TVMYXtn81R+64ZSn4P9Vb7bmy4fImo30XEdm0XDoht//qrd5Xz5737q9z61hrSwWKZLQmvSvGSyMH1rHbrR3i14yoHNGeFKiz+ne/d6i3M+B5sMzu+vTr53bv65/eANv38mfN07P9SS+t3774X/HDvzisogFCDcrI0mFAGCCkAVsDMUADNU0FACDJIUhAHoBAAADVgQBMlCogJhJKUIoIlZY5iKspjw9MVge/8eXywnvh3W5VnxeUkHnpf3j09vXVmWXv08X+3PT/lnu4vLep8oLOpDsdOj+dGgYWk97J4G+RDjf908MpEtfTr2efazSKcv37x1BhGxlzG0Pr3/zLPNTvLVxe9Xv+L1fB8wTpz698Trje9XVPad///ff3fZm/c1WNAdXlO/cV73181q95QvMtc2++71CYRADTQAgoAMIrFCAAWAD0DwAyiAkiigOTTSIABAgABxJAMAShEQEEAIAAGECIQQCFQBATnHmaNHHZ3qxmhXRSGeI237iK1kdu8tpeiyIh/gxLWDiIeWBfOZe6t1PkcHmp49FrvbX/brzyau9He6b32t+afPX73x3v//339O1//f+lv7/5644jD/1z/8PcVefu7b/O5N7A=,
    linear_top1: 8Od7Hp/2v+f+zd7w45qe1/fG1Jeq7X857fu/92fUMsW/88pVeKa4Sn7P3X7/+vr5f4mo3dTDMrU8/oz99/+7fBezY7xb69ybxprW3WFTLal3SfGyydv/jneqB2OXY2LUdEWFK5z+Oe/tqwTMeB78Mxu9v76Z3Tvqxv+g83/8ivN26f9ae+t37r4X/Xb/7g2IgFCOcIoUmVUHCAsBdpDuQIZNXilwCKrKQhhHuJgwhDVwQHctCksrliKcc4qVQo5+i/5n2ZOcT/3ueXyw3qr3X/8mxeU+LnrTX6293FVm23v1sX23Oi/lluguza5cqjY5vE2jj6o3k4XM96l1AeBDpfNRUIpgzXTa2d9ZD2Kctujx3hDGxlzC0eu5/3HfvX/Ldpe5X/+b/fN9QTZi/f8zv5+7X9vaf9/9dff/5u/u3WNAdf0e39d59l4Ru99anPvfW/873OazaDKQSkcOoJKFyFkXgb1r8wziR/rusfTiSIBJE66hhqnc2TrEUE8R5gEHECvQQBtdFBbjnG+NXHdvqx21PRTFeIX3/mCluMuMsL6j2Ag+y3L2DyM73J/Ob8+pdvk8nn489l6PTX/fr3y6u9De/f3+t+afP/7/x3v//3X1O9///+lv7/7q84nH/1z/sP8deXs/b/G5N7A=}
  shrunk,0,0.0: {images: 3925, knn_top1: dcc6Ppv2u+PuPdTgY9uu1/PMAJS56nt7aYqj3WbVcYEpn8xRe7QJynQH1X75Ym26/Iuon0TEdCV3Lo15//6lVhfz5b3LuR6iRp7r0ULLfUuPuPOTieH/vPe7R3kUY+tQNGetM7z+me/96iXN+B7sMxt/v/q537v65/fg/v38i/N27P1aSut37/6XvPD/7i8IgPAEcIoUGTAGDgkA9kCIUBpsUkRgKLAIYwAFCBAggDVoUFNlCgkBBBsVS4KFCINLKvpjy9cVhc/MPWy0Xvx3W912wuGmLnpP350/91VmWXv9sX+3H3fllui5rapfqbILvIYCjJZsWZSk97NlG+QGrdZQ8IpGxXDqWY+S72KYvnr5xTBCh13GsPr92jJPvW/LV9e9W/+bnfRoUTpyz98TfCe/XV/bff1/3f/vZm//z2NCdflOz8Nr2/81qd96rB/e22+/2KYXYDzQQQIMMJrBiEEXAHkQ4ByCxECGwuRmCBBBAgAJwpCagQxECEkBQiEGECISQCFMEhTllgKNXHZ7ix2pFRamPY3zpmKlmPuttJujyIg9g1bWDCJfyNbqYdaMZPs8HmN4/hovbf/br/yau9He6f1WJ+QfP373x////339e1//X+l/775q48nD/13/svcVeeu7b/O5NzA=,
    linear_top1: ce+qHtP+n2Pu7d2i65u+//foRLW16X8y4jqj/2fdc8U/9+9zeaabSnbdlf/76/p/fot5/1zEcqV3+4z9/+63VBff57xL6d66wprv3WVb/W//f/Gzidv/jne6B20WYyvUJE+tO77/Ge/9iwXM+B5sMxq9vzq53bv65//Btv/8ivd+bP7YY7v37t+WqPL67i2QgFKKcIoUmVBOSgoAppDKQIblfkFwCaJMQgRP+BggACV6VNMtCokpBCKUQ661B45Pq/5j39ccZ//M+fy0Xvp32t8vXeV/Pnq/142//FHmWff1tX/XPz/1lOju7b5dqLodvsTTj6wv24XE96A9CfQXpfNAYIhQ1XD6UY/arwKYvmr5VBBQ5k3CsCv99XBfvV7LV5O8//879fY5wSqy798zPi+/X9/af9t/df//Zm/2zWNgdbke3dd/913WOf5bn7vf2+672vR3KDrSQEUI4ZrFyFE3Mflz8gzml+6OsezlGpRNM+Cp9qW6rzrkWG0b0gFDEivQQJ1dFh/j1CONXHI3uxWhPRKHPI237mClss+ktL+jyAg/i3b2D6K7aNfOZd6OZPo9nmY9/h5v7W3/r3y6u9Le6f3WN+afPX73h////3X1e1//X+lv775q44nH/1z/8PYdcWu7b/O5N3A=}
  shrunk,1,0.0: {images: 3925, knn_top1: c8Z6Hhv3v+f8PV2y4pqe3fdsULBY7XN6bb+Dz2TVMYFt/8pRWbUZS3QPlf5Zbuz6f4Gov0TgNAVdLon59/qrFBezZb3Luwy6R5qrwQAfbQknsJGSiMH2rOXpB3g24yrAJU2FKqz+ne796yTMOA5sMxP+vTr42bv697eA/v38m/Nw7P3aaut1r96X/HDv7i8JgECGMqgUmXAWDsgARgDAUBBkUkFACDJBQhABuBAgACEAQJclCpsBxDMUc6KFTIbDOppjyuKVge/uOXyw3vh3W/1n5WE2Pnpf3b09l3V2yX7stX63H5d1luk5beh8oLopnoZL1rYvwYWl96F4G/RHjf9Q8MpGn2T6Wa+6zCCYvi7D1TRkhl3O8Lv/+zOvtXfLV5edW//L+fF8ySrz7t0zJDO7XUva/f9/3f/vZm/+3WJEdfkOzcdj3981qdZTrI/O2++7WKYxICTQQAIIAZKgCk0SADFSwhyDgMiCA+TCShBBAgIJxqAYhChkCAkAEiUGECMaQC1kEBTjlGINGHZ7ixmhFRKmHA3zpmKlkdustJOjyIg/g9LWDiIbSl/MZf6sRPk8Hi54tlrnfc/br3yau9He673WN/afP37/xzv//339O1/ff+lv7/56483D31z/8PcVYeu7b/O5NzA=,
    linear_top1: 9897Hpv2n+v/7d3y55q+39di1L357Xc76L+3v2dcI4U79+rxeba7WnbflP//+vo9/4ur/9bAMKV1so359fuztRSzZ7zb6167Q5r30WVbbW93ePG2yNH/vneqF31WYwreLUGNI7z/Ge/96wTMeA1sM1K9vz683bvK1/aAt/782/NybP9a+uv3/98XjPb/7gsQgFqLcYo8mUCHKgkB8pAqEYZkXEFyIZJJQAhnOJgkCDDiAPUtCg2pFCIdY+bVToZ/il5j3xKcw//MuXy0f/x3W99mReUvLn831729/fXm2//1s3v3Gr/Vnuhu/b58qLoZvgVCjfYv2YXE9+AVA/BnrfNRZIpCn2DaWWu6jSK8tmThTjxUxlzi8Kvx//OLvVfLVpa83/eb8fN9QSry7v8yP3+7X9Paf//fff/vZm/+32Bgd/kPzddr91znvd9Trb/vy++/2vSzKDrQUAMO4RrEzE0XMb9y9hzjlfqP8OTmapAJo+IpwqXcrSzkWC9RMikDECrZQAlcNhbzHEONHmYn+xahGRTHeI2n/manks6ooLPjyIh/k9LWjSO/ytfeZe+rZPk8nm48tlz/bd3frzy6u1DO6b3WN+6/P373x3v//331O9//f+lv7/5684nH/lz/8PaXcXu7b/ObJzA=}
  shrunk,2,0.0: {images: 3925, knn_top1: 8sZ6Ghv3u+fu7dayYpu+//fIBJU4rX9579uj92TVMYXtv89Re64ZSn4P9db7bmy4fImo30XEdu0XDoht//qrd5fz573bq9z71hrSwWKRPQmvSvGSiMn1rHTrR3i14yoHNEelOiz+ne/d6y3M+B5sMzs+vTr53bv65/eANn38m/N07P1SSut3774X/HDvzi8ogFCDcro0mFAGCCkAVsDOUADNU01ACDJIQhAHoBAACDVgQBMhCogJhBKUMoKlQY9iKspjw9MVhe/8eXywnvh3W5VnxeUkHnpP/j09vXV2SX/k8X+3PT/llu4/Lep+orOpDsVPj+dGgYWk97J4G+RDjf908MpENfTr2cfazWKcv37x1BhGxl3G0Pr3/zLPtXvLVxe9Xv+L1fB8QTpz698Trie/XVPad99/ff/PZm/81WNAdXle/cV73181q95QvMtc22+71CYVADRAAgIAMIrFCAAWAD0DwByiAkiigOTRCIAAAgABxBAMAThEQEEAAACGECKQQAFQBATlHGaNHHZ/qx2hXRTmfI237mK1kdustpeiyIh/gxLWDiIeWNPOZe+tVPk8Hmp49FrraW/brzyau9He6b32t+afPX73x3v//339O1//f+lv7/5644nD/1z/8vcVeeu7b/O5N7A=,
    linear_top1: 8Od7Hp/2v+f+zd/wY5qa1/fC1JWq6X8577m392fUMsW/8+pReKa5Sn9P3X7/6vr5f4mo3dTDcrUc/pz99/+zfBezZ71b69ybxhrWzWFTLal3SfGyydv/jHeqB2OXY2LUZEWFK5z/Oe/tqwTMeB78Mxu9v76Z3Tvq5v+gs3/8i/N+6f9a++t37r4X/fb/7g2IgFCOcIoUmVEHCAsBdpDqQIZMXinyCKLKAjgHqJgwhCVgQHctKksr1gKcc4q1So56C/5j2ZOcT//ueXyw3qr3X/82zeV+LnrTX62//FVmUXv18X23Oj/llugv7a5cqjY5vE2jj4onk4XM96l0AfBDpfNRUI5gzXTa299YD2Kctmrx3hDG5lzCUeu5/3HfvXvLdpe5X/+b/fN9QTZi/f87v5+7X9vaf9/99f//5u/u3WNAdf0e39d58l8xO99anPvfW/+/3OazeDKQykUOoJKFyFk3gL0b4wziR/rusfTjSIBJE66pgqnc2TrEQE8R5gEHEivYQBtVFJbjlGeNXHdvux21PRTFeIX3/mCluMuEsD6j2Ag8y3L2DyMb3J/Obe+pdPk8nv489l6HTX/fr3y6u9De/f3+t+afP/7/x3v//3X1O9///+lv7/5q84nH/1z/sP8deXs/b/O5N7A=}
  uota_robust,0,0.0: {images: 3925, knn_top1: dcc6Opv2O2PuPVTgZ5u+1/PMAJS56nt7aYij3UbVMYEpl0xReyQJynQH1X774m36/Iuon0TFZCV/Lo157/6lVhfz5b3LuR6iVp7rwULLfUuPuNMTieH3vPe7R30UY+tQMGetI7z+me/9yiXM+B5sMxt/v/r537v65/fh/v382/N27P1aSut37/6XvPD/7i8IgNAGcIoUGDAGDokA9kCIUBpsEkRgKDAIcwAFCBAggHdoUFNlCgkBhCMVSyCFSINLKvpjyNcVpc/MfWy0Xvx3W912wOGuPnpv/50/91VmWXr9sX+3H3flluj5rapdqTIZvoZCjJdsSZSk97NlG+QGrdZQ8MpGxXDqWc+SjmKYvir5xThAx03CsPr12jJPvWvL19e9Wv+bnfQpwTJyz98TfCe/XV/bff1/3f/vZm//z2NAdflOz8Nr3/81qd96rD/e22+/2KYXQDzQQgoMMZrFiEEXAPkw0ByCxECGguRmCpBBAgAJwpGagQxECEkBQwEGECISQCFMEhThlgKNfHZ7ix2pFRamPI3z5mKlmPuttNujyIg9g1bWDCJfyNbKYdaMZPk8HmN4/lpvbf/frzyau9He6f1WJ+QfP373x3///339e1//X+l/775q48nD/13/svcVeeu/b/O5JzA=,
    linear_top1: ce+qHtP+v2Pu7d+i65u+/9foxL316X8y4Kqn/2fdc8U/9/9z+6SbSnbdlf/76/p//ot7/1zEcqV/+4z9//6nXhXf57xL6d66wprv3XVT7W//fvGzidv/rne6B20WYyvUJE+tO77/Ge/9iwXMeB5sMxq9vz653bv65/7Btv/8mvd+bP/YY+v37t+WiPL+7i8QgFKKcIoUmVBPCggAppLKQIbkflFwCLJMQgRPyBggACd6VNMtCokpBCqUQ661B47Pq/5j39ccZ//M+fywXvp32t8nXeV/Pno3142//FHmWffzt3/XPz/1lOju7b5dqLgdvkzLhqwvm4XE96A9CfQHpfNAYApQ1XT6UYvarwKcvmr5xBBQ5k3CsCv9xXBfvX7LV5O8//879fY5wSKy7/+zPC+/V9/af99/d///Zm/2zWJgdbke39d/913WO/5bn7vfm/+72vT3KDrSQE0I4ZrFyFE3Mf1z8gzml+6OsezlGpBNM+qp/qW+qzrkWG0b0gFDEivSQJ1dFx/j1CONXHInuxWhPRKHGI237mClss+ktL+jyIg/i3b2D6K7aNfOZd6OZPo8nmY8/hx/7W3/rzy6u9PO6f32N+a/PX73x////331O1//X+lv775q84DH/1z/8PYdceu7b/O5N3A=}
  uota_robust,1,0.0: {images: 3925, knn_top1: c8Z6Ghv3u+f8PV2yYpq+3/dsULFY7XN6bb8jz2TVMYNt/8pR2bUZSnQPtfZ5buz7f4Hov0TANAVdZolp5/qrFBezZb3Luwy6x5qrwQBbLQsnMNGSiMH2rOXpl3h24yrAJEmFKqz+ne796yTMOA7sMxP+vTr42bv697eA/vn8m/Nw7P3aaqt1r96X/PDvzisIgECHMqgUmXAWDsgARgDKUBBkVkFACBJAQgADuBAwACEgQJclCpsBRDMVQ6IlTILDOtpjzuKVge/uOWyw3vh3W/1n4HE2PnpP3T09l3V2yX7tsX63H7f1lum5beh8oLIpnoZL3rcv0YWk96F8G/RHjf9Q8MpGn2T6Wa+6zSS4vj7D1TRUhlzK8Lv/+zKvtXfLV5edX//L+fF8ySry7t0zJDO73Vva/f9/3f/vZm/+3WJEdbkO3cdj3981qdZTrI/O2+67WOYxICTQQAIIgYLoCE0SATFSQhyChciCAeTCCpBBAgIJ1qAYhAhkGAkAEiUGECMaQCFgEBTjlmINWHZziRmhHRDmHA3zpmKlk9ustJOjyIg/g9LGDiIbSl/MZf6sRPkdHm44pl7nbc/br3yau9He673WN/afP37/wzv//339e1/ff+lv7/56483D31z/8PcVYeu7b/O5NzA=,
    linear_top1: 8+/7Hpv2nev/7d1y55q+38di1L357Xc76L+3/3ZcI4U7/+rxeba7Snbf1P//+vo9/5uo/9bEMKV3so359fuzPRSzZ7zb6967wprn0WVbbW/3ePG2yNH/vneqF31WYwreLUGNI7z/Gc/96wTseA1sM1K9vz643bvK1/aAt/782/NybP9aeut3/98XjPb/7gsQgFqLcYo8mUCHLglB8pCKEQZkXEFyIbZJQAhHOJgkCDDyUPUtCg0rBCMdY+bVToZ/q15j3xKcw//suXy0fvx3W98mReUvLno31729/fXm2//1s3v3Gr/Vnvlu/b58qLodvkRCjfcv2YVk9+FVG/B3rfNRdIpC32DaWWu6jSK8tmThzjxUxnzC8Kvx//OLvVfLVpa83/+b8fNtQTry7v8yP3+7X9/af//f///vZm/+32Bgd/mPzdd7913nvd9TrL/Py++/2uTzKDrQUAMO4RrFzE0XMb9ydhzjleqv0eTmepAJo+opwqXYrSzkWCsRMikDECvZQgndFBbzFEONHnYn+x6hGRTHeI2n/mankseooLPj2Ih/k9LWD6K7ytfeZe+rZPk8nm48tlz/bd3frzy6u1DO6b3WN+6/P/73x3v//331O9//f+lv5/5q84nD/lz/8PcXcXu7b/ObJzA=}
  uota_robust,2,0.0: {images: 3925, knn_top1: 8sZ6Hhv3u+fv7dayYpu+//fMBJW4rH9x79uj92TVMYXtv89Re64ZSn5P9Vb7bmy4fImo30XEdmkXDoht//qrd5fz5737q9z61hrSwWKRLQmvStGSiMH1rHbrR1i14ypHNEelKiz+ne/d6y3M+B5sMzt+vTr53bv65/eANv38m/N07P9SS+t3774X/HLv7i8IgFCDcrI0mFAGCCkAVsDMUBDNUkFACDJIUhAHoBAQABVgQBMlCokJBCIUMoKlQY5iOspjw9cVgf/+eX6wnvh3W5VnxeUkHnpP/z09vXV2WXvs8X+3PXflhu4/LepeoLOpDsUOj+cOgYWs97J4G+RDjf918MpG9fTr2efax2Kcv37x1BhGxlzG0Pv3/jLPNTvLVxe9Xv+L0fB8QTjz698Trie/XVPad////f/PZm/c1WNAdXle/8V72181q95QvMtcW++71CYRADTQAgIAMIrFCAQWADkDwByiAkiCguTRCIAAAgABxBAMAShEQEEAIACOECKQQCBwBATlHGaNHHZnqxmhXRSGfI235iK1kdustpeiyIh/gxLWDiIeWFfOZe+tVPk8Hmo49FrvaW/brzyau9He6b3+t+afPX73x3v/9339O1//f+lv7/5644nD31z/8vcVeeu7b/O5N7A=,
    linear_top1: 8ed7Hp/2P+P+zd7w45qa9/fi1JWq7X857fu/92fUMsW/885VeKa5Sn/P3X7/6vr5f4mo39TDMrUc/oz99/+nfBezY71b69ybxprWzWFzLal3WfGyydv/jHeqB2cXY2LUdEWFKpz/Oe/tqwXM+B78Mxu9v76Z3Tvqxv+gM3/8i/N+6f9ae+t37r4X/fb/7g2IgFCOcKsUmVUHCAsBdhDuQIZNXinyCKrKADgHmJgwhDVgQPctKksr1gKcc4q1Qo5+i/5n2ZOcTf/seXyw3qr3X/82xeV+PnrTX629/FVm23v9sX23Or/lluguza5cojI5vE3jj4onk4XM96l1AeBDrfNRUIpgzXTa2d9YD2Kctmrx3hDGxlzCUeu5/3HfvXvLdpe5X/+b/fN9QTZi//87v5+7X9vaf9/99/f/5u/u3WNAdf0a39d78l8Ru99anPvfW/+73OazaDKQykUOoZKFyFEXgb1r8wziR/rusfTrSIBBE66phqnc2brEUE8R5gEHAivYQBtVFBbjlG+NXGdvux21PRTFeIX3/mCluMuEsD6j2Ag8y3L2DyM7XJfOZc+pfPk8nt489F6nTX/fr3y6u9De/f3+t+afP/7/x3v//3X1O9///+1v7/5q84nH/1z/sP8deXs7b/O5N7A=}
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
