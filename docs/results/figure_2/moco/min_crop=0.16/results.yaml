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
  baseline,1,0.0: {warmup_loss: 4.0284935373838255}
  baseline,2,0.0: {warmup_loss: 4.0378653030006255}
  paper,0,0.0: {warmup_loss: 3.9900285435371656, weight_ess: 0.989}
  paper,1,0.0: {warmup_loss: 4.0284935373838255, weight_ess: 0.9891}
  paper,2,0.0: {warmup_loss: 4.0378653030006255, weight_ess: 0.9892}
  shrunk,0,0.0: {warmup_loss: 3.9900285435371656, weight_ess: 0.9086}
  shrunk,1,0.0: {warmup_loss: 4.0284935373838255, weight_ess: 0.9154}
  shrunk,2,0.0: {warmup_loss: 4.0378653030006255, weight_ess: 0.9167}
  uota_robust,0,0.0: {warmup_loss: 3.9900285435371656, weight_ess: 0.9959}
  uota_robust,1,0.0: {warmup_loss: 4.0284935373838255, weight_ess: 0.9961}
  uota_robust,2,0.0: {warmup_loss: 4.0378653030006255, weight_ess: 0.9958}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: c8daH5rvs+r+nV2855u+3sdEVJ9Q7HJzqj+DfubFM4Sr9d4x+6MASnBHlfT9buu6n4uY30TBNO3dZo199f+rlxfzpfzLqczqVpL2wWULbWvvY9ETid397HfqB3iU48rUJWelIqzuHe796iSNOA78Mhu+/br53bv+5/+A9n3cm7N27PxSe+t179wWmfDv7A8IhVCMM4g0mDAXCksIYlD8UAANVkBAXJJAURIJ+pgkGDBsIFcFioglxAqUAyAFaYdTGtpjw9IVY+3qPWyyX/h3X9l3fWG0Pv5P1z2/3HRmyX7ItX/XL7f1nu7+z/x/oPsrLoBCwpYKiYWkd+JwUfAHmdlQdKtGp3TCWc/q0GOoPr7DxhBUhlzKcKn9uzKPtX/Lc7K9G++L1fVwwSByjp8zLC27fV+Tff8/f//vb2/+zWNAdb0O3ddp999yL95zvIfM2/6bGuJTYTCQAAUIQRIECE2TAKESYBwCxWCS0cQCCIAAgAApgoAEMQgEWUpBAAUCACOQQABAEh7p3C6NHGYxox2pDRqGfY215yK1EJq4lrtjyIg8g9bmjqIbaBP+R96KRPg8Dm549ltvDW/7q3yau1He7f3WN+Y/P373x/7//131O1//X+l/7/7654nB31z/sP8fcWu/b+O5NzA=,
    linear_top1: 8ue6H5P/l+fuvd/w49q939Zq3j3x6Xcwp66H3/fUM4W7915R2LefynZVl8zPSvp9/8v63UzFd2VV1wz9/f+7/RT75/zb6cy7Qpbn32VfbetvevXeidu9jPfqB2QXY6rXJU2lI6/7Wf/1+iTMeAxsYxq0vX753Tn+x//B99z8mvN2bP7a++v3758W7fL/zh0IgHCB8ao2uDRWDkgIdlDbWaTmPANm0dZNQxA3urigCGQ4cHUtGsktFBjeQ6QHIgf7q/4j39cEa+9uefywXrx/X/0mVSH/F3pv142/nSXmX3/xtXuFPz/FlM9ubf5PoKopPo3Cl9AKnoXM9uBFEfBDuftQFItgtXBaW+u6qGKMvm/h/5p05l3qkPt9szNOvXuPc5KcXf+r1fFxQSDw7N8zPTa7b9uSf///v//vJ2/6zGthc7kP38dr81R2uZ5xvf/fy+6bWuJzaTLWUAMKwRpO6As3MbMzYAyCB/2W0eCNCISJoyyhgqGNIRLkeAMRYiEHACKaQCpdFh7rfCqNHHY3uzS5KRoGWI+z/2C9MO/wtvOryIk+g1L2DqKbYlPeZf6rZvk9nk589h6vbW3/r376m1He3f3WN+4/P3735///9131O1//X+lv7/7q46np313/sHcd8Wu/b+ObNzA=}
  baseline,1,0.0: {images: 3925, knn_top1: dEd6vpr/s8Pu/d+8Z9u+3udo1L3Z7HJxqiqjb+bFEoYv389xerIDSnrHt979fur5/4+4nwzBJmVcJol1/e6p1hTzpb3LO0S6Vtr+ySWDfSmvctCSiUn/nHfqB3g240rUFWetI7z+Gf79+myMeB58Mxu+vfr437v+5/+B9v38uzN+7P36a+t179wXvfT/7g9AhUiMM4o0mHBUCmsIBhDkHCJFdsEyXLaFQCINqNgkCCXscHclCIotRDiQAyKFYIfXGspjy9OV4Y/OOWywX/h1X9k3eGE3PnpP9Dy+3HV2Udr6sXvXaz9l1u34r7z9oP4pPsDKl7pO3YW89aJxE+QOmd9AcetUr3T6W++ys2OsN/7b1xD0x13O86jd+zNLvXfLV5C9W/eL1fV0RTJyjt8zvA65X9/b//8///vvbm/+zWpAdDkO399v89fyLdbzvqfO2/+5UqJjYSTSAgYI4RrGCkUXILEDYQyCh2CSseTmKoABgSAohoCUsQxkSkkJMiVDgCOSYCV0Ej7pnGaNHGY5g12pGRhmTIy152K1ENqpttNDyIg8A9qWBqIbqVPeYf6qZPg8Hm54tlovzW3/r3yau9He7f3WN+Y/PX73x/7//331e1//f+lv7/7+583F313/sPcfaes7b/O5NzA=,
    linear_top1: ds86X5f/nefu/d+y49ue3tfj1L3h7Xcxoiqn/2f0oMS7101xfLaXS17319z/+uo9/4u+33zFMuV914j99f6v3RS/pfyb69z7/pzn32Vbfa2vevOd29v/zHXrV21WY3rVJWWlI7z+We/172zMeB5sI1K8vXq437v65//B9f79u7N+bP7a++v3790eifb97g0QgXCDMYo0mSRWCihIdhHCQSJmFEnm2NJGQDIPPpikDjKyMHetCtVpBBreQ+ZlY4fnq/5j29OU4+/sOXww/rxXW99uWeH/N3l/1b2+3HXmX/Lh83vXOz/Fls//7b/9qLo9vgRKnf4vzYXs9+B1E+BnudtRKY5APXTaWdfaj2Ost27p1xjEhlzmser9qdNLv3bJV5K8XP8b9fd5UTLy3vczvBa7z9vKff8/f//vLm/+zWthcLgPz8dn9lw3u9JRvr/Pm+69X6bzaTLWAEYK5ZqH6E03MeEbYQSCh/qeUOSmKpAJg+CpmqiFtTjkXkUJIilBEiOaQCZ9lh7z3GqNHGY3uxWpEVZGHIeRv2K98P+wtPfryIg/i9PUDqKbctfeYPaqZvk8ni485h6tTW3/r3z6+1He7f12N+6/P3735///93XlM1//f+lr7/7a48nD313/8PcXeWu7b/ObJzA=}
  baseline,2,0.0: {images: 3925, knn_top1: c8d6HpvvM8f+nV/85p++3sdIlLdB7WNzqamj/efcE4Cr19/1+7MJSvxXl/T/buq4/YuIn0TAFO3UZpl55+6v1hXTpf1rKV6oFpq22WUJbW/vQtCSiMn/3HXpZ3g060pQdSelMrz+ne796iSMOAx8Mwu8/brZ37vu53uA/vz8+/N27P7Se+t379wXvPbv7g8YhUCGc4okmHCQDigIRgDEUBItF91gHCKJUhABqhiEiBIsAFcBKoof1DmQQiAla4dXGspjy8IR4e/OeXxwXvh3W9snUWU2PnpD1zy/1XV2wXrRsVvXLbflnu/o//z7qPo5DsBDhxcOmcW99aBwEuACiPlQcYtA7XTqWc+wp2O4niLR1xDU51zKsijd+iZfN3vLV5KdW/8L1fV1wTZyz98zpAy5/1/b/f9/ff3vZm//3WNodLlO3ddp097SO95zvI/O2++/GOJFYQBWCAQAgZJEBFGUAKESYByCA2CCsuQwCIABAgAh1ACMkQhEaEgBYAUGECtQQAVAEgb53K6NHGQxgxmpHRqGXI2192K1FPr4BpdDyIg0g1JGBiIfyHfOY/+sYPg8Hm54vlpvzW3bq3yau9He7f2WN+4/PX73x3//9331O1//f+l/7/5744nD317/sPcfaeu/b/OZNzA=,
    linear_top1: cu8rHpP+levu7d/w55u+39fAlD1A7X85r+un/3b088Sj39l1eKeZSnTXl97u6/p9z4u+3UzFNuX10hz5d/671RX/p7xb6V6bZZ6/zWVf7unvevOy0dm/nPX6R2xQYyqVNWWtIr3/We/9+yTMeB5sMxqt/3r43bn+539B9v79+/N27P5Y++t3754e/fb/7jmIhXCTcYoUmSCWimgJ9pLMVSpOPEliBILMQBAXIBiEADe6cPMtiol7BCjcY6aDY4dzO9pj25Oca//OfXyw/up3W/0mVeH/Hvgf17213DXmXXrxsXvXOD/llqv+/79fiLI/PEyuj7gLnQ3M9bJ0EuADjONQUItGh3BaWaeKhUKsvqvp9xLExlzCsSp7ojBfvXvLd5K+W/+L5fN/QSLy7d8zvw67z9vbef//9//uJm/+3WpgdbnO3cd79lQzON5R/K/e2/6/Umb7aTLyygUKyZKNgE1VAatjoQzDhfCSs+SsCNRJImy5lqm+65rkfEkR4gEHkC7SYgVNFj3hnCINnGI3qxWpCRqGDI277iK1MW/4t5eryAl0i1J0DqK7SPPaYs6oZPk8nk549l8P7W3fq/y6m9De7/3WN+4fP37353//9131e9//f+lv7/5754jj31z/sPc9eWu7b/OZJzA=}
  paper,0,0.0: {images: 3925, knn_top1: d8daH5r9s8r2nV2859u+3sdEVJdQ6HJzqj+DfubEM4Xr9d8x+7MASnBXtfT9b+m634uY30TBNO3dZo199f+r1xfz5fzLqczqVpL2wGWbbWvvY9ETqd39jHfKR3wU48rUZWflIqzuHe796iSNOA58Ihu+/br537v+5//A9nzcm7N27fzSW+t179wWnXDv7C8IhVCEMag02DAXCksI4lD8UAAtVkBgWJJBURIJupAkGDJsEFcFqooFhAqEAyAFaYdTGspjw9KRY+/qPWzyX/h3X9t3bWE2PvpP1z2/3HRm0X7ItV/HP7/1nuvu7/x/ovs7DsBLgpYKiYW0d+JwUfAHidtQdItGp3TCW8/q0GOoPvrDRhBQplzqcKj9uzKPte/L17K9G+9L1fV4wSBynt8zPC27fd+T/f8/f//vb2/+zWtBdb0G3d9p999yL9pzvJfc2/6bEOIBYSDQAAUKQRIECEWTALESZBwChGiS0YQCCIAAAAApgoCANQoEWUtRAAUDACMQQABAEg7p3C6NHGYxox2pHRqGea2x5yK1EJqolrtjyIg8g9bmjiIbaBP+Z96KRPi8Hm549l5PXW3/q3yau9He7f3WN+Y/PX73x/7//331O1//X+l/7/5748XB313/sP8fcWu/b/OZN7A=,
    linear_top1: 9ue6H5P/m+fuvd/y4dq939Zq3j/R6Xcxp66H33fUM4G791pR2LeVynZVl8zvSvp9/4v63cTFd2VV1wT9/f+r/RT75/zb6cy7cpbn32VfbelvevGfidO9jHfqB2QXY+rXJW2lM637Wf/1+iTMeA5sIzK0vX/53Tn+x//B9dz8mvN+bP7ae+v3758W7fL/zh0IgXCB8Yo2uDRWDkgJdlDaUaZuPgNm0dJNQxA3urigCGQ4cHUNGsktFBjdQ6YHI4f7i/4j39cEa+/vefywXqx3X/0mVaG/F3pv142/nS3mX1/hsXuHPx/Flu9ubf5PoKoNHo3Cl9YqnqXM9vBBEXBDuftQNItgtXBbW+u6qGOMvmvh/5pwpl3ukft9tzNOvXuPc5KcXf+r1fFxQSDw7N8zPy6779qKf///////J2/6zGthc7kL3cdv91RyuZpx/b/Xy66bWuNzaTLWUAMKQRrO6AsXMbMzYAyCh/yW8eCMCoSJo0yhgqGMIRLkeAERZgEHACKaQCodFh7pfCqNHHY3uzT5KRoGWI+z/2K9MO/wtvOryIk+g1L2DqIbYlfeZd6rJvg9nk589h6vbW3/r37621Hezf32N+4/P37X53//93X1O1//f+lv7/7656np313/sHcd4Wu/b+ObJzA=}
  paper,1,0.0: {images: 3925, knn_top1: dEd7vpv3s8PunV+859u+3udo1L3Z7HJzqSqjb+bFEoav/89xerIXSnhHt979fu65/4+4nwTBJGX9Zol9/e6p1hSzpb3LK0y6V5r+yWWDfWmvctCSicv/nHfqB3gW40rUNWetI7z+Gf79+iyMOB58Mxu+vfv437v+5/+A9v38uzN+7Pz6a+t179wXvfL/7g9AhUiMM4o2mHBUCmsIFhHIWBJldMEwXLaFQAIN6Ni0CAXscHcliIQhxLqQAyChYYdXGspjy9OV4Y/OOWywX/h1W9k3eWE/PnpP9D6+3HVmQdr6sXvXKz9l1s34r7z9oPopPsDLlbpOzcWs9aJxEeQGmd9AcctCr3T6W++0s2OsN37L15BU513CM6jF8ycLtXfLV5K9W/eL1fVwRTJyjN8zvg6539/b/f8/d/vvbm//z2pAdDkO399r09/yPdZTvLfO2/6ZEgJjYSzSAgIK4RpGCkUXILEDYQyCB2CWsaTmKoAAgSAohoCcsQhESkkJEi0DgCOSYCVAEgrpnGaNHGY5ix2pGRjGTIyV52K1ENqpttNDyIg8g9K2BqIb6RPOYf6q5Pg8Hm44plov3W3/r3yau9He7f3WN+Y/PX73x/7//331e1//f+lv7/7+483F313/sPcfaes7b/O5NzA=,
    linear_top1: ds8qX5f/nePu/d+y49ue3tfj1L3B7Xcxoion72f0oMSz101xfLYXSl7X19z/yqo9/4u823TFMuV914z99f6v3RW/pfyb6dy7/pznz+Vbfa3vevOf3/v9zHfrF21WY3rVJWWlM7z+We/1fmzMfB5sI1K8vXq437u6x3+B9f71u7N+bP7a++v3794eifb97g0QgRCJMYs0kzRWCioKdhHDUS5mFUnmWJZMQDAOfqikCjKyMHeNCtVrBDjeQ+ZlY49ni95j21OU4+/sOXww+rxXW99uWeH/N/l31b2+3jXmX/Ph83uXOz/Fl8//7f39qLo9vgxOnf4vzYXu9+B1E+JmudtReYpAvSTaWdeaj2Ostm7p1xjUxlzisev9qfNKv3bNV5Ks2f8b9fV5UTbyztczrBa/z9/Kff+/f//vrm/+zWtgdLkPz8dn9lw3u9JRnr/f2/69X6bzaTLWAEcK5ZqG6E03MeErYQSCl/qeUPSuKoQJg+CpmqiFtTjkXkcJoiFBEiOYQC59lh7z3GqNHGY3uxWpAVYGHIeRr2K9sP+wtPfjyIg+i9PWD6Kb8lfeYPaqZvs8nk485l6tzU7/r376+1He6f12N+6/P3735///93XlM1//f+lr7/7a4+nD31z/sPcXeWu7b/ObJzA=}
  paper,2,0.0: {images: 3925, knn_top1: d8dqHpvvs8fund/85p6+38dIlLdB7WNzqS2z/mfdE4Cr39/1+LMJSvx3t/b/buq6/YuIn0TAFu3cZpl59+6v1hWTpf1rqd6oFpq+wGUJfW/vYtCSiMm33HfoZ3g060pUdWelMrz+me796iyMOAx8Mwu8/7rZ37vu53uA9vz8+/N27P7Se+t379wXvPbv7g8ZhUKGY4okmHCVCigIVgDEUBJNFt1gHCKBUhABqhiEiBIuAFclKosfxCjUQqAFaYdHGspjy4KV4e/OOHxwHvh3W9snVGU2PnpP1jy/3HV2wXrZtXvXLzf1nu/q/+z7oPo5DshDxxcOmYW99aJwEuACqPlQcYtAzXTqWc+wp2O4HmLB1xBU51zKEqjfmiYfN3vLV5KdG+8LxfV9wTZyz98zpB27/V+b/f9/ffnvZm//3WNIdLlO3995197SKd7zvIfO2++/GmJNYRDUAAQIgJLEBEGUAKESIAyCA2CCsuQwCIABAgCpxICMgQhkaAgBYAUEECkQQAVQEgz53C6NHGY5gxkpDRqGfI219yK1FPq4JrNDyIg0g1LGBiIb6HfOY/+sYPg8Hm54vlpvzW3bq3yau9He7f2WN+4/PX7Xx3//9339O1//f+l/7/5744nD317/sPcfeeu/b/OZNzA=,
    linear_top1: cu8rHpv+lePu7d/w55u+39fAlL1A/X85r+un/3fU88Sz19lxeKeZSlbXl97+y/p9z4/83UzFNuX10hx5d/+71RX/p7xb6c77Z56/z21X7unvevOy0dm/nPX6RywUYyqXNWetMrz/We/9+yTMeB5sMxqt/3r52bn+539B9/79+/N27P7Y++t3754e/fb/7jmIhXKTcYoWmQCSgikJ9pLNVSJMPktiBILMQBAXIBmEhDe6cPNti4l7hCjcY6YHY4dzO95j29Gca//ufXyw/Op3W90mUeH/Hvg/17233CXmWXvxtXvXOD/lnqv+/b9fiLI/Pkyvz7pbnQ3s9fBlEuADjOtQUItCp3DaWaeIoWKsvqrp3xLExlzCsSr/ojBfvXvLd5K+Wf+r5fN/QSLy7d8zvw67z9vbff//9//uJm7uxWpgd7nO/8d79lR3uN5T/L/O2/6fUmZ7aTryyAUKyZLNwE1XIetjIQzLh/CSs+SsCNRJImyp1qm+r5rkfEkR8iEHkC7AQgVdFj3hnIINnGI/qRWpDRqGDI27ziKlEe+4pJeryI10y1L0DqK7aPPaYs6oZvk8nk489l8PbU3f6/y6m9Df7/3WN+4/P3735///9331e9//f+lv7/7b44Dj31z/sPc9eWu/b/OZJzA=}
  shrunk,0,0.0: {images: 3925, knn_top1: dcdKHprtk2L3nd2s59u/3sdF1hdA6HJxqL6TfubEM4Xr9dsx+7MQSnBXlfT9f+m7n4uY30ThNu3Vdo15/f+r15Zzpf3LqczqVpL3wmX7bevvc9ATid39zHfrR3wV40rWZWelM7z+He796ySMOA78IjO+/br537v65//A9lzc2zN+7PzQW+t179wWnXDvzg8IhUiGY6g02HAVDisI4hD+UAAFVkBgWJIBQRIJupAkGBMuEHcFKpoFFAqUQCIFaYdDGspjw5IVZ6/qPWzyX/h3X9dnbWE2P3pL1j2/33RmyX74tX/HL7f1nuv+r/x/qLo7DsBDxZYKiYW19aJwU/AHmNFQdKtCj3TGW8+wkGOcNvrhRhBQpkzuMOn9miIPNf/L17K9H+8L1fUwQSBivt8zNCi7fV+T/f8/f//tb2/+zWtAdb1H3ddp919yL94zvJfO2/6bEoIxYSDQAAUKQRIECE+TQLETYBwCh0iSUaQACIAAgCAJgoGIMQpEWQtFIAUAACMAQAAAEg7p3G6NHGYxqx2pHRqGfQ2z5yK1EFqotrtjyIg+k9ZGDqIbaFfeZ9+KRPi8Hk54/l9vfW//r3z6u9He7f3WN+Y/PX73x77//n39O1//Xul77/5748Xh313/sPcfeWu/b/OZNzA=,
    linear_top1: 9u+6H5v+kePuvd/y59q93tbi3j/h7Xcxp6aH/3fUc4W790pT2aeR2nbX19zv6vt9n8v63dzFN2VV1xT9/f+//RT/5/zb6c67Z5bn32VfbOtvcvCe3dP9zHP6B2QWY2vXJW+lM6/7Gf/16iTOeA58Izq9vX/53Tv+x//B9d78mvNubP7ae+v3750e7fL/zj2IgHCj8Ys2uHReDgkJdlDbSaJmPAdm0dJNQBAHuriwCDa4cHUtCsktBAjfY6YnI497m/4j29cEb+/vObywXr53W/kmXaH/B3rv162/3BXmX1vhsXvXPh9Fls9+bb9foKoJPs3Tl94qnYXA9PBBEfBDqbpQMItAtXFbW+M6qGOMtmvh/rr0xl3Okft/tzNOvVqLc5KcXf+r9fFxQTCyzN8zPyK7z9qSf/////3/J2/6zGthdbkLzcdv89S2u5ox/b/P266bWuNzaTLWUAMKQBqKKAsXMbsiYAyDh/yW0eCMCoSJIwyhgqGsIRJEeAMRYiEHkCKaQCodFhzrfEqNHHY3sxT5KRAGWI+T7WK9MK+gtrPjyIk+i1L2DqIbYlfeZ9aqJvg9nk549l6vbU3/r37621Hezf3WN+4/P/7f5///9331O1//f+lv7/7644Hp313/sPcd62u/b+ObpzA=}
  shrunk,1,0.0: {images: 3925, knn_top1: dUd7npv3k+vunV2859u+3vfI1L7Y6XZxq66zb67FE4Er38/xe7MTS3hXt/75bu+73Y+4mwzAJmV9dol9/fap1hSzpf3KKU6qR5LuyWWDfeuvctCSidn/nHfqB3wW407UZCelM7z+Ge79eiyMuB58Mxu+vfr437v+5/+A9vz8+zNu7PzSa+v179wXvfL/7g1IhUiGc4o2uHBUCmsIBpHoUBJFdMFgXJLFARINqNi0CBEkMHctiJQtxCrQQSKFYYdXGopjy5Kc5Y/uOWzwX/h1W9k3aWE7Pn5P1D6+3nVmQXr6sXvXKztllu3477z8oP4pHsBbl/JuycSt9aJxEfQGkftQcetSr3TqW++ws2usN37b14BU5lzOMqjx0ycPtXfLV5K8W/eL9/UwQTJynN8zrg6739+bvf8/ffvtbm/+z2tAdDkO/99r09/yLdZTrJPO2/6dUpLzYSDQAgIKoRpGCkUXIDEDZByDA2CWs/RmKoABgWgphoGcMQgEWksBEiUHgCeAQCU4kg75nC6NHGY5iRmpHRqGXYyR52K1EtqottNDyIg8k5qWBoIb6VPOY/qq5Pi8Hm44tnpvHU3/r3yau9He6f1WN+a/PX735////331e1//f+lv7/7e583B313/sPcfees7b/O5NzA=,
    linear_top1: du+6X5v/k+f+/d+y49ue/tfh1L3R7XUx5iqn7ydUsMSj101VfLYXS17X19y/2qo9/4u823zFMu1994n9//6v3BS3pf3b+dz7/57n3+Vbfe3vevGf3/v/zHfrF21WY3rVJWWlM7z+We/1fmzMeB5sIxK8vXq437m+53+B9/7067N2bP7y++v375oeifL97g2QgBCLMYo0szReCioIdlHDUSpuFUmmmJJOQBAPeri0DjI6MHeNKtVrhCjeQ+ZlY4dnm95j2xOc4+/sOXww/rx3W98uWeH/L/n/1b2+3jXmX/vl83uXOz/Fl8//7b39iL49vgxOnf4vz4Xs9aBxE+BmqftQOYhQvXTeWdeaj2Ostm7p05jUxlzisev5q/NKv37Jd5CsX/8b9/F4UTbyzPczpBa/T1/Kef+/P9vvLm/uzWtgdLkPz9dv9lw3q9ZZnL/P2+6936LzaTDXQEMK5ZqG6EW3MekLYASK1/qe0PSuOtQJg6ypjqGNtTrkXnUZoilDEieYQC59lh7zXEqNGHYzqxWpARJEXISRr2K1sv+wtPfzyIk+i9P2D6IbYlfeZMaqZvg8nm589l6tzW//7376+1He6f12N+6/P3735///93X1c1//f+lv7/7a48nDnVzvsvcfeWu7b/ObJzA=}
  shrunk,2,0.0: {images: 3925, knn_top1: d8drHpvus8fundf859u+3sdJlLdB7HdzqSyz/qfUE4Gr39/1+LMJS/R3t9b/bui7/YuIn0TgNs3cZpl59f6v1hXTpf1r4d7oBpq+yGVJ7WvvQtCS2Fn//HXoZ3w060pUdWelM7z+me/96iyMeBx8My+8v7rZ37vu53uA9nz8+/N27P7Se+t379wXvPD/7i9YhUKCY4smmVAWCigI1gDo0DJtVtVgHIDBUhABqBkUCDMsaHNFKoo95BnUQqAhbYdXGppjy4KV4e/MeHzwXvhXW9k3UOE2Pn5P1jy/3XV2yX7ZtXv3L7flnu/o/+z7gPo5HsBTxpYO2YWt9aJwE+ACqPlAcYtErXTiWc+4pWOYHmrBxxBU51zKEqj9yzafN+vLV5KdG+8L9fVdQTZyz98zrJ27/9+b/f8//f3vbm7+1etIdDlO398799zyK977vIfe2++7GmIDYRBUCAAIgJJFBEUUAGESJAyCB2CDMuQ0CIBBAgCphIGMpSpESAgBYAEEECnQQAAYEgz9zG6NHGY7gxGpHRqGfIzx52K1FPq4JvdDyIh0g1JGBiIfaFfOY9+s4Pg8Hm54vlpn7W3bq3yau9He7f3WN+4/PX7Xx///9339O1//f+lv7/5744nD31z/svcfeeu/b/OZNzA=,
    linear_top1: cO8rHpvul+Pv3d+w55u+3tbg1L3B/X85r6un/3fUs8Sz19l1eKebSnbXl97+6/p9r4v83UzFNuX98hz5f/+/1RX/p/xb6c7aZ5Cvz21Xbe3vevOy2Nn/nPW7By0WYyvXNWalMr3/We/1+STMeB5sIxKtv/r42bn+539B9/7927d27f7Y+6t3754e/fb/zjnJhGKRcYoWuUCSgigI9pLlXSJMPklmBILMQBCfIBiMBDeycPNtiol7hCjcY6aFY4dzK9pz29Gcaf/ufXyw/Op3W90nUeH/Dvw/17233CXmW3vhtXvXOD/lnuu+/b1diLo9Pky+juoLnY3I9ap1EuATjPtQUItCv3BaWae4oWKcNmrp9xKUxlzKsSr5gzBft3vLd5KMWe+r5fE9QSLy798zvQ6739vbe///9/nuJm/uxWpodrnP38d71lR2uNpT/L/O2/672mb7YTrzSA0OyZLN4E0VIbtzpQzDhfCS8+SsGNDJIm6plqm+q5rkfAkx8iVHki7QYiVdFj3hPIqMnGI/qxUpDRqGDI273iKsMeu4tZdL2Yh0y1P0D6KbeXPaYt+qZvk8nk589l4PfU3/63y6m9Hfz/3WN+47P37353//9331e1//f+lv7/7b44Dj31z/sPcdeWu/b/OZJzA=}
  uota_robust,0,0.0: {images: 3925, knn_top1: c8daH5r9s+r+nV2859u+3sdEVJ9w6HNzqj+DfubFM4Xv9d4x+6MASnBHtfT9buu6n4uY30TBNO3dZo199f+rlxfzpf3LqczqVpL2wWXLbWvvY9ETidn9vHfqR3wU48rUZWelIqzuHe796iSNOA58Mhu+/br537v+5//A9nzcm7N27PxQW+t179wWufDvzA8IhVCEM6g0mCAXCksI4lD8VBANVkBgXJJBURIJuhAkGDIuIFcFiooFhBqEAyAFaYdTGtpjw9IVY+3qPGzyX/h3X9k3fWE0Pv5P1z0/3HRm2X7ItVvHL7f1ns/+7/x/ovsrLsBD0pYKiYW09+JwU/AHmdlQdItmp3TCWc/4kGOIPv7DxhBQhlzqcKj9uzKPtW/L9zK9G+/L1fUwwSByjp8zPC27/V+Tvf8/f//vb2/+zWNAdb8O/ddp99dyP95zvJfO2/6bGuJBYSCQAAUIQRIECE2TALESYBwCxWCS0cQCCIAAAAApggCMFQgEWUpBAAUCACOQQABAEh7p3C6NHGYxox2pHRqGfY2x5yK1EJqolrtjyIg8g9bmjqIfaBP+Z96KRPg8Dm549htPTW/7q3yau1He7f3WN+Y/PX73x/7//331O1//X+l/7/5644nB313/sP8fcWu/b+O5N7A=,
    linear_top1: cue6H5v/sefuvd3y49q939Zq3j/x6Xcwp66H33fUO4W791pR2befynZX18zvSvp9/4v63UzFd+UV8wT9/f+r/RT75/zb6cy7Epbn32VfbOtvcvW+zdv9jPfqB2QXY6rXJU2lI637Wf/16iTMeAxsY1q0uX753Tn+x//B9dz8mvN2bP7ae+v3758W7fL/zh0IgHCB8Yo2uHRWTkgIdlDbSaRmPgNm0dJNQxA3urigCGS4MHUNCsktFBjdQ6QHIwd7q/4j39cEa+/vefywXrx/X/E2VSH/Fnpv142/3S3mH1vhsXuXPz/Fls96bf5PoioNHo3Cl9YqnqXM9vBFEXBBuftQdItgtXBaW+u6rGKMvmth/5rw5l3ukPt9tzNOvXuPc5KeXf+r9fFxSSDx7N8zPS67b9uKf///v//vJ2/+zGthc7kP38dr81Qyu55xvb/fy+6bWuNzaTLWUAMKwRrO6AsXMbkjYAyCh/yW0eCNCoSJow6hgqGNIRpkeEERYiEHACKaQC4dFh7pfCqNHHY3szS5KRoGWI+z/2K9MO/wt/eryIk+g1L2DqKbYlfeZd6rZvg9nk589h6vbW3/r376m1Hezf32N+4/P3735///9131O1//X+lv7/7q46np313/sPcd8Wu/b+ObJzA=}
  uota_robust,1,0.0: {images: 3925, knn_top1: dEd6vpv3s8Pu/N+859u+3udo1L1Z7HJxqyqjb+bFEoYv38/xerIDSnpHt9z9fuq5/Y+4nwTBJmV8Zol9/e6p1hSzpb3LK0y6Vtr+ySWLfSlvctCSycn/nHfqB3gW40rUNSeFI7z+Gf79+myMeB58Mxu+vfv437v+5/+B9v38uzN+7P36a+v179wXvfb/7g9AhUiEM4o2uHBUCmsIFhHMWApFfsFyXPaFQAINqFgkCIWscHclCIYtxLqQASKFYYfXGspjy5OV4Y/OOWywX/x1W9k3eGF3PnpP9Dy+3HVmUdp6sXvHaz9llu34r7z9oP4pPsDKlbpO3cWs9aJxE+QOmd9AcetSr3T6W++wo2OsNz7b1xD0x1zGM+jV8zMPvXfLV5CtW/eL1fV0RTJyjt8zvA+5X9/b//8/f/vvbm/+z2tAdDkO399v097yPdbzvLfO2/6ZEqJjYSDSAgII4RpGCEUXILETYQyCh2CWkeTkKoAAgSAohoCctQxESkkJECUDgCOSYCVwEh75nGaNHGY5gx2pGRhmTIy152K1ENqpttNDyIg8A9KWBqIb6RP+Yf6q5Pg8Hm54tlpvzW3/r3yau9He7f3WN+Y/PX73x/7//331e1//f+lv7/7+483F313/sPcfaes7b/O5N7A=,
    linear_top1: ds86X5/unefu/d+y49ue3tfp1L3x7Xcxoion72fUoMS71011fLIXS17319z/+qo9f4u833zFMuV914z99f6v3RW3p/zb697735xn3+Vbfa2vevOd2/v/znfrF20WY3rVJWWtI7z+We/1/mzMeB5sI1O8vXq437n6x//B9f78a7N2bP7a++v379geifb97g0QgHCDMIs0k2RWCioIdhHCQC5mNUnmTJJGQDIOPpikDDKyMHetCtVrJCjeQ+ZlY4/nq/5j21OU4//sOfww+vx3W99uWeH/Nnl/1b2+3n3mX/vh83uXOz/Fls//7b39qLo9vkRKnf4tzYXu9eB1E+Bnud9xOY5AvTTaWdeaj2KMt2/p0xjEhlziser9qdNKv3bJV5esXP8b9fV5UTLyztczvBa7x9vKff+/d//vrm/+zWtgdLkPz8dv9lw3u9bRnr/P2+69XqLzaTLWAEcK5ZqG6E03MeE7YASCl/qeUPSmKoQJg+ApmqiNtTjkXkUJoiFBEiOaQC59lh7z3GqNGGY3uxWpAVYGHI+Rr2K9sP+wtPfryIg/i9PUHqKbYnfeYfaqZvs8ng485h6tzW7/r3z6u1He7f12N+6/P3735///93XlM1//f+lr7/7a48nD31z/8PcXeWu7b/ObJzA=}
  uota_robust,2,0.0: {images: 3925, knn_top1: d8d6Ppvvs+f+nd/85p++3sdIlLdB7WtzqK2z/ufcE4Kr39/1+bMJSnx3lfT/buq4/YuInwTANO39Zpl55+6v1hWTpf1rKV6oFpq+2GUJbW/vAtCSiMm33HXod3g062pQdWelMrz+me796iyMOAx8Mwu8/7rZ37vu53uA9vz8+/N27P7Se+t379wXvPbv7g8ZhUCEY4okmHCQCigIVgDEUBJNHtVgHCKBUhBBqhmEiBAsEFcFKoofhDmUQ6AFa4dHGspjy4KV4e/OeHxwXvh3W9snUGU2PnpH1jy/3HV2wWrRsV/XL7f1nu/o/+z7qPo5jsBDhxYOmcW19bJwEuACqPlQcYtArXTCWc+4o2O4nyrF1xBU51zKcij/+ibfNXvLV5KdG+8L1fV1wTZyz98zrJy5/V+Z/f9/ff3vZm7/3WNodLlO3dd5197SOd5zvIfO2++/GOJEYRBWCAQIwZJEhEWUAOESYBiCA+CCsuQ0CIABAgAh1ACMkQhkaMgBYAUEECsQQAVAEgz53K6NHGU5gxkpHRqGTI2152K1FPq4BpNDyIg0g1JEBiIbyHfOY/+sYPg8Dm54rlpvzW3bq3yau9He7f2WN+4/PX7Xx3//9339O1//f+l/7/5744nD317/sPcfeeu/b/OZNzA=,
    linear_top1: cu8rHpP+levuzd/w55u+39fAlD1A7X85r+un/3fU88Sj39lx+KeZSnTXl97uy/p974/+3UzFNuX10hz5d/+71RX/o7xb6U6aZ5q/zW1X7OnvevOy0Nm/jPX6BywUYyqVNWWnMr36We/9+yTMeB5sIxqt/3r43bn+539B9/79u/N27P7Y++t375sW/fb/7jmIhHCTcYoUmWCXCmkI9hLNXSJNPk9iRILMQBAXIBmEDDe6cPNtiok7lCjcY6aDY4dzK9pj29OcY//OfXyw/u53W90mVeH/Hvg/17233DXmWXvhtXvXOT/lluv+/b9fiLI/vEyuj/hrnA3s9fp1EuADjPJQUItCp3DaWaeIgUKsvqrp3xLExlzCsSp/ojBfvXvLd5K+W/+r5fN9QSJy7d8zvw67z9vbff//9//vJm/+zWrgd7nO/cd79lR3uN5b/L/e2/69Umb7aTLzyAUOyZKNwE3VIasjJQzDh/CSs+SsCNRJgmy5kqm+r5rkfGkR8iEHkC7SYiVNFj3hnAYNnGI/qxWpHRqGDI27ziK9Me+4pZeryI10y1L0DqK7aPPaYs6oZPk8nk549l4P7W3fq/y6m9Hf3/3WN+6fP3735///9131e9//f+lv7/7a44Dj31z/sPc9eWu/b/OZJzA=}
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
