arms:
  baseline: {}
  recipe: {UOTA.CENTER: 2, UOTA.COVARIANCE_MOMENTUM: 0.9, UOTA.ENABLED: true, UOTA.SHRINKAGE: 0.5, UOTA.TAU: 64.0}
command:
  data: [imagenette96]
  explicit: [UOTA.LR_FACTOR]
  recipe: pretrain/swav_uota_small
  settings:
    CHECKPOINT.DIR: swav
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
    LOG_FREQUENCY: 20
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
    MODEL.SYNC_BN_CONFIG.CONVERT_BN_TO_SYNC_BN: true
    MODEL.SYNC_BN_CONFIG.GROUP_SIZE: 0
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
    SLURM.NAME: vissl-uota
    TEST_MODEL: false
    UOTA.CENTER: 2
    UOTA.COVARIANCE_MOMENTUM: 0.9
    UOTA.ENABLED: true
    UOTA.SHRINKAGE: 0.5
    UOTA.TAU: 64.0
  typed: [UOTA.LR_FACTOR, config, data, output]
figures:
  baseline,5,0.0: {warmup_loss: 3.4508324420615417}
  baseline,6,0.0: {warmup_loss: 3.3878897118241817}
  baseline,7,0.0: {warmup_loss: 3.4174694394412106}
  baseline,8,0.0: {warmup_loss: 3.399026531062714}
  recipe,5,0.0: {warmup_loss: 3.4508324420615417, weight_ess: 0.9441}
  recipe,6,0.0: {warmup_loss: 3.3878897118241817, weight_ess: 0.9431}
  recipe,7,0.0: {warmup_loss: 3.4174694394412106, weight_ess: 0.9417}
  recipe,8,0.0: {warmup_loss: 3.399026531062714, weight_ess: 0.942}
format_version: 2
hits:
  baseline,5,0.0: {images: 3925, knn_top1: d89qvpv+u+/uvd3xZ5uet99u1Jd57H/8r7vzz+bcs4d/v+tReyaPanxP9f7/eu/77pO920TgMiV1boOx9+u5FBX75b2rq06zRprrwELffWkv8tGTyGv//PfoR3xUY3rcJWetOr3+ne//6ySMeB5sMxv9/zqZ37vq5//i/vX8m/N8bP3ae+uXr9ofvf7/zi8ohHgHEIIMmDAUDooARlDMUAhrUkRiAJFNUiAAIRgggCQAQDctCoEBBDLUUqIFSIZbuo5j38YVAe3M+Xy0Xvh3298kXWW2PnpX3r0933Tm2fr1s3u3PxdV1r13rfzcq7o5HsRG1PYP24WO9qJ0G/QCq15QeepGJXT60Q+yrWK4hiz51bBgx1zC0Pr9+7OPvX/LV5K9X/eLffZ9zT7z7v8zv2+//1/Lff//df/vZm/+zWNgd78P399r9/d1ud97jK/O2++7mKb7aTvTwEMIobrlTMOXobtzYByiR+CBgvQmapBBA4rpRrWcgxbkSEmIww3DVCPYQG9AFi7llIKNWHYpqxW5HRLGPI3b9mKlu9u8tLuzyIg+g1aGDuI76NbeZ/+M5Pg8nic47F7vTW/frzy6u9De+f3WN+afP37/x3r//331O1/+f+lv7/5688nD/1z/sPcHMeu7b/O7N7A=,
    linear_top1: 9896Hpv+mefezd/y5/u+99fm1Jel7H+5q7///3bEM+V3v81zeLe/en/P99//+/t9/5H9317iMqVVu4z5/e+5XBX/4b4L6Z6z1pruy8BXrGtvcvKS0Fv//PfsR2UUYyrPLXetJrT6ne//qyHMfB7sOxP8/76937vq5/7Btvb8y/N+bP/Yc+tXv/ueqPb97j0AyGCLUKoYmRjWjgoBdtOOXABvfVWmaKLOQwQbaDiwqCNwWHcvC8ULFDLeY6Z1To57q/5z35adZ//MeXywXv5/m98vVeX/Pnj3172/3LXmW/v1sXvXG5/V3Pt/vbz9iro9PsVnj74n34fM9KZ8C/A2qT9QTkpG9WDa2UsavyOerjrB2ljghnzu8Pv5v/NPvXbNd5K+X++73fZ9yTrj7v+zv+67x9f6f///9f//L2/6z2Jgd3kPzcdn91R2qd9Tnr/P28+5m/ezbTvQyEsI5brvzsuXoat79xWuVeqPs/xvL9TNg+rpxrHfvzbkWW2b4ylH0i/YYD/hFj7jVtaNWnY/ux2hOVTWHM2X/nKl88+8Nv+72Ig+w3L2j+O7+tfebe+OJLs9nm54/V6/bV3fr336u9DO+f22N+6fP//3x3///n31O1//f+lv7/5K44nj313/MvcfO+u/b/O7N7A=}
  baseline,6,0.0: {images: 3925, knn_top1: 98d7Hpv/v+f//d7zb5ue//9M1Ld5/X/y7r/3/u7cMYd/t+xx/rYNanYn9/7/+u77/YO4/0SAZCVwaomh//u5Fhfb5b2Lq86gx5q/yWD/Pasns/WTyf//vHfrV2xWY+LUJEetO7z+Ge/96mSMuB58Mzv9//+4z7vut/9gtnX82/F87P/ae/v3r54+vf7/7jwIxnCCEYo2mAQQGshAd5DNVhYuVmVEQILEWxAHMBAkOCAkYRNtLoUhRDiFQiAlSQbzm8p73teVU/3u+Xy9Xvh3W/82XaV/Pnsj/5213jTm2Xrw93/3H59NlPl/rfzdqLo5PsDLz75v24Wc9KBcG/AGrR/QO+rGhXTaWa8SnUGqvnjBxjBw5lzq8On5ezMPvVfrdpK5e+e73fc9STbi7/8zvg+719eL////df//bm/+3WtEd7kO399v//V3rd9z7MNO2/+5mKazbSrT6EMI5TrsTtufIblzcBSCwuqOovSnWpDJI+hrwqeetzjkGU/J0y/DcCdQYN9BNh7zBkINGHZhqx2hGRoGPA33/mClkzukIJOjyIg8y9L2DuI66tfeZf+O5P6cHkx4515Pze/fr3y6u9He+f3+N+a/P/73x37/f331O1//f+lv7/5684nD/1//8vcfOau/b/O7NzA=,
    linear_top1: 9cdrHpP+Pefu/V/y77qe//fu1Ldp/Xfzqq9P/3fc88cz9+9zeKafan7n99//+vt/3pP5/dWCciV16535/v+5/Bf7576b6d6a3r7v/2Ffve9vOvOT0N/fvnfvdy12Y0reLmelKrT7ne//+wDM/BxsMxv8/f693zm+5//Atr78y/N+aP/a++v3/9s+vfb/zn0IgGCDc7oemRRHuogBv5DNXgTqXFXWQJKGVQAPMRmkqCB7cFVtqMVrFCLFYqAtSQ97u85z3tefq//O+XyzXv7/3/8u1eV/Pnn7x52/3TRm2lPzsX/1n79R3/l//f19qLo9P83mn/vvf6XM8PpdG/hS6LfQZ6pmv33b2Ysai0Getmjh9jD0plzulvvx7/OPvXLpc5O8v++73fd9STbi7fczv66/z9+6+9//9f//am/+3WtodfkPz99v92z3qd97j7dO3s+52ef/OTvzyEMI5b7tzsu/obt7cQXuRO6Ps/SvetSJI+jvzqOft7LkWW2Y8y1D9C9YYt10lj/htgONWHY7ux2hGRZGXZ+f7mDl0q/4NNezyYg+y9PmD+O78tfeZ/6P9vqcniYo9l7vbX3fr336e9DO6/32J+6/P//3x3///3X1M1//Xulv7/56443j3lz/8vcdceu/b+O7JzA=}
  baseline,7,0.0: {images: 3925, knn_top1: 9cd7Hpv/v+fmvVTwZ5ue/9dE1Ld47Hd5qD/3z+3cm4d/9+zRezcda3531f7/+e74vYOc/wSgNjVxboFx9+u5dhb65b1rKx6z1pL/yQDfPeuns/WzWGv//PHqV21WYWLUJFetOr3+me/97yyOeB58Mzv8//6Y27vq5/8h9vXc2/Fk7P/aW+t3776/vPb/ziwIgGIRIIo8mBCSDooBVhDIUBJpUlHiAAFJQQAOOBQ0jCV0QANtCoUhBIuVYqBVQQbb28pz34MWge/ceHywXux3W183XWV/Pmt73r493zTmffr083v3O7/VlLn/bd2dqDq57obCj7oOGYVc/PJ1E/AGqVfQeepWvzT6WQvSjUW4HvzJ9jDwxlzisvj5+zePvX/LBpG9X+eb3fR9zTrj7/8zPF+b11+af///df//bm/63WNEdrlP799199VXrddz/s9O2++/2aa3bTvT6UMI5frtTtOXoblz8gyiz+qPsvSmGoTJo6rpwjWesz7EWU0Z863DciNYYD9hFh7xloINWGQ9qxWhHRqGfKWX9jKlOdu8IpezyIg+08v2HuKaa9beZfus5Pg8niZ49F5v3U/bq36am9He/f3WJ+a/PX73x/r//331O1//f+lv7/5648nD313/sPcXMeu7b+O7JzA=,
    linear_top1: 9cfrHtv+OefurV7wZ7ue/9fk1rdo/Xe7qq33n/bU8+c3t+xz+befel/P99/++fv9/5u531ynemX1/4559vu7XRT74fxL68yzxpzu2+BfPOlv8vKyeFu/vPXux2T2Y0LWJkWtOrT7me/9rwXsfB5sMzP9/fqd3zv65//Btv78z/dmbP+ae+t177s//fD/7j2IgXKBc6ocmRBeAooBGpLODALtP1MmQALMQwAPWAn0GCZ+VHVvCtUjFDpMY+f1QI/3q95x29UcJ//PePywXv5f3/8mUeV/PHt73Y2//DXm///w83/3m79V1rv//f3dqbg9X8zuj5sPW6fM/Kp1E+EHr/eQQMJW/zjb2Staj0OetvjB9jr17lzm8vv77/eLvXPtZ5O+ff873fd9yz7i7/8zvd6/R9+6e///9f/vLm/+3GNgd/kP79dt91S3vt9bnr/e2f+/i7f/fTrTyEsK5b7PTtmfobt79gT+1+6Po/ynOtSJoqrpzqGfszbkeW8doy1D8i/YYL9tFj7ztEaNGHd/ux2pORxmXK2T/iKtcs/4tNejWIg/29L2D+O7Stfebf+OrPu8nmZ49l7/7U//r336u9Df7/3WJ+6/Pf735////3X1O9//X+l/7/5q44nD313/svefceu7b+G7p7A=}
  baseline,8,0.0: {images: 3925, knn_top1: d8d6Opv+u//u/dT4a7ue/9/s3Ld5/f9zrTv33+XU84X7v+jTfzYNa34P1/7/++r7noO82wygZiVRaoIl9/u5VhXb5bSLu86jx5rvwWLfLSsmMtWTiev/zPPrV3xWY0rWNGetOr3ume/96y2M/B58MxP9/T+4z7vq5/5j/v/82fN+7P/aW/s1756fvfb/7j0BhHyBAIowmTFECsoARBDOUA4PEtFiQDNJUhBFOFSgCCUgQBZtCpEBFDKVY+YFSQb768pz35OVIe3uOHwz3vh3W/8mXaW2PntX/509/nTmUfr+83/H/5NF9uh+vc3coLs5LsTTzLZOWYVs9ONwW/RCqFfQcZpUZXT7eYeyz0e4njrJ1TDShlzCsur12/KPvWfL35O8X/87/fd9zTrj7/8zvl6739/bf9///f/vbm//zWJEd7kP399/9/V1qd9TvK9G2++72KazZTrQyUMI5brsTsEXob1b8BSiR+qPs/SmMpBNI6jpxqGepxjkOUnBky9DFCbYAG9kFh7hlmINGHRzkx2pGRImOI37/iC9uHucNjujyIg8i1J2DqI6yVLOZe+u5PicHm94tF5vzW/fr366u9De+/2+N+6fPX73537//331O1//f+lv7/5649nH313/svc3Oeu7b/O7NzA=,
    linear_top1: def7Ppv+n+/u797y57ue/9fu3Lf9/X+6qrv3//f188Uzv+hz/Laden7P19////p9/4v5/3XnMjXx84z5/vu7/Rf7Y/6b+867x57v3WBfra9nctOS+Fu//ndqx3QWY1/UJVelOrz+me/9+yCM+B18MzP9/77837v65/6DtP78y/N+aP9a++t1/5qe+fb/7i0JwH6Dcbo4mxRPSIsBthDOHQ7sH1FySJfMUgDPeBA0mCY3VHWPCo0RRDucc+5tR4/3q95z39edI//eeXywX/5/m/8uVaX/Pnn735233rXm23/183/XP7/V3v9//ex9qLs9/s3rpf8vf6fo9uJ9W/BHrLfQRgoAPXDa2el6jgG8tmrh3zjw51zi8uvzz/cfvXbrd5K+//+79/dt0zrh7f+zv96/X9Pae////f/vLm/6zWJgd/gLz9dv9nS2udtbvr/O2++/HufzYTrTycGI5brPzusfobt7cQWm1+7vk/TuOtSNoyqrTqGXvxrkeW2R8ylH8ivYcs91Fx/jvGONWHZ3+x2hGRamf++7/mSlmq/8tburyJh+j/fmD+P7xtfOZe+uNvqdnoY9v16vbf//7336u9De+/2+Nu6fP/735/7//3X1M1//f+l/7/5q44nD/1z/sPcdceu7b/O7JzA=}
  recipe,5,0.0: {images: 3925, knn_top1: d8dqHpv+u+fund3wZ5uet99uFJd57H/8r7vz3+bcs4d7/+tRezaPanx39/7/au777pOs+0TgMiVhboOx9/uZFBX75b/rq06zVpr7wULfPWkvstGSyWv//PfoR3zUY3rUJWetMr3+ne/96ySMeB5sMxP9/zqZ3bvq5/7D/vX8m/N87P3ae+uXr9qfvP7/zi8AhHiHEII4mFBUDooAZhDMUAhLVlRyAbFMUiAAIBgggCQAQDclCoEBBDLUQqIFSIZbus5jz8YVg+3O+Xy0Xvh/W9+mXWW2PnpX3r0933TmWf73s3u3PxfV1P13repcoro5LsRGxPYH24WM9rJ0G/Aiq17QeUpGNXT60Q+yr2K4niT71LBgxlzi8Pr9+7OPvX/LV5K8X/eb/fZ9zT7z7v8zv267/1/Lf/9/9f/vZm/+zWJkd7lO/99v9/d1qd97na/O2++7mCb7aTrTwUMIobrtTNMXIbszYByiReCBgvQmapBBA4rpxrWcohbkSEmIQw3DVCLQQG1AFj7nnoKNWHY5qx25HRKGPI3f9mKlutu8tLuzyIg8g1amjuK76VfeZ/+M5Pg8nmc4rF7vTW/fr3yau9De+f3WN+afP37/x3r//331O1/+f+lv7/5648nD/1z/8PcHceu7b/O7N7A=,
    linear_top1: 9+96Hpv/meP+3d/25/u/99fm1Jfl6X+5qz/f/3fMM+c/t9lzeLe/fn/P997++/t9/rH9f1bEMqVV+4z59e+p3BX/4b4L6c6zxpruy0BXvW9vcvay0Fv/vHfuR2UUYyrWJXetJrT6ne//vyDMfB7sOxP8+76937vq5/7BtP78ivN+bP/Ye+vX//seqfL97j0AxHiJYKoYmRmWjgsBctOOSABvfVWmSILOQgATaDi0qCNwWHcnC8ULFLLcY+alRs57q/5j3pacY/3MeXywXv5/m98vVeX/Pnj3V52/3LXmW//1s3vXG5/V3ut/vbx9iro9PsXnj74n3YfM9KJ0S/BWqbdQSkoG/WDa2UsSn2OOrvrB0lDkhlzq8Lv9//MPvXbNd7K+3/+71fZ9yT7i7/+zv+67x9f6f///9f//b2/+z2Jgd7kP3cdv91R2uddTn7/P28+5muezbTvSyEsI7brPzsuXobt79xWuVf6Ps+xvLtTNg+rpxrW/vzbkWW2b4ylH8i9YIH9hFj7jVtKNGHY/ux2hOVaWHI+X7jql8s/4Nr+72Ig+g3b2j+O7/tfebe+OJPu8nm55/V6/bW3fr336u9De+/22N+6fP//3x3///n31O1//f+lv7/5K44nD313/MvcfO+u/b/O7N7A=}
  recipe,6,0.0: {images: 3925, knn_top1: 98d7Hpv/v+/u/d7zb7ue//9M1Ld5/X/yqr/3/+7cM4N7t+xR/rYNbnYn9/7/+u77/YP5/8SgdiVxaonh//uZFhfapb2Lq86yx5q/ySDfPasns/GT2f//vHfr92xWI2LUJEetO7z+He/96mTM/B58Mzv9//64z7vu5/9gtnX827F87P/ae/t3754+vf7/7jwIwnCDEco2mEQSCohAN9DNUhZuVmVEQIrBWhAHIBAkODQkYZMtDgUBRDKFYyA1SQbzm8pz3tOVQ+/u+Hy/Xvh/W/8mXaV/Pmsj/5213jTm3Xrw9X/3H59BlPn/rf39qrs5Pu7Lzb5P2YWc9KB9G9BGqR/QOerWhXX6WS+yjUGqvnjBxjDw5lzqsOv5/zcPv3PrV5K5e+e73fY9STbi7/8zvg+719eb////df//bm/+3WtEd7kO399v//X3qd9z7INO2++5mKazbTrTyEMI5brsTtmfIblTcASCRuqPovSnWtDJI+hvwqGetzrkGU2I8y/DcCdQYN9BFh7zhkINGGdpqx2hGRoGPA33/mClmzukIJOjyIg8y/L2DuI66tfeZf+O5L6cHk54515PzW/fq326O9HO+f22N+a/P/7/x37/f331O1//f+lv7/5684nD/1//8vcfMau/b/O7NzA=,
    linear_top1: 9cdrHpv+Pefu/d/y77qe/vdu1Ldp/Xfz6r9P/3fc88cz9+tzeKafbn7n99//+vt735v5/dWCciV16435/u+5/Bf7576b69667r7v/2Ffve9vMvOT0N/fvnfvVzVWY3veLHelKrT7ne/97yDM/B5sMxv8/f6937m+5//Atr782fN+aP/a++v379s+vfL/zn0IgGCDcroe2RBHvogBvpLNXgTuXFX2QJKGVQAHMRmkqCR/cBdtqMdpFCLFY+AtSw97u+57ztefa/3O+XyzXv7/3/8uVaV/Pnl7x52+3TRm2lPz+X/1n7/B3rt//f39qLo9v8zHjfvvfaXM8PpdG/hC6LfUZ4pmrX3b2akai2GWtmjh9zD0p1zulvnx77uPvXLLd5O9v++73fc9STbi7fczv66/z9+6e1+/9f//am/+3WNod/kPz99v9mT3qP97jrdO2u+5m+//eTvzyEMI5b7tzsufobt7cQXuxO6Hs/SvetSJI+jvTqKft7LkeW2Y8y1T9C9YYt9VFh/htoeNWGY1qx2hHRZGWZ+f7mCt0q/4NN+zyYg8y9PmH+O78t/eZ/6L9vqcniYo9F7vbX3fr336e9DO6/32J+6/P//3x3///3X1M1//Xul/7/56443j3lz/8vcdceu/b+O5JzA=}
  recipe,7,0.0: {images: 3925, knn_top1: 9cd7Hpv/v+fm/Vz5Z5ue/9fElLd57Hd7qL/3zq3cm4d/9/hRWjcda353lf//6e76/YO8+wSkNDVxboEx9+u5Vhb6pb1LKx6j15r/yQD/Peuns/CzSGv//PHqF21UYWLUJEelOr3+me/97yyM+B5sMzv8//6Y27vq5/8C9vX82/Fk7P/aW+t37/6/vPb/ziwIhGISIMo2mBCeBooAVgDMUhppUlVmAAFFQwAOMBQ0jCV2YBNtCoUhBCuFYqJ1QQfb+85z35OUhe/MeHy0Xvx3W183X2V/Pmt/3r49/zTmffr183v3O7/V1Pn/7f3dqDu57obKjzoOGYVc/PJ1E/AGqVfQcerWv3T6WQ/QrUW4nvzB8jDwhnzisvj5+zOPvX/LVpG9X+eL3fR8zTbj7v8zPl6bz9+bf///df//bm/6zWNEdrlP799x9/VXrddz/q9O2++/2ab3bTvT6UsI5brsTtOXoblzcgyiz+qPsvSmGoTJo4rpxqGesz7EWW0Z8y3D8iPYYH9hFh7xngINGGY5qxWpHRqGfC2X9jKlONu8IJezyIg+w8P2DuIaS9feZfuM5Pg8niZ49F5v3U7bq36am9Ha6f3WJ+Y/PX73x/r//331O1//f+lv7/5648nD313/sPcXMeu7b+O7JzA=,
    linear_top1: 9cfrHpv+OefurV7xZ7ue/9fk1rdp7Xe76qn/n/bU8+V3t+xz+bafal7P99/++fv/v7v53dyneiX174559v+53RTr4fxL68yzx5zu3eBfvelv8vKS2Fu/vvXux2X2Y0LWJmWtOrT7me/9vwXsfB5sIxr9/f6d3zn65//Btv78z/dmbP+ae+v177s/vfD/zi0IwXKBcaocmQCeIooBmpLOWADtPlUmQALMQwQPWAn8OCY+VHVvCsUjFDpEY+f1QI/3q95x29UM7//PePywXv5f398mUaV/Pnt73Y21/DXm3//w83/3mb9Vlrv//f3dqbo9X47uj9tLW6PM9Kp0U+EHr/fQRKJGvzDa2Staj0uetnrh1jr17nzm8vn77j+Pv3Ptd5K+ff+73fd9yT7i798zvd6/R9+6f///9f/vLm/+3WJgd/kP79d991S3uN5bnr/e2d+/m7f/fTvTyEsK5brPbtufobtr8gSqV+6Po/ynOpSNoqqtzqGftz7keW8Zsy1D8i/YYP9tFj7ztEaNGHc/ux2pORwmXK2b9iKtcu/wNNej2Ig/y9L2D+M7yt/ebf+OpPu8nmZ89F7/bU//r33au9De7/32J+6/Pf735////3X1O1//X+l/7/5q44nD313/svcfceu7b+O7J7A=}
  recipe,8,0.0: {images: 3925, knn_top1: d8d6Ppv+u//u/dT4b7ue/9/s1Ld5/X93rTv33+XUs4f7v+hT/zYNa34H1/7/++r7noO82wygdiVTboQh9/u5VhXb5bSru86jx5r/wWLfLSsmM9WTiev//PPrV3w2Y0LWNCetOr/ume/97m2M/B58MzP9/T+4z7vq5/9j/v/82fN+7P/aW/s1756fvfb/bi0BgmSFAJo0mTEGCsoAVhDOUAYPGtFCQDNJUhBHOFSgCCUgQBZlCoEBFDqVY6YFSQbz685z35OXIc3uOHwz3vh3W/8mXaW3PntX/509/nTmQfr+83/n/ZNF9uh+PczcoLs5LsTSzJZOGYVt9uJ0W/RCqF/QcZpE5XT6WYMyzwO4njrJ1TDShlzCsmrx2/KPvWLLV5K4X/+79fd83Trj7/+zvt6739/bf//+/f/vbm//zWJEd7lP399/9/d3qd9TvI/G2/+52Kb7bTrQyUMI9bruTsEXob1b8BSiR+qPs/SmOpBNo6jpxqGetxikOUnAky9D1CJYAG9sFg7hlkINGHRzsx2pGRIGeI37/iC1Onu8NjvDyIg9i5L2DqI721LOZe+u5Pi8Hm94pH5vzW/fr366u9De7/2+N+6/P373537//331O1//f+lr7/5649nH313/svc3Meu7b/O7NzA=,
    linear_top1: def7Ptv+ne/O797y57ue39fu3Lf9/Xe6qqv/3/f188Uzv+xz/LaNen7N19////p9/ov6/1XnMjX184z5/Pu7fRX7476b6867157v3WE/ra9vcteS+Xu//ndqR3RWY1fcJUelOrz+me/97wCM+B18MxP9/z7837v6537DtP78y/N+bP9a++t1/5oe+fb/7i0JwXyBcJo4mxRfTItBthLOXQZuX1FySJfLUgDPeFC0mCY2UPSPCo8TVDuUc+btR4v3q95j39edA//eeXyxX/5/2/8uXaX/Pnn/X5233jXm29/183/XPr/V3v9//ex9qLs9/sTDpf8vfafo9uJ5W/AnrLtQSosAvTDa2el6rwGMlmrh3zjw51zisivz76MPvXbrd5K+//+79/dt0Trj7f+zv967X9Pae////f/vLm/63WJgd/kLz9dv9nS2udJbvL/O2/+7HufzaTrTyMeK5brPzuufoft7cQSm1+6vk/TuOtSNo2qpzqWXvzrkeU2R8ytH8ivYcn99Fx7jvOONXHR3+x2hGRamfO+7/mSlku/8tZvryIg/j/fmD+P7VtPOZe+uNvscnsc9v16vbX//7336u9De+/2+tu6fP/73537//3X1M1//f+l/7/5644nD/1z7sPcfeeu7b/O5J7A=}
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
