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
    CHECKPOINT.DIR: moco/min_crop=0.16
    CHECKPOINT.KEEP: 1
    DATA.TRAIN.BATCHSIZE_PER_REPLICA: 64
    DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
    DATA.TRAIN.DATA_SOURCES: [image_folder]
    DATA.TRAIN.DROP_LAST: true
    DATA.TRAIN.LABEL_TYPE: sample_index
    DATA.TRAIN.TRANSFORMS:
    - crop_scales:
      - [0.16, 1.0]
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
  baseline,0,0.0: {warmup_loss: 3.9900285435371656}
  paper,0,0.0: {warmup_loss: 3.9900285435371656, weight_ess: 0.989}
  shrunk,0,0.0: {warmup_loss: 3.9900285435371656, weight_ess: 0.9086}
  uota_robust,0,0.0: {warmup_loss: 3.9900285435371656, weight_ess: 0.9959}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: c8daH5rvs+r+nV2855u+3sdEVJ9Q7HJzqj+DfubFM4Sr9d4x+6MASnBHlfT9buu6n4uY30TBNO3dZo199f+rlxfzpfzLqczqVpL2wWULbWvvY9ETid397HfqB3iU48rUJWelIqzuHe796iSNOA78Mhu+/br53bv+5/+A9n3cm7N27PxSe+t179wWmfDv7A8IhVCMM4g0mDAXCksIYlD8UAANVkBAXJJAURIJ+pgkGDBsIFcFioglxAqUAyAFaYdTGtpjw9IVY+3qPWyyX/h3X9l3fWG0Pv5P1z2/3HRmyX7ItX/XL7f1nu7+z/x/oPsrLoBCwpYKiYWkd+JwUfAHmdlQdKtGp3TCWc/q0GOoPr7DxhBUhlzKcKn9uzKPtX/Lc7K9G++L1fVwwSByjp8zLC27fV+Tff8/f//vb2/+zWNAdb0O3ddp999yL95zvIfM2/6bGuJTYTCQAAUIQRIECE2TAKESYBwCxWCS0cQCCIAAgAApgoAEMQgEWUpBAAUCACOQQABAEh7p3C6NHGYxox2pDRqGfY215yK1EJq4lrtjyIg8g9bmjqIbaBP+R96KRPg8Dm549ltvDW/7q3yau1He7f3WN+Y/P373x/7//131O1//X+l/7/7654nB31z/sP8fcWu/b+O5NzA=,
    linear_top1: 8ue6H5P/l+fuvd/w49q939Zq3j3x6Xcwp66H3/fUM4W7915R2LefynZVl8zPSvp9/8v63UzFd2VV1wz9/f+7/RT75/zb6cy7Qpbn32VfbetvevXeidu9jPfqB2QXY6rXJU2lI6/7Wf/1+iTMeAxsYxq0vX753Tn+x//B99z8mvN2bP7a++v3758W7fL/zh0IgHCB8ao2uDRWDkgIdlDbWaTmPANm0dZNQxA3urigCGQ4cHUtGsktFBjeQ6QHIgf7q/4j39cEa+9uefywXrx/X/0mVSH/F3pv142/nSXmX3/xtXuFPz/FlM9ubf5PoKopPo3Cl9AKnoXM9uBFEfBDuftQFItgtXBaW+u6qGKMvm/h/5p05l3qkPt9szNOvXuPc5KcXf+r1fFxQSDw7N8zPTa7b9uSf///v//vJ2/6zGthc7kP38dr81R2uZ5xvf/fy+6bWuJzaTLWUAMKwRpO6As3MbMzYAyCB/2W0eCNCISJoyyhgqGNIRLkeAMRYiEHACKaQCpdFh7rfCqNHHY3uzS5KRoGWI+z/2C9MO/wtvOryIk+g1L2DqKbYlPeZf6rZvk9nk589h6vbW3/r376m1He3f3WN+4/P3735///9131O1//X+lv7/7q46np313/sHcd8Wu/b+ObNzA=}
  paper,0,0.0: {images: 3925, knn_top1: d8daH5r9s8r2nV2859u+3sdEVJdQ6HJzqj+DfubEM4Xr9d8x+7MASnBXtfT9b+m634uY30TBNO3dZo199f+r1xfz5fzLqczqVpL2wGWbbWvvY9ETqd39jHfKR3wU48rUZWflIqzuHe796iSNOA58Ihu+/br537v+5//A9nzcm7N27fzSW+t179wWnXDv7C8IhVCEMag02DAXCksI4lD8UAAtVkBgWJJBURIJupAkGDJsEFcFqooFhAqEAyAFaYdTGspjw9KRY+/qPWzyX/h3X9t3bWE2PvpP1z2/3HRm0X7ItV/HP7/1nuvu7/x/ovs7DsBLgpYKiYW0d+JwUfAHidtQdItGp3TCW8/q0GOoPvrDRhBQplzqcKj9uzKPte/L17K9G+9L1fV4wSBynt8zPC27fd+T/f8/f//vb2/+zWtBdb0G3d9p999yL9pzvJfc2/6bEOIBYSDQAAUKQRIECEWTALESZBwChGiS0YQCCIAAAAApgoCANQoEWUtRAAUDACMQQABAEg7p3C6NHGYxox2pHRqGea2x5yK1EJqolrtjyIg8g9bmjiIbaBP+Z96KRPi8Hm549l5PXW3/q3yau9He7f3WN+Y/PX73x/7//331O1//X+l/7/5748XB313/sP8fcWu/b/OZN7A=,
    linear_top1: 9ue6H5P/m+fuvd/y4dq939Zq3j/R6Xcxp66H33fUM4G791pR2LeVynZVl8zvSvp9/4v63cTFd2VV1wT9/f+r/RT75/zb6cy7cpbn32VfbelvevGfidO9jHfqB2QXY+rXJW2lM637Wf/1+iTMeA5sIzK0vX/53Tn+x//B9dz8mvN+bP7ae+v3758W7fL/zh0IgXCB8Yo2uDRWDkgJdlDaUaZuPgNm0dJNQxA3urigCGQ4cHUNGsktFBjdQ6YHI4f7i/4j39cEa+/vefywXqx3X/0mVaG/F3pv142/nS3mX1/hsXuHPx/Flu9ubf5PoKoNHo3Cl9YqnqXM9vBBEXBDuftQNItgtXBbW+u6qGOMvmvh/5pwpl3ukft9tzNOvXuPc5KcXf+r1fFxQSDw7N8zPy6779qKf///////J2/6zGthc7kL3cdv91RyuZpx/b/Xy66bWuNzaTLWUAMKQRrO6AsXMbMzYAyCh/yW8eCMCoSJo0yhgqGMIRLkeAERZgEHACKaQCodFh7pfCqNHHY3uzT5KRoGWI+z/2K9MO/wtvOryIk+g1L2DqIbYlfeZd6rJvg9nk589h6vbW3/r37621Hezf32N+4/P37X53//93X1O1//f+lv7/7656np313/sHcd4Wu/b+ObJzA=}
  shrunk,0,0.0: {images: 3925, knn_top1: dcdKHprtk2L3nd2s59u/3sdF1hdA6HJxqL6TfubEM4Xr9dsx+7MQSnBXlfT9f+m7n4uY30ThNu3Vdo15/f+r15Zzpf3LqczqVpL3wmX7bevvc9ATid39zHfrR3wV40rWZWelM7z+He796ySMOA78IjO+/br537v65//A9lzc2zN+7PzQW+t179wWnXDvzg8IhUiGY6g02HAVDisI4hD+UAAFVkBgWJIBQRIJupAkGBMuEHcFKpoFFAqUQCIFaYdDGspjw5IVZ6/qPWzyX/h3X9dnbWE2P3pL1j2/33RmyX74tX/HL7f1nuv+r/x/qLo7DsBDxZYKiYW19aJwU/AHmNFQdKtCj3TGW8+wkGOcNvrhRhBQpkzuMOn9miIPNf/L17K9H+8L1fUwQSBivt8zNCi7fV+T/f8/f//tb2/+zWtAdb1H3ddp919yL94zvJfO2/6bEoIxYSDQAAUKQRIECE+TQLETYBwCh0iSUaQACIAAgCAJgoGIMQpEWQtFIAUAACMAQAAAEg7p3G6NHGYxqx2pHRqGfQ2z5yK1EFqotrtjyIg+k9ZGDqIbaFfeZ9+KRPi8Hk54/l9vfW//r3z6u9He7f3WN+Y/PX73x77//n39O1//Xul77/5748Xh313/sPcfeWu/b/OZNzA=,
    linear_top1: 9u+6H5v+kePuvd/y59q93tbi3j/h7Xcxp6aH/3fUc4W790pT2aeR2nbX19zv6vt9n8v63dzFN2VV1xT9/f+//RT/5/zb6c67Z5bn32VfbOtvcvCe3dP9zHP6B2QWY2vXJW+lM6/7Gf/16iTOeA58Izq9vX/53Tv+x//B9d78mvNubP7ae+v3750e7fL/zj2IgHCj8Ys2uHReDgkJdlDbSaJmPAdm0dJNQBAHuriwCDa4cHUtCsktBAjfY6YnI497m/4j29cEb+/vObywXr53W/kmXaH/B3rv162/3BXmX1vhsXvXPh9Fls9+bb9foKoJPs3Tl94qnYXA9PBBEfBDqbpQMItAtXFbW+M6qGOMtmvh/rr0xl3Okft/tzNOvVqLc5KcXf+r9fFxQTCyzN8zPyK7z9qSf/////3/J2/6zGthdbkLzcdv89S2u5ox/b/P266bWuNzaTLWUAMKQBqKKAsXMbsiYAyDh/yW0eCMCoSJIwyhgqGsIRJEeAMRYiEHkCKaQCodFhzrfEqNHHY3sxT5KRAGWI+T7WK9MK+gtrPjyIk+i1L2DqIbYlfeZ9aqJvg9nk549l6vbU3/r37621Hezf3WN+4/P/7f5///9331O1//f+lv7/7644Hp313/sPcd62u/b+ObpzA=}
  uota_robust,0,0.0: {images: 3925, knn_top1: c8daH5r9s+r+nV2859u+3sdEVJ9w6HNzqj+DfubFM4Xv9d4x+6MASnBHtfT9buu6n4uY30TBNO3dZo199f+rlxfzpf3LqczqVpL2wWXLbWvvY9ETidn9vHfqR3wU48rUZWelIqzuHe796iSNOA58Mhu+/br537v+5//A9nzcm7N27PxQW+t179wWufDvzA8IhVCEM6g0mCAXCksI4lD8VBANVkBgXJJBURIJuhAkGDIuIFcFiooFhBqEAyAFaYdTGtpjw9IVY+3qPGzyX/h3X9k3fWE0Pv5P1z0/3HRm2X7ItVvHL7f1ns/+7/x/ovsrLsBD0pYKiYW09+JwU/AHmdlQdItmp3TCWc/4kGOIPv7DxhBQhlzqcKj9uzKPtW/L9zK9G+/L1fUwwSByjp8zPC27/V+Tvf8/f//vb2/+zWNAdb8O/ddp99dyP95zvJfO2/6bGuJBYSCQAAUIQRIECE2TALESYBwCxWCS0cQCCIAAAAApggCMFQgEWUpBAAUCACOQQABAEh7p3C6NHGYxox2pHRqGfY2x5yK1EJqolrtjyIg8g9bmjqIfaBP+Z96KRPg8Dm549htPTW/7q3yau1He7f3WN+Y/PX73x/7//331O1//X+l/7/5644nB313/sP8fcWu/b+O5N7A=,
    linear_top1: cue6H5v/sefuvd3y49q939Zq3j/x6Xcwp66H33fUO4W791pR2befynZX18zvSvp9/4v63UzFd+UV8wT9/f+r/RT75/zb6cy7Epbn32VfbOtvcvW+zdv9jPfqB2QXY6rXJU2lI637Wf/16iTMeAxsY1q0uX753Tn+x//B9dz8mvN2bP7ae+v3758W7fL/zh0IgHCB8Yo2uHRWTkgIdlDbSaRmPgNm0dJNQxA3urigCGS4MHUNCsktFBjdQ6QHIwd7q/4j39cEa+/vefywXrx/X/E2VSH/Fnpv142/3S3mH1vhsXuXPz/Fls96bf5PoioNHo3Cl9YqnqXM9vBFEXBBuftQdItgtXBaW+u6rGKMvmth/5rw5l3ukPt9tzNOvXuPc5KeXf+r9fFxSSDx7N8zPS67b9uKf///v//vJ2/+zGthc7kP38dr81Qyu55xvb/fy+6bWuNzaTLWUAMKwRrO6AsXMbkjYAyCh/yW0eCNCoSJow6hgqGNIRpkeEERYiEHACKaQC4dFh7pfCqNHHY3szS5KRoGWI+z/2K9MO/wt/eryIk+g1L2DqKbYlfeZd6rZvg9nk589h6vbW3/r376m1Hezf32N+4/P3735///9131O1//X+lv7/7q46np313/sPcd8Wu/b+ObJzA=}
scored_on: whole
shared:
  DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
  DATA.TRAIN.DATA_SOURCES: [image_folder]
  DATA.TRAIN.DROP_LAST: true
  DATA.TRAIN.LABEL_TYPE: sample_index
  DATA.TRAIN.TRANSFORMS:
  - crop_scales:
    - [0.16, 1.0]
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
