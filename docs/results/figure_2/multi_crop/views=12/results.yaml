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
    CHECKPOINT.DIR: multi_crop/views=12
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
      num_crops: [2, 10]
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
  baseline,0,0.0: {warmup_loss: 6.133739928676658}
  baseline,1,0.0: {warmup_loss: 6.079704996657698}
  baseline,2,0.0: {warmup_loss: 6.093620136992572}
  baseline,3,0.0: {warmup_loss: 6.0994791331356515}
  baseline,4,0.0: {warmup_loss: 6.080969738633665}
  baseline,5,0.0: {warmup_loss: 6.132103926514926}
  paper,0,0.0: {warmup_loss: 6.133739928676658, weight_ess: 0.9642}
  paper,1,0.0: {warmup_loss: 6.079704996657698, weight_ess: 0.9641}
  paper,2,0.0: {warmup_loss: 6.093620136992572, weight_ess: 0.9658}
  paper,3,0.0: {warmup_loss: 6.0994791331356515, weight_ess: 0.9635}
  paper,4,0.0: {warmup_loss: 6.080969738633665, weight_ess: 0.9648}
  shrunk,0,0.0: {warmup_loss: 6.133739928676658, weight_ess: 0.9565}
  shrunk,1,0.0: {warmup_loss: 6.079704996657698, weight_ess: 0.9589}
  shrunk,2,0.0: {warmup_loss: 6.093620136992572, weight_ess: 0.955}
  shrunk,3,0.0: {warmup_loss: 6.0994791331356515, weight_ess: 0.9598}
  shrunk,4,0.0: {warmup_loss: 6.080969738633665, weight_ess: 0.9587}
  uota_robust,0,0.0: {warmup_loss: 6.133739928676658, weight_ess: 0.9875}
  uota_robust,1,0.0: {warmup_loss: 6.079704996657698, weight_ess: 0.9884}
  uota_robust,2,0.0: {warmup_loss: 6.093620136992572, weight_ess: 0.9888}
  uota_robust,3,0.0: {warmup_loss: 6.0994791331356515, weight_ess: 0.9874}
  uota_robust,4,0.0: {warmup_loss: 6.080969738633665, weight_ess: 0.9884}
  uota_robust,5,0.0: {warmup_loss: 6.132103926514926, weight_ess: 0.987}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: d89yPpvXO+fu/dxy45u+//dsEJSZ6Htz6S2z5mbVMYH5v8xRe7CJSnzP1d/7Zuz6fImo2kTEdC1zDokp/fupVhfz5b3ruV7yVhLjyQD5LQuqOrGTiHH9vHW7B3w04+LQNUeFKrz+me/96gWMuBzkMzM/vfm53zvq9/fgfnn8m/N07P1aaut179+X/PTr7i8JgFCCcIoEGXAHDikAxkDIUA5NElVCKBJBQiAHABAwiDdoUBMtCosBRAMEM4plQILTuv5jzpNVgf/sOXw0Xvx3W/9k4OUmPnpX/b0/lnVmQXvtsX23HxNlpum/LehcoTK7vs5OzpYuGcWk9qtkG/RCrddwcIpGpXT6+YuSjSKYvjbdxjhAp9zAsvr92hSPNWfLV5e9H/eb1fBo0Srz798z/Gu//dPKff9/3f/vZm3fzWNGdv0e78d33381qd5yrF992++5XDbTQQ7QQAIIMArkCEAXAXlS4ByiRGCiwfQASABBAkplxhCYgy4kAEsJAgEHECCQAAVoEBTjhiKNHHcrix2hHRCmfI335iKlmfuttJujyIg8k1KWDiIayNbcZf6MRPkdGm94/lrvbf/frzyau9De6b3WN+SfPX73x3///331O9/fX+lv7/5q59nD/1z/sPcVceu7b/O5JzA=,
    linear_top1: 9e/6Gp/+n+Pu3d/y97uO/vfs3rQ57X+y7bvn/3fVc8Uz98nTeafbTn7b1c77+/p7/pu5/9THdqR3s5z5/u6n3hX757gb696ax5LnzWH7revvOfOzyPu/vHe+B2kXYyPSJWetI77+ue/5q0XM+Bz8MwO9v/u53zvO937gtn38mvN+6P94e+v17t8e7fb77i8BgHCHYIoUmVFWKgkB5hPOQEbtXhHwAbbNUgAXqBigmGZ6UHNtCscJhDIVY6Y1RYZ7Kv5j25ech//suXy0fv5XGv9nXeVvLnq3V42/3DjmW/fhs3+3PxvFhPn/76xMqL49vM1Kjfpu/4VE9Pn1C/Q3rddRcAIA1XTaScsaTWKct2L1zBjAxl3CkKvx7/CftX/vd5K8H/8b9fP5QSrz798zvi+739/Kf/9/dd//Jm/u1WJAd/ke3dd/11Rwqf9br/vU2u69XOXyaDrSwMMK5YrN7CkXIf9z8xyih/yuseTnTpQJs+rlxqGcoz7mXE9ZMgEHEC/SQp1dtj7j/AKNHmZ3uxehGRCGeI23/mClsu/8pNOjyJg+n3L2DyK7atfOZf6IJPs9nm88/l6P/X//7zy6u9De6f2WN+afPX735////3X1O9//X+lv775q84nD/13/sPcdefu7b/O5NzA=}
  baseline,1,0.0: {images: 3925, knn_top1: c8ZqHpv3O+Psrd3y75ue3/9MkrZZ7XZzbL2jx2TdEYXtv+pRW7WZalxPtX7/6+74/JGo2kThNCVbJolp9/upVRe7Zb3Luw6yRpqvyUBZ/QkGMPGTycP3vvfox3w24ybCIGedK7z+2e/96wSs+h7sMxP8vfq52bv69/eB9v386/N07P1aaut17/63/PT/zisZwECBcIoWmFEDJsgAVhDIUBplEkFCLDBIQiAFOBAwkDNoUBMtCooBRCEVcK6lSIZTOppj18Mdge/uOXww3vh3W/U3ROEmPnpu1Tw/1XRmwX7v9Xq3G7fVlvl7beg8qDgpvIRDhrcPwYWs9qN0G+QGjPZQ+8pGt/T62YPSzSKcnj7px7BBh1zq8LvV+zGPvXfL15adX/+L8fZ9wSJw7t8z/qe739/K/d9/1f/vZm/ezWFEd70Pz9cz/183udZRvJ9Oy++62KbTaCzSSAoq4ZKlAEUWIXkzQgyih2CKg+CCWpBPo0hpwpQepChEWQkBMgGFECKaQA1IFjbjhkINHHYnqxmhFRTjfI335iKlkds8tJ+jyIg/g9LWjiIbWFfeZf+txPi8HmY4tF5nae/fr3yau9He+b3WN+afP37/xz///339e1//f+lv7/5649nD313/8vcVceu/b/G7N7A=,
    linear_top1: 889qHpf2n+Puzd/277u+/9fozL9p7H+ypq33v2f0c8c7/+9xeqbfWl4flf77+/t4/ou8/VTEcjX/th15/vqx3BT747xb696bwprr0+VTPelucPCz2dP/rnfuT21WYwrGIW+lK7b+ne//qwzs+B18MxKsvb682bnq9/6htv/8i/N2bP9ae+s177sevfb/7j0QgGCLUYoUmRCeTgsA5pLKAQbkXAFiSJbOQBBnOBgwiHZwUPEpCsfjxCMVc861R4Zzqt5j2tPc4//suXww3r53Ws8nVaV/Png3VJz//XTmWd/1tX/3Pj/VnOzv7a4+qLg9voVClf8v34XM/qB1G/B3rftQcIpGlzTK2et6jSKcvujh1zjwpnzvMKv97fGLvX7L15e8X/8b/fJ9SSLy7/8zvz+719+a+f///f//Ym/ezWJAdrlPz9N791RVud5bnr/PS/+7WPbzaDrTSMMM5ZrHTkkXMb97dhzmB+qvseTmKpRJg+jtxrSeqz7kWStZMwEHEC7QQG/dNh7j1kONPHY/qx+hHRSnfK+3/mClmo+stJer0Ih/l/bWBuM7edfeZfupZPs8nmY8/G6nbW/f7326m9He6f3WF+a/P373x/v//331e1//f+ln5/5+443D/1z/svYVM+u7b/ObN3A=}
  baseline,2,0.0: {images: 3925, knn_top1: 8+d6Hpv2++f/7N6y45u+//fsUJc57X/w77+312X9M+d//89Re7aZy35P1f7/7uj4vpvo30TEdjVfLoEx//qt1hXz5b3Lu96jdpL3wWPbTW7HOvGyyOn37Hb7Vnj040JfNCelO77+me/9+i2M+B58Mjv937qZ3bvq5/fg/n3+2/d87P/SW/91796XvHz/7i8IgECCcKo22CALDgkA1sDMUApHXmFCaKmBwgAmqRAgADRUQCMpCokJDDuVc6IlQYfzKppj39Mdgf3seXww3uh3W/dnWfWmPmpf3r019PV2W/7hsXy3P3vlpuj/LewdqbIp7oRKz/cOkYXs97JwG/BDrd9QcM9Up3T6WUvSjWKcnirzxDhmhl3K0Kq17jOvN2/L55edX/8b1fN8STrx6/+6rned39PL9f//Vf/PZm/21WJAd/lP38V7/111K95QvI9++++51CZdaDhAyQsI8YqkSEkVAK1TQByihmKqgvTHUJBFAgqJxqE8hCpkWUvAoiEGECKKQglIFgThnkINHHZrqxihHRCkcI337iKlkFv8thujyIh/zxLWBiIe2FP+Ye6M5Pm8PmY4dF5P7W/fr3yau9De7b3WN+6fPX7/53////31O1//f+l/7/56+4XD/1z/sPcVaeu/b/O5N7A=,
    linear_top1: 8u97Hpv+/ef/zd/i85q21/fs1L/prH/747/313fUc8U//+9zeKabSn7ftf//+9r8/om438zGcrV3+o399/q/9BX757yL+d6bZprv32Vzre9re/HT0dv/7ne6B21QY2uVJCelOr7uue/96yzM+D58M1u9v7653Tvq5/fgtn/8z/N+bP9ae+t1r94evPb/7g+IgGQPcLo0EQWPCggB9pLKUQ7vX2FQaZrMwhBmKhiIiHY0VHEtCskqFCqVcqLxTw73q95j3xOca//sOX6wfu53W/dmVeH/P2oP36293LXmW//hs3/XOz/Fnuruza5doro9vsVKj84vnaXMd7H1U/BTrf9RQIpQ/zT6WdtSjWKclijBxhjW5l3OU+P37vOfv37rd5a43/+7/fN8UTLz7f+zv/+7T9va////9f//Zm/+32Jgd/kP3dd/911Uqd5SnP9vy++72ub/aDrSyMMK5ZrtzFkXsa1z9RD71+7vovTvOpBNg2qpxrG8qz7keU/Rsw1DmCLQQj/dFxfj/kuNvHbvox2lHRCneY/3/mKlssestD+j2Jh/nzLUDyK7TffeZe+u9Ps8nvZ49nzv7X//r3z6u1De6f3+t+6fP/73x37//331O1/fX+l/7/5684HH/lz/sPcdOWu/b/O5N7A=}
  baseline,3,0.0: {images: 3925, knn_top1: d0Z6Hpv3v8furVzxJ5uO/89sBrVY+HdxKKjj3+TdcYVrv+lTe7adSnxj1/774u76/IOsm0zBdiVVPoh5Z/+JVBfb4bzLu5a7RorvwQDVPQsGMJGSyOP//vX7RyQ2Q2qQIGcFKrz+me79yiSM+B5oMzP8/7q43bvq5/eA9rn02/N0bP1SSutVr/6XvHD/zi8KgCCFAagcmGAUDokAVkCM0ApGUlRCAJABUAAHoBAgiBFsUDMpCosBBDMQUqCFQIPLappj2tcVAd/sfXw0Xvx3W/cnTfFtPnpP3J4/13TGYX72tX/3f7Nljuz6rYhcqjKrnIRC3rMOwYWk9qN0G/RHifdQcI5WL/b6WUuaj2qcvi7T1DBQxt3KcOv1+3ePvffJV5K9X/eL/fB4wTrwz98TPCu9VdPafd9/3frvZm/fxWJEd7kG7cdj3vY1qd56rC/e2ue9XKa3aTjRwAsKs5qFSMOXCTlS4AyDw+qjsvSnSoABg4gvwrGepThkWU0RM43HMCKaQDxAEhzjnGKNHHZvmxGhGRSGfIXz9mC1mFu8tJujyIg8k9LWjCIayNbOZf+sZPk8nuY47l7LbW/br3yau9De6f3WN+7fP373x3r/9331O1//f+lv7/7K48nH/13/sPcVceu7b/O7J7A=,
    linear_top1: 988qHpv+m+PO7d/y5pue/9/s3LR56X+746r3v/f088A3l/nzeaefWn/D19/f+7p7Xpms31zgcjV1e4x9N/+rVRTfZ77b69ybwprv2eX/Le/vctGSyNv9/nfqRy1WY2LSLUWtI7T/Ge/9rwyseBzsM1L8vb+53bvq53+Bsj/8yvN2bP9Se+tX7v8WrPJ/zj0BgDiJIao8mVBOagkB9pDIQQLlXlFyQLHMQghDOBAwiDF4EPHtC88JBCO0Y+ylA4Z/q+5z3tUMQ//vefy0Xv7XW/8mVeVvPni/XZ0/3DXmU//083v3P5/1nOj7/YxcqrM9vIVCh7s+1YXM9OB1C/h3rfOQYARCrzTaWUlajyKctmLx1pjw5n3usuuzrXHPvXbPd4K8f/8b/fZ9wT7yz98zPz6/V9fafd/+d//tZm/+zWBAd7kP3dd701S0vNZYv7/e2te7XvTzeDzzyE0K5ZrNSsufsbty9wTy1+qvovTmaoDNoygpyrGevz7kWW1bYylHcC+aABpBNh7jvEaNnHZvqxWhGRSGHd2X/mClks/4sP+jyIg/i3L2j6E/WtbMZfcJbPk8nmY4/g/PbW/f733am9De6f3eN+6fP/73x////331O1//X+l/7/7q44jD/1z/sPc3ceu7b/O7JzA=}
  baseline,4,0.0: {images: 3925, knn_top1: 8cdqHpv3O8fv/d7yY5+e//do1LYJ7H/6bb+z12fUEaX7/8xRe7YZan4P1f7/7u74fIno+kTAZClVLo251+qp1wezJY3Lu96qVhq70WPVPQsrMNCSiGH/nH/pV1j040pWJmelO7z+ne/p+izMeB7sMzO/vb6Y3bvK53fg/v38mfN07P1aW+t1754XvPb/7i8ogGCDMJo0uDAajkkAVkDM0A7HVmFgYZLIRiADABAgAAdgQBMFC9sBFCKFc6KlAoJjK5pjz9cXIe3uPWww3uh3X/Ul0eUkPnpH3L0/1nV2QX77sXz3G5fklumvL+h9qLqprKSG3vZO0YUs9IF0G/jCrPfQ8UtWpfX62OuSzSa4virxxjBWxtzKsqv3/zPPtXfLV5e9X/eb9fN90Trxz9+z/jO/X1vK/f9/3f/PZm/+1eJAd3lP/dU///13Kddavvte2++72IaVYCjQygoINZrsCEkUATkS5hSjQuCigvTWSJBFAyIpwoE4gCikWAuJkggGECqQYCEUEBzjluKNXnZr6x2pDRCmPA335iK1kNs9tJuzyIg+kxbmjiIfWFfOZfes7PmdPi445l5/7V/fr36am9De6b32N+YfPX73xzv//331e9//f+lv775q48nH31z/8Pcdceu/b/O7N7A=,
    linear_top1: cedqPpv3v+H/7d/w45ud/9fu3L8P7X27576393fUs+Wz2+xRfKbbSn7P/f//4/r8/4mp/xbGcrFzUp299uqndRfz47xL+d6bH5rPwWF3CW1vMPCTzVn/7nfqB2fUY0rSJQetK7z7vf/96gDsfBz8MxK8v7693zvK537hv//82vN2aP9ae+t1798evfb/7j+IgFADcIo0nRAXDogBfgDKQYbkfFHwYJLAQjBfOBQgmHRTQHAtCocBtDJFY6bxR4Z3K/5z3pbcIf3uOew02m53298nVeV/Pn73x7293DXmW/7jsX/1Oz/Vnqjv/6z8qDo7PMTDx7o/86XE9Og1A/B3rfcQcApEvLT6Wbta7SKc9mrhzxjExn3Ls6vx9/nfvTLP05K+W/+b9fN9yTrj798zvz+/X9Pa//9/9//vZm/23WJgd3lf39V/1l1UqZd7jv/eyu+/2PSX4DrwyEOM5ZvNzFEXsb9yxxSjx/rus/TnOpBPE2pp4rH5pajneAuZgwlDsC4TQi3dNh7jXNONXnYvux2lHRSmeI/3/iSlst+tsJ+zyJh/j3L2D6N7/dfeZe+qLPO4n+587V8vbd3/7z26m9be6f32N+afP/73hz///3X1O9//X+lv777q883D/1j/sPYdcXu7b/G7NzA=}
  baseline,5,0.0: {images: 3925, knn_top1: c8d6Hpv3M/b9bZ/y45ue3/dMELc67Hvyb7+jx+bVMYX9v81Re6SZS34P1f77bmz4/InIu0TENCkdDoh5o/qjVxWz57zLu1axhhKC0WOLOQsPStGTyUH1rHbrV1304yoXNUWXKq7+ne/J6wQMMAxoMzP/vXjZ3bva9veA/v38mfNw7P1SSqp175wXnHL57i8IgFADMoomnHACTIgAVkCYUBJEWkVCYCLAYiAHoBAABDBwQBN9CokJVCMEc6KFTIZTKp5jy8IVhf3sOXyxnvh3W9Un0PVmDnpf3rw/3HRWQX7UsX33P5flxvq/reg8oDKrHo4Hx7YugYUs96F4G6ADrvfwccpmtXDaWcuS32KonyLxxBBExl3CkLvX+jLvtW/LR9e9Xv+b0fN8wTrx298zrjOfXVPLff893//vZm//32PC/7kP/9d7138xq95Svv9cW+/52CYRICZQQAoMMArAAEQWADkSwByigUBCIMQiQBBBAwBhwiAcAAhEQAkAggkGASKYQiVQFBTnnmKNXGZzqxmhHRCGeI33tmC1ENuttJvzyIg/gxLWjiIbSRfOZf6oRPk8Gm549lq7bX/fr3yau9He6b32N+afP37/xzr//331O1//X+lv7/5b88nD31z/sPcVces7b/O5NzA=,
    linear_top1: ce97Hpv+t+f/7Z/wd5u+19fO3LVtqXv66/zn/2bVM8c/88tx+aaYSn7Ntf77evh4/4n5/xTCcO1Vvox5/vqrfBT3Y7zb6dybh5rP02VbrS9/aPGaaVn/vneqF21XY4sGJUWJKqT/Oe/5iyDMOCx8MxvtvT6Z3Tv65v6C9vX8i/d67f9yb6vV/9wX+XT57g8IgGDCdLocmTEfTAlAYpLCRIZkfEXkAZrAUxh3EBygjFVgEPcvCo8JBCI9Y6K1Tob7qn5jy9cNYf30uXwwvrjXW98mXeF/Lnj235393DxW2/vj8Xv3P/vVlv7v/ax8oDu5HszGzZ4/343E9qA5A/B3LdPwQApAnTTaUc9ajyKMtirx3hDUxlzCkKvz93HftXvrd5e5X/+b9fJ9STrj/98zr7+7X9Paf///9//vZm7u3WLAdv1P39d99l92q35bv//fW++72vWzeDLUQkEMIwKNbEkWMf865wyzh/z2sfTkCpSJE2StpqEcrArkXA0RIgFHEyqCYm3VlxbjnGqNXmbnuxWhGRDGeI2z/2ClMsessL/7yIg9g1LXDyL72ZfOZfeKNvM8mmZ49h7HbV3f73y7u9De6f3eN+6fP/7353r//3X1O1/+X+1v7/7K88HX/1z/sP8dcWu7b/GZJzA=}
  paper,0,0.0: {images: 3925, knn_top1: d896PpvfO+fufdxy45u+//dsVLSZ6nt76S2z7mbVMYB5v8xRe7SJSn7P1d/7Z+z6/Imp2kTAdCx3Jogp9fupVhfz5b3ruV7yVhLDyQDZfQuqOLOTqPP/vHWrB1w04+LQNUeFKrz+me/96gXMuBzkMzN/v/u53Tvq93fg/v38m/N07P1aaut179+X/PTr7i8JgFCCcJoEGXAHTikAxkDIQApNElVCKBJBQgAHAhAwiBdoUBMtCosBBCMEM4plYILDuv5jzpMVgd/sOXwwXvx3W/9lxOUmLnpX/70/lnVmSXvtsX+3PxNlpsm7LehdoDIrvsxOzrYuGYWk96tkG/RCrddwcIpGJXT6eYvajSKYvjbd1ThCp93C8Pr93jSPNWfLV5e9H/+b1fFo1Srz798zdGu/3dPKff9/3f/vZm3fz2NGdv0e7cd33381qd5yrE9c2++53CbTQQ7QQAIIMQrECIAXAXlS4ByiRmCqwfQASABBAkpBxhCYgy4kCEsJAgEHECDSAgFoFBTjhiKNHHYrix2hHRCmfI335iKlmfuttJujyIg8k1KWDiI7yJbeZf6MRPkdGm949lpvbf/frzzau9He6b3WN+afPX73x3///339O9/fX+lv7/5q49nD/1z/sPcVeeu7b/O5JzA=,
    linear_top1: 9e/6Gp/+v+Pu3d/y/7ue/vfs3r457X+yrbvn/3fVc8Uz90nTeafbWn7b1c77+/p7/pu9/9THdqV3s4z5/u6n3hX757gb696bx5LnzWHbrWrvOfOz6Pu/vHe+BykXY6PSJWetI77/ue/5q0XM+BzsM0K9v7u53zvO537gtv38mvN+6f/Ye+v17tse7fb77i0BgHCHYIoUmVFWKgkB5hPKAEZNXhHwAbbNUgAXqBigmGZ6UHMtCscJBDIFa6I1RYZ7K/5j25ecB//suXy8fv5XGv9mXeVvLn63V42/3DjmW/fxs3+3PxvFpPn/76xNqDY9vM1Kjfpu+4VE9On1C/A3rddRcAIA/XTaycsaTeKct2L1xBjAxl3Cgav57/CftX/vd5e8X/879fP5QSry798zvi+739/Kf/9/dd//Jm/u1WJAd/ke3dd/11R0q99bv/vc2u69XOXzaDrTwMMOpYrN7GkfIf978xyih/yuseTnTpAJo+rtxqWcoz7mTE8ZcoEHEC/SQhldtx7j/EKNHGZ3uxWhGRSHeI23/mClsuv8pPOjyJg+n3L2DyK7StfOZf6IJPs9nm849l7P/X//7zy6u9De6f2WN+SfPX73x////3X1O9//X+lv775q84nD/1z/sPcdefu7b/O5JzA=}
  paper,1,0.0: {images: 3925, knn_top1: 88d6Hpv3O+PsrV3yb5+e3/9MkLZZ7XZzbL+jx2TdEcVpv+pRW6WZalxP9X7/6u76/Jmo+kTBNCVfJolp//upVBf7Zb3Luw6yRpqvyUBZvQkGMPGTycP2vvfqR3w242bCMGedK7z+me/96ySM+B78MxP8vfq53bv69/eg9v38q/N07P1aaut17963/PT/zisZwFCDcIoWmFETJsgAVhDIUBplWkFADDBJQgAFOBAwgDNoULMlCogBRCEVcKKlSI5TOppj38Mdge/uOXww3vh3W/U3ROEmPnpm1T0/1XRmwX7v9Xq3G7fVlPl7beg8oDgpvoZGxrcPwYWs9qN0G/QGhP5Q88pGt/T6WYPSzSKcnj7J1bBBhlzi8LvV+zGPvXfL15adX/eL8fZ5wSJy798z9qe7X9/K/d9/1f/vZm/+zWFEd70Pz9cz/183qdZRvJ9O2++6WKbVaCzSQAoooZKFBEEXITkzQAyih+CKg+CCWpBNo0hpwpA2pChEWQkJMgGFECKaQA1MFhbjhmINHHZjqxmhFRTjfI/35mKlkds8tJ+jyIg/g9KWjiIbWFfeZf+txPi8HmY4tF5nae/fr3yau9He6b3WN+afP37/xz///339e1//f+lv7/5649nD313/8PcXceu7b/G7NzA=,
    linear_top1: 889qHpf2n+Pu7dv277u+/9fuwL9t7H+ypq13n3f0Y8c//+9xeKbfWl5/l/7/+/v4/ou8/VTEcjX/th1p/vqx3BT75bxb696bxpqr02VTPelucPCz2dO/rnfuD21WYwLGIW+tI7b6ne//qwzs+B98MxKsvb6837nq9/6htv/8i/N2bP9Ya+s177sevPb/7h0QgGCLUYoEmQAeLgsA5pLKAQbkHAFCSJbOQBBnOBgwiHZwUPUpCsfjxCMVc+61RoZ3qt5j3pHc4//suXww2r53Ws8nVaV/Png3VZz//XTmWd/1tX/3Hz/VnO/v7a5+qLg9voVChf4v34XM/qB1E/B3jftQeIoGlzTK2et4jSKcv+jh1zjgplzrMqv97fGPvX7L15e8X/8b1fJ9SSLy//8zvz6739+a+f///f/vYm/ezWJAdjlPz9N791RVud9bnr/fS/+7WPbzaDrSSMMM5ZrHbkkXMb97dhzmB+qvseTmOpRJg+rtxrSeqz7kWSsZMwEHEC7QQG/dNh7j1kONXHY/6x+hHRSnfI+3/mClmo+stLej0Ih/l/bWBKM7edfeZf+pfPs8nmY8/m6nbW3f7326m9He6/3WF+a/P373x////331O1//f+l/5/76443D/1z/svYVM+s7b/ObN3A=}
  paper,2,0.0: {images: 3925, knn_top1: 88d6Hpv2++f/7N7y45u+//fsUJe57X/577+3x2XdM+d/989Re7aZy35P1X7/7uj4Ppvo30TEdjVfLoEx//qtVhXz5b3Lu96jdpL3wWHbTe7HOvGyyOn37nb7Rnj040JfNielO77+me/9+i2M+B58Mjv9/7qZ3bvq53fg/n3+2/N87P/Se/t1796XvHT/7i8IgECKcqo2mCQPDgkA1oDI0ApDXmFCaIlJwgAmqRAgADREQAMpCokJDDuVc6IFSwbzap5j39Mdge3seXww3uh3W/VnWeWmPmpf/r019/V2W/7xsXy3P3vlpuj/Lew9oLop7IRKz/cekYXs97JwG/BDrd9QcM9Up3T6WUvSjWKcnijxxDhmxl3K0Kq1zjOvt2/L58edW/8b1fN8STrx6/+6v3ef31PL/f//df/PZm/21WJAd3kP/9V7/11xK95QvI9/+++51CZVaDhAyQsI8YqlSEkVAa1TQByihmKqgvTHUJBFogKJxoE8hCJkWU/AsyEHECKKQg1MFgThlmKNHHZrixihHRCkcI337iK1kFv8tl+jyIh/zxLWBiIeyFP+Ye+M5Pm9PmZ4dF5v7X/fr3yau9De7b3WN+6fPX73x3///331e1//f+l/7/56843D/1z/sPcVafu/b/O5N7A=,
    linear_top1: 8ud7Hpv+/ef+7d/y85q21/fs1L/prX/y47/313fVc8U//+1zeqabSn7fvf//+9r8/o2438zGcrV/+o399/q/9BX7Z7yL+d67Zprv32Vzretve/nS0dv//ne6B21UY2uVJCelOrbu+e/96yzMeD58M1u9v7653Tvq5/fgtn/8y/N2bP9ae+t1r94evPb/7i+IgGQPcKo0EQWPCgkB9pLKUQ7vX2FQaYrMwhBHKhiAiHY0VHEtCskqFCqVe6L1Tw7/q55j39Oca//sOX6wfu53W/dmVeH/P2o/36213LTmW//hs3/XOz/Fnuruza5doro9vMVKj88vnaXMd7FxE/BTrfdRYIoQ73T6WZtSjWKetijBxBjE5lzKUqv37vGfv37rd5a43/+7/fN8cTLz7f+zv7+7T9va////df//Zm/+3WJAd/kP39d/9l1Uqd5ajP9v2++/3ub/aTrSycMK5ZrtzFsXsa1z9RT71+7vovTvOpBNk2qpxrG8qzrke09Rsw1DmCLQQj/dFxfj/muNvHZ/qx+lHRCneY33/mKlsuestD+j2Jh/nzLUDiK7zPfeZe+u9Ps8nvZ49nzv7X//r3z6u1De6f3+t+6fP/73x37//331O9//f+l/7/5684HH/lz/sPcdOWu/b/O5NzA=}
  paper,3,0.0: {images: 3925, knn_top1: d0Z6HpvXu8furVzxJ5uO/99sBrVY+HdxqK7n3+TdMYVrn+lTe7adSnxj1+774u76/IOMm0zhNiVVPoh5Z/+JVBfb4bzLuZa7RorrwQD1PQsGMLGSieP//vX7RyG2Q2qQIGcFK7z+me79yiCM+B5sMzv8v7q43bvq5/eA9rn02/N0bP1SSutVr/6XvHD/7i0KgCiBAYgMmWAWDokA1kCM0ApGUlRCUJAAUgAHsBAgiBVocDMpCosBBDMQUqClRIPL6ppj2tdVAd/sfXw0Xvh3W/cnTXFtPnoP3J6/13TGYX73tX/3f7Nljuz67YlcqjK7nIRCRqNOwYWk9qF0G/RHiffQcYpGL/b6WUuSjmKctj7TxDDCxt3C8Ov1+3ePvffLV5adX/eL/fB4wTrwz98TPCu/ddPTfd9/3f7vZm/fxWJEdbkGz8dj3vY1qd56rA/e2ue9XKa1aTzTwAsKs5rFSMOXCTlS4AyDw+qjsvSnSqABo4htwqGapTxkWU0RMg3HMCaaQCxAEhzjnGKNHHZrixmhGRSGXKX35jC9mFu8tJujyIg+k/LWjCIayNbOZf+sZPk8HuY47k5LbW/br3yam9De6f3WJ+6fP373x3r/9331e1//f+lv7/7K48nH/13/sP8Vceu7b/O7N7A=,
    linear_top1: 9886Hpv+m+PO7d/y5puc/9fsxLR56H+746r3//f088Ezl/3zWaefWn/D19/f+/t7Xpms31zkciV1G5x5P/+rVRS/Z7xb69ybwprv2eX/Le/vctGQ2Nv9vnfqRyVWY2LWLUWtK7T/Ge/97wyseBzsM1L8vb+53bvq53/Bsj/8yvNmbP9Se+tX7/8WrPL/zj0BgDiLIao8mVBOagkA9pCIQQLlXlFyQLHMQghDOBAwiDFoEPftC88ZBCO0Y+6lA4Zfq+pz3tUsQ//vefy0Xv7XW/82VeVvPni7XZ2/3DXmU//083v3P5/xnOr7/YzcqrM9vIVCh7M+0YXM9OB1C/h3rfOQYAZCrzTaWUlajyKctmrh1rjw5l3u8Ouzr3HPvXbLd5O8f/8b/fZ5wT7yz98zPz6/V9fafd/+f//vZm/+zWBAd7kP3cd701S0PNZYvr/e2te/XuT3eDjTyE8K5ZrNSsufobty9xTix+rvovTmaoDNoygpyqGeuzrkWe1bYylHcC+aQBpBNh7jvEaN3HZvqxWhGRQGHd2X/mClks/4tP/jyIh/i3L2j6G/StbMZfcJ5Pk9nmY4/h/PbW/f73zam9De6f3eN+6fP/73x////331O1//X+l/7/7q44jD/1z/sPc3cWu7b/ObJzA=}
  paper,4,0.0: {images: 3925, knn_top1: 8cdqHpv3O8fv/d7yY5+e//do1LYJ6H/ybT+z12fUEaV5/8zRe7YZan4P1f7/5uz4fIno+kTEZCldLo259+qB1wezpY3Lu96rVhq7wUPVPQsrMNCSiGH/nH7pV1j14wpWJmelO7z+ne/p+izMeB78MzO+vb6Y3bvK53fg/v38mfN0bP1aW+t1754XvPb/7i8ogECDMIo0uDAejkkARkLI0A7HVmFAYZKIRiADCBAwFAdgQBNBC9sBFCKFc6K1BIJjq5pjz9MXIe3uPWww3uh3X/Ul0eUkPnpH3b0/13V2QX77sXy3Gdfklum/L+h9qLqpLKSGxvZO0YUs9KN0G/hCrfbQ8UtWpfX62OuSzSa8virxxhBGxtzKMrv3/zPPtXfLV5e8f/+b9fN90Trxz9+z/je/X1vK/f9/3f/PZm/+1eJAd3lP/9U///13KdZavvte2++72IaTYDjQSAIMNZroCEkVADkS5hSjQsCCgvTGSJBFAyJpwgE4gCikGAuJkggGEC6YQCEUEB7jluKNHnZr6x2pHRCmPA335jKlkNs9tJujyIg+kxLmjiIfWFfOZfeu7PmdPi445l5/7V/fr36am9De6b32N+YfPX73xzv//331e1//f+lv775q48nD31z/8PcVceu7b/O7NzA=,
    linear_top1: cedqPpv3v+Hv7d/y55ud/9ds3L4v7X2757+393fUM8W3/+xRfLbbSn7P/X//4/r8/4mp/xbGcrFzQp299uqn9QXz57xL+d6bXprP2XF3Ce1vMPCSzFn/7nfqB2PUY0rWJQetK7z7vf/96iDMfBz8MxK8v/6937va53rhv//82vN2aP9ae+t3798evfb/7j+IgHADcIo0nREXDogBfgDKQQbkfFHwYJLAQjBXOBQwmHRSQHGtCocBtDLFY6b1R4Z3K/5z3pfcIf3ueew02u53298nVeF/Pn7317293DXmW/7jsX/1Oz/Fnujv/6z8qDo7vMRD174/86XM9Kg1A/B3rfcQcApEvbT6WbtazSIc9mjhzxjkxn3L86v19/nPvTrP05K+W/+b9fN9yTrj798zvz+/X9Paf/9/9//vJm/23WJgd3lf39d/1l1UqZd7jP/eyu+/2vTT4DrwyEOM5ZvNzFkXsbti5xSjR/rus/TnOpBPE2pp4rH4pbjkeAuZwglHMC6SQi3dNh7jXtONXnYvqx2pHRSmeI/3/mSlst+psJuzyJl/j3L2D6J7/dfeZe+qLPO8n6585V+vbd3/7z36m9Te+f3+J+6fPf73hz///3X1O9//X+lv777q88nD/1j/sPYdcXu7b/G7N7A=}
  shrunk,0,0.0: {images: 3925, knn_top1: 9896Hpv/O+fu/dxy4pu+//dsRJSZ6Htz6S2z7mbVMYV5v8xRe7GNSn7P1d/7Z+z6/Imo3kTEdCxRBog5//upVhfz5b3ruV7yVhLjyQDZfQuqOJOTiPH9vHe7B3w04+LQNUeFOrz+me/96gWMuBzkMzN/v/i53Tvq9/fg/v38m/N07P1aaut179+X/PTr7i8JgFCDcIoUmXAHDokA1kKKQA5NElVCKBJJQhAHABAwiDdoUBMtCosBBCMEI4plYILDuv5jz5MVgd/sOXwwXvx3W/9lwOUmPnpX/70/lvVmQXvtsX+3PxNlpum7JehdoDIpvsxOzpcumYWk96tkG/RDrddwcIpGNXT6+cvSjSKYvjbd1DhCp93CsPr93jbPNWfLV9e9H/+b1fFo0Srz798zfGu//dPKff9/3f/vZm3fzWNGd/0e7cd33381qd5yrF982++5XDbTQQ7QQAIIMArkCAAXAXlS4ByiRGCiwfQASABBAkpBxjCcgygkCEkJAgEHECCSQhFoFhTjjiKNHHYrix2hHRCmfI335iKlmfu9tJujyIg8k1KWDiI6yJbeYf6MRPkdHm949lpvbf//rzzau9He6b3WN+YfPX73x////339O9/fX+lv7/5q49nD/1z/sPcVeeu7b/O5JzA=,
    linear_top1: 9e/6Gp/+v+Pu3d/y9/ue/vfs3r657X+yrbvn/3fVc8Uz98lTeafbWn7b1e77+9p7/pu9/9THdqR3s5z5/u6n3hX757gb696bz5rvzWH7rWvvOfOzyPu/vHe+BykXY7PSJWetI77/ue/5q0TM+BzsM0K9v7u53zvO937gtv38mvN+bf/ae+v17tse7fb77i0BgHCHYIoUmVHeKgkB5hPKQEZNXhHwCbbNUgAXqBigmGZ6UHEtCscJhDIVa6I1RYZ7K/5j25ecB//suXy0fv5XGv9mXeUvLnq/V42/3Djm29fxs3+3PxvFpPj/7YxMqL49vM1Kjfou/4VE9On1C7A3rddRcAIA/XTaWYtaTWKct2L1xBjAx13CgKvx7/CftX/vd5e8H/879fP5QSrz798zvi+739/Cf99/dd//J2/u1WJAd/kf3dd/11RWq997r/vc2u69XOXzaDrTwMMKpQrN7GkXIf9z8xyih/yuseTnTpANo+rlxqGcoz7kXE8ZMgEHEC/SQhldtjzj/EONHGZ3uxehGRCHeI23/mClsuvspPOjyJg+n3L2DiK7StfOZf6IpPs9nm849l6P/X//7zy6u9Le6f3WN+afPX73x////3X1O9//X+lv775q85nD/1z/sPcdefu7b/O5NzA=}
  shrunk,1,0.0: {images: 3925, knn_top1: 88Z6Hhv3u+Psrd3y75u+399MkLZZ7HZ7bL2nx2TdEYVpv+pRW6WZalxPtX7/6u74/Imo+kTBNCVfJolp//upVRf7Zb3Luw6yRpqvyUBZ/QkCMNGTycP3vvfoR3w242bCMGedK7z+2e/96ySs+B7sMxP8vfq52bv69/ag9v38+/N07P1aaut17/63/PT/zisZwFCHUIoUmFETJsgAVhDIUBplEkFCCDBAQiAEKBAwgDNoUJNvCooBRCEVUKalSIZTOppj38Mdge/uOXww3vh3W/U3xOEmPnpu1Tw/1XRmwX7vtXq3G7fVlvl7beh8oDgpvoZGxrcPwYWs9qN0G/RChP5Q8cpGt/T62YPSzSKcnj7J17BAhlzq8LvV+zGPvXfL15aVX/eL8fZ5wSJw7t8z/je7Xd/K/d9/1f/vZm/ezWFEd70Pz9d7/181qdZxvI9Oy++72KbRaCzSQAIooZKFAEEXITkzQAyiB+CKg/CCWpBFo0hpwpAepShEWQkBMgGFECKaQA1MNgbjFmINHHYnqxmhHRDjfI335mKlkds8tJ+jyIg/g9LWjiIfWFfeZf+pxPi8HmY4tF5nae/fr32au9He6b3WN+afP37/x37//339e1//b+l/7/5649nD313/svcWceu7b/O7NzA=,
    linear_top1: c89qHpf2n+Pu7Vv27ru+/9fswL9p7X+ypq33v2f0c8c7/+9xeKbfWl5/lf7/+/v4/qu+/VTEcDX/th15/vux3BT75bxb696bwprr0+VTPelucPCz2NO/rnfuR21WYwLGIWelI7b6ne//7yzs+B98MxK8vb683bvq9/6htv/8i/N2bP9Ya+s177sevfb/7h0QgGCLUYoEmUQeDgsA5pLKAQbkXEFiSJbPQABnOBiwiHZwUPEpCsfDhCMVc+61RoZjqv5j3hfcw//MuXww2r53Ws8nVaV/Pni3VJz//XTm2d/1sX/3Gz/VnO3v7a5+qLo9voVCl/8v34XM/qB1G/B3jPtQcIoClzTK2etojSKcv6jh1zjgplzrMqv97fGLvXbL15e8X/8b1fJ9SSLy7v8zv76719+a+f///f//Ym/ezWJgdjlPz9N791R1qd9bnr/PS/+7WPbzaDrTSMMM5ZrHbkkXMb97dhzmB+qvseTmKpRJg+rtxrCeqz7kWStZMwkHEK/QQG/dNh7j1kONHHY/6x+hHRQnfK23/mClso+stLej0Ih/l3bWBCM7edfeZfurfPs8nuY8/m6nbW/f732am9He6fnWN+a/P/73x////331O1//f+lv7/76843D/1z7svYFc+s7b/ObN3A=}
  shrunk,2,0.0: {images: 3925, knn_top1: 88d6Hpv2++f/7N/y55u+//fsUJe57X/w77+3x2XdM+d//89Re7aZy/5P1f7/7uj4PJvo30TEdjVfLoFx//qtVhfz5b3Lu97ydpL3wWHbbe/GOvCyyOn37n77Rnj04wJfNCelO77ume/9+i2M+B58Mjv937qZ3bvq53fg/n3+2/N87P/Se/t1796XvHT/7i8IgUCLcKo2mCQPDgkA1oDI0ApCXmFCaKnJwgAmqRAgADZUQAMtCokJBDuVc6IlQQbzappj35Mfgf3sfXww3uh3W/VnWeWmPmpf3r019/V2W/7hsXy3P3vlpuj/LewdoLIp7oRKz/cOkYXs97JwG/BDrN9QcM5Up3T6WUvSjWKcnijxxDhmxl3K0Kq17jKvt2/L59edW/8b1fN8STrx6/+6vnef31PL9f//ff/PZm/21WJAd/lP/9V7/111K95QvMt+2++51CRdaDhAwQsI8YqpSEkVAa1TQByihmLqg/THUJBBIgLJRoE8hCJkWUvAsiEHECKKQglIFgTllmKNHHRrqxihHRCmeI337iK1kFv8th+jyIh/zxLWBiIe2FP+Yeet5Pm8vmZ4dF5v6W/fr3yau9De7b3WN+6fPX73x3////31e1//X+l/7/56843D/1z/sPcVaeu/b/O5N7A=,
    linear_top1: 8u97Hpv+/ef+zd/i85q21/fs1L/prH/z47/313fUc8U//+9zeqabSl7ftf//+9r8/o2438zGcrV3+o39//q/9BX7Z7yL+d67Zprv22Vzre9ve/nS0dv//ne6B2zQY2uVJCelOr7u+e/96yzMfD58Mxu9v7653Tvq5/fgtn/8y/N2bP9Se+t1r94evPb/7g+IgGSPcIo0EQWPCgkB9oLKUQ7nX2FQabrMwhBnIhiIiHI0VHEtCskqFCqVe6LxT473q95j3xOcY//sOX6w/q53W/dmVeH/P2oP36213LTmW//h83/XOz/Fnujuza5doro9vMVKj88vnaXM97FwU/BTrfdRYIpQ7zT6WdtSjWKelijBxBjG51zOUqv37vHfv37rd5a43/+7/fNsUTLz7f+zv/+7X9va////df//Zm/+32JAd/kP39d/9lxVqd5anP9vy++73ub3aTrSyUMK5ZrtzFkXsa1z9RD71+7vovTvOpBJg2rpzrG8qzrkeU9Rsw1DmCLQQj/dFxfj/muNvnZ/qx+lHRCneY33/mKluue8tD+j2Jh/nzLUDiK7zdfeZ++u9Ps8nvY49nzv7X//r3z6u1De6f3+t+6fP/73x37//331O9//X+l/7/5684HH/lz/sPcdOWu/b/O5NzA=}
  shrunk,3,0.0: {images: 3925, knn_top1: d0Z6HpvXu8furVzxJ5ue/99sBrXZ+HdxqKvn3+TdMYVvn+lTe7KdTnwn1/774u76/IOMm0zhNiVVPoh5Z/+JVhfb4bzLuZa7RprvwQDVPQsGMLGSieP//vX7R2G2Q2qUJGcFK7z+me79yiCM+B7sMxv8vzq43bvq5/eA9rn02/N0bP1SSusVr/4XvHD/7i8KgCCDAagMmGAUDokA1kCM0ApGUkRCUJAAUgAHsBQAiBVocDcpCosBBDsQUqCFRoPLyppj2tcVAd/sfXw0Xvx3W/cnTXFtPnoP3J6/13TGYX72tX/3f7Nljuz67YlcqjI7nIRCRqNOwZWk9qF0G/RHiffQcY5WL/T6WU+CjmKcvj7TxDDQxl3C8Ov3+3ePtffLV5K9X+eL/fB4wTrwz98TPCu9VdPTfd1/3frvZm/fxWNEd7kGzcdj3va1qd56rA/e+ue9XKa1aTzBQAsK85qFSMOXiTlS4AyDw+qjsvSnSKABg8htwrGapS5kWU0BMgnHMCKaQCxAEhTjnGKNHHZvixGhGRSGXIX35jC1mVustJujyIg+k/LWjiIayNbOZf+oZPk8nmY47l5LbW/br3yam9De6f3WN+7fP373x3r/9331e1//f+l/7/7K48nD/13/sPcVceu7b/O7J7A=,
    linear_top1: 9886Hpv+m+PO7d/25puc/9fszLR56H8767r3//f088E3l/3zXaefWn/D19/f+/t7Xpms/1zgciV1O5x9N/+rVRS/Z7zb69ybwprv2eX/Le/vc9GSyNv9/nfqRy1WY2LWLUWtK7T/Ge/97wyseBzsMxL8vb+53bvq5//Bsj/8yvN+bP9Se+tX7/8WrPJ7zj0BgDiJIao0mVBPKgkA9pDIQQLlXlFyQLHMQghHOBAwiDN4EPHtC88ZBCO0Y+61Q4Z/q+5z3tUMZ//vefy0Xv7XW/8mVeVvPnq/XZ2/3DTmU3/083v3P5/xnOp7/YxcqrI9vIVCh7ou1YXs9OB1C/hzrfOQIARCjzTa2UlajyKctmrh1pjw5n3u8uuzr3HPvXbLd5O8f/8b3fZ9wT7yz98zPz6/V9fafd/+f//tZm/+z2FAd7kP3cd781S0vN5avr/e2te/XuT3aDjTyE8K5ZrFSsufobty8xTyx+qvovTmaoDNIygpyqGavz7kWW1TYyFHcC+aQhpBNh7jvEaN3HZvqx2hGRQGHd2X/mClks/4sP+jyIg/i3L2j6E/StfMdf8JbPk9nmY4/h/PbW/f732am9De6f3eN+6fP373x////331O1//X+l/7/7q44jD/1z/svc3ceu7b/ObJzA=}
  shrunk,4,0.0: {images: 3925, knn_top1: 8cdqHpv3O8fv/d7yY5+e//do1LYJ7H9y7T+z12fUEaV798zRerYZan4P1f7/5uz4fIno+kTEZClXKo251+qB1weyJa3Lu96rVhq70UPdLQsrMNCSiHH/nH7rV1j14wpWJmelO7z+ne/p6izM+B7sMzO/vb6Y3bvK53bg/v38mfN07P1aW+t1754XvHb/7i8ogGCCMIokuCAbjgkAVkLI0A7HVmFAYZCIRiADABAghAdgQBMBC9sBFCKFc6K1DIJjqppjz4IXge3uPWww3uh3W/Ul0OUkPnpH3L0/1nV2QX77sXy3G+fllum/L+h8qLqpjISG3vZOwYUs9IN0G/hCrPbQ8UtWpfX62OuSzya8virxxhBmxtzKsKv3/zPPtXPLVpe9X/+b9fN90Xrx79+z/je/X1vK/f9/3//PZm//3eNAd/lP/9U///13KdZavvte2e+72IaXYDrQSAIINZroCEkVATkS5hSjQuCigvTWSJBFAyIpwgE4gSikGAuJkggGEC6YQCEUEB7jlOKNXnZrqx2pHRCmPA335jK1kNs9tJujyIg+gxbGjiI/WFfOYfeu7PmcPi455l5/bV/fr36am9je6b32N+YfPX73xzv//331e1//X+lv775q48nH31z/8PcVceu/b/O7NzA=,
    linear_top1: cedqnpv/v+Hv7d/y55uc/9ds3L4v7X2557+X93fUs8W3/+xRfKbbSn7P/3//6/j8/42p/xbGcrFzQp299uqn/Qfz57xL+d6bH5rPyWF/Te1vMPCSzVn/7nfqB2PUY0pSJAelO7z7ve/96gDMfB38MxK8v76537vK53rhv//82vN2aP9ae6t1798evfb/7j+IgFADcIo0nREXDggAXgDKQQbkfFHwYJLBQjAfOBSgmHRTQHAtCocBtDJEY67xR4Z3K/5z3pedIf3uOWw02mp3298nVeF/Pn7317293DVm2/7jsX/1Oz/Fnqjv/6z9qDo5vMTDx74/86XM9ag1A/B3rfcQcApEvbT6WbtazSKc9mjhzxjExn3L86v19/nPvTrP09K+W/+b9fN9yTrj798zvz+/X9Paf/9/9//vJm/+3WJgd3lf39d/1l1UqZd7jP/eyu+/2PaT4DrwyEMM5ZvNzFEXsbtz5xSjx/qus+TnOpBPE2pp4rH4pbjkeAsZwglHsC6TQi3dNh7jXtONXnY/ux2tHRSmeI/X/iSlst+tsJ+zyJl/j3L2DqJ73dbOZe+qLPO8n+585V+vbd3/7z26m9Te6f3+N+6fPX73h3///3X1O1//X+lv777q88nD/1j/sPYdcXu7b/G7N7A=}
  uota_robust,0,0.0: {images: 3925, knn_top1: dc96Ppv3O+fu/dxy45u+//dsQJQZ6Htz6S2j5mbVMYH5v8xRe7CJSnzP1d/7Zmz6/Imo3kTAdC1zBogp9/upVhfz5b3ruR6yVhLDyQDZPQuqOLGTiHP3vHWrB3wU4+JQNUeFOrz+me/96gXMuBzkMzN/vfm53zvq9/fg/nn8m/N07P1aaut179+X/PTr7i8JgFCCcJoGGXAHDqkAxkCIQA5NElVCKDJJQgAHABAwiDdoUBMtCosBBCMEI4plQILDuv5jzpMVgd/sOXwwXvx3W99lwOUmPnpX/b0/lnVmSX/tsX23PxNlpsm7LehcoTIrvsxOzpcuGYWk96tkG/RC7NdwcIpGJXT6+YvSjSKYvjLdxDhCpt3A8Pr/3jSPNWfLV9e9H/+b1fFo0Srz798z/Gu//dPKff9/3f/vZm3fzWNGfv0e78d33381qd5wjE992++5XCbTQQ7QQAIIMArkCMAXAXlS4ByiRmCqw/QASABBAkphxhCYgy4kCEsJAgEHECCSACFoEhTjjiKNHHcrix2hHRCmfI335iKlmfuttJOjyIg8l1KWDiI6yNbeZf6MRPkdGm949lrvbf/frzzau9De6b3WN+afPX73x////339O9/fX+lv7/5q49nD/1z/sPcVeeu7b/O5JzA=,
    linear_top1: 9e96Gp/un+Pu3d/y97ue/vfs3ra57X+y77vn/3fVc8cz90lTeafbSn7b1c77+/p/fpu5/9THdqR3s5z5/u6n3hX757gb696bz5rnzWH7rWv/OfOzyPu/vHe+BykXY6PSJWetI77+ue/5q0XM+BzsMwK9v/u53zvK937gtv38mPN+bP/4e+v17t8e/fb/7i0BgHCHcIoUmVHfKgkB5hPKQEbtXhHwAb7NVgIXqBigiGJ6UHNtCscJBDIVS6Y1RYZzK/5j25ech//suXy0fv5XGv9nXeV/Ln6/V42/3DzmW3fxs3+3PxvFhPn/76xMqL49vE1Kjfou/4VE9Pn1C/A3rddRcAIA/XTa2YsaTWKct2L1xBhAx13ikKvx7/CfvX/vd5e8H/8b9fN5QSrz798zvi+739/Kf/9/dd//Jm/u1WJAd/kf3dd/11RUuf9ar3vU2u69XOXzaDrSwMMO9YrN7CkXIf9z8xyih/yuseTnTpAJs+rlxqGcoz7mXE8ZMgEHEC/SQh1dtj7j/EKNHmZ3uxehGRCGeI23/mClsuv8pPOjyJg+n3L2DiK7atfOZf6IJPs9nm889l6P/f//7zy6u9Le6f2WN+afPX735////3X1O9/fX+lv775q84nD/13/sPcdefu7b/O5NzA=}
  uota_robust,1,0.0: {images: 3925, knn_top1: 88d6Hhv3u+Psrd3y75ue399M0rZ57XZ7bL3jx2TdEYVtv8pRW7WZanxHtX776u76/Imo2kTBNiVfJolp9/upVRfbZb3Lqw6yRpqvyUBZ/QkCMtGTycP2vvfqx3w04yLCMGedK7z+2e/96ySM+h78MxN8vfq53bv69/aA9v386/N07P1aaut17/63/PT/zisZwECBcIoUmHETJkgARhDIUBptUkFADDBAQgAEOBAwgDNoULNtCooBRCEVcaalSIZDOppj38MVge/uOXww3vx3W/U3xOEmPnpm1T0/1HRmwX7/9Xr3G7f1lvl7beh8oDgpvIRHxrcOwYWs9qN0G/QGhf9Q+8JGt/T62YPSzSKcnj7p1bBAh1zq8LvV+zGPvWfL15adX/eL8fZ5wSJy7t8z/ie7Xd/K/d9/1f/vZm/ezWFEd70Pz9cz/183udZxvJ9Oy++72KbRaCzSSAoooZKlAEUXITkzQAyiB2CKg+SiWpBNo0hpwpQehSxGWQkBMgGFECKaQA1IFgTjlkINHHZnqxmhFRDjfI335iKlkds8tJ+jyIg/g9LWjiIbWFfeZf+txPi8HmY4tF5nae/fr3yau9He6b3WN+afP37/x3///339e1//f+lv7/5649nD313/8PcXceu7b/O7NzA=,
    linear_top1: 889qHpf2n+Pu7Vv277u+/9/ozL9t7X+ypq33v2f0Y8c//+9xeKbfWl5f1f77+/t4/ou+/VTEciX/th15/vux3BT757xb69ybwprr02VTPaluMPCz2VO/vnfuB21WYwrHIW+tK7b6ne//qwzs+B18MxK8vb6837nq9/6htv/8i/N2bP9Ya+s177kevfb/7j0QgGCLUYoEmUSeTgsA5pLKAQbkXAFiSJaPQBBnOBgwiDZwUPEpCsfDxCMVc+61RoZzqt5j3pPc4//suXww2r53Ws8nVaV/Png3VJz//XTmWd/1tX/3Gz/VnO3/7a4+qLg9voVClf8v34XM/qB1G/B3rLtQeIoGlzTK2et4jSKcvujh1zjgplzvMKv/7fGLvX7L95e8X/8b/fJ5SSLy/v8zvz6719+a+f///f//Ym/ezWJAdjlPz9N791RVud9bnr/fS/+7WPbzaDrTSMMMpZrPTkkXIb97dgzmB+qvseTmKpRJg+jtwrSeqz7kWStZMwEHEC7QQG/dNh7j1kONPHY/6x+hHRSnfK23/mClmo+stLOj0Ih/l3bWBKM7edfeZfupfPs8nuY8/m6vbW/f732am9He7/3WF+a/P373x/v//331e1//f+lv7/7+84nD/13/svYFc+s7b/ObN3A=}
  uota_robust,2,0.0: {images: 3925, knn_top1: 8+d6Hpv2++f/7N6y55u+//fsUJc57X/w77+3x2X9s+d/989Re7aZy35P1X7/7ur4PovoX0TEdjVfLoFx//qt1hXz5b3Lu96jdpL3wWHbbe7HOvCyyOn37Hb7Vnj040JfNCelO77+me/9+i2M+B58Mjv9376Z3bvq5/fg/n3+2/d87P/SW/t1796XvHT/7i8IgECKcKo2mAQPDgkA1sDMUApCXmFCaKiJwgAmqRAgADZUQCMpCokJDDuVcyIFQwbzappj35Mdgf3seXww3uh3W/VnW+WmPmpf3r01/fV2W/7lsXy3P3vlluj/Law9obIp7IRKz/cOkYXs97JwG/BDrN9QcM9Up3T6WUvSjWKcnirxxDhmxl3K0Kq1zjOvt2/L59edX/8b1fN8STrx7/+6vneZ31PL/f//Vf/vZm/21WJAd/kP38V7/111Kd5QvMt+2++51CRdaDhAyQsI8YqtSEkVAK1TQByihmKqgvTDUJBFAgLJRqE8hCpkWU/AoiEHECKKQg1AFgThlmKNHHZvqxihHRCkcI337iKlkFv8thujyIh/xxLWBiIe2FP+YeaN5Pm8vmY4dF5P7W/fr3yau9De7b3WN+6fPX7/53////31O1//X+l/7/56843D/1z/sPcVaeu/b/O5N7A=,
    linear_top1: 8u97Hpv+/ef+zd/i85q21/fs1L/prX/y47/313fUc8U//+9zeqabSn7ftf//+9r8/o2839zGcrV/+o399/q/9BX757yL+d67Zprv12Fzre9ve/HS0dv//ne6B2zQY2uVJGelOr7uue/96yzMeD58Mxu9v7653bvq5/fgtn/8y/N+bP/Se+t1r94evPb/7g8IwGQP8Ko0EQWPCgkB9pLKUQ7vX0HQaZrMwhBGKhiAiHY0VHEtCs0qFDqVc6LxTw73q55j3xuca//sOX6w/q53W/dmVeH/Pmov36213LTmW//hsX/XOz/Fju7uza5doLo9vMVKj88vnaXM97FwU/BTrfdRQIpQ/zTaWdtSjWKelijBxhjG51zOUqv37vGfv37rd5a43/+7/fNscTLz7f+zv7+7T9va////df//Zm/+32JAd/kP39d/91xVqd5SnP9v2++72ub/aTvSyUMK5ZrtzFkXsa1z9RD71/7vovTvOpBNk2rpxrG8uzrkeU/Rsw1DmCLQQj/dFxfj/kuNvHZvox2lHRCneY/3/mKlssestD+j2Jh/nzLUDyK7TdfeZ++u9Ps8nvZ49nzv7X//r3z6u1De6f3+t+6fP/73x37//331O9/fX+l/7/5684HH/lz/8PcdOWu/b/O5NzA=}
  uota_robust,3,0.0: {images: 3925, knn_top1: d0Z6Hpv2v+furVzxJ5ue/99sBrVY+HdxqOjj3+TdMYVrv+lTe7adSnwj1/774u76/IOMm0zBNiVVLoh5Z/+JVBeb4bzLuZa7RorPwQDVPQsGMLGSyWP//vX7RyC2Q2qQJGcFK7z+me79yiCM+B7sMzP9v7q43bvq5/eB9rn02/N07P1SSutVr/6XvHD/7i8KgCCAAYgcmWAWDqkA1kCMUApGUlRCUJAAUgAHsBQgiBFoUDMpCosBRDMQUqCFRIPLappj2tcVAd/sfXw0Xvx3W/cnTXFtPnpP3J4/13TGYX72tX/3f7Nljuz67Y1cqjM7HIRC1qNOwYWk9qF0G/RHiffQcY5WL/b6WU+CjmKcvjrT1DBQxl3K8Ov1+zePvffJV5K9X/eL9fB4wTrwz98TPCu/VdPSfd9/3frvZm//xWNEd7kGzcdj3vY1qd56rA/e2ue9XKa3aDzRQAsKs5rFSMOXiTlSwAyDw+qjsvSnQqBBA4gvwrGapShkWU0RMwnHcCKaQCxAEhzjnGKNHHZvixGhGRSGfKXz5jC1mVu8tJujyIg8k/LWjCIayNbOZf+sZPk8HmY45l7LbW/br3yau9De6f3WN+7fP373x3r/9331O1//f+l/7/7K48nD/13/sPcVceu7b/O7J7A=,
    linear_top1: 9886Htv+m+PO7d/y5pue/9/szLR56X8746r3//f088Ezt/3zeaOfWn3D19/f+7p7X5ms/1zgciV1e5x9N/+rVRTf57zb69ybwprv2eX/Le/vctGa2Nv9/nfqRy1WY2LSLUWtIrT/Ge/97wyseBzsM1L8vb+53bvq5/7Bsj/8yvN2bP9Se+tX7v8WrPJ7zj0BgDiJIao0mVBPagkA9pDIQQLlXlFyQLHMQghDOBAwiDF4EPXtC88ZBCO0Y+61A4Z/q/5z3tEMQ//vefy0Xv7XW/8mR+VvPnq/XZ2/3DXmU//083v3P5/1nOr7/YxcqrM9vIVCh7s+1YXM9OD1C/h3rfOQYARCrzTaWUlaryKctmLB1pjw5n3usuuzrXHPvXbLd4K8f/8b3fZ94T7yz98zPz6/V9fafd/+d//vZm/+zWNAd7kP3dd781S0vN5Yvr/e2te/XuTzeDzTyE0K5ZrFSsufobty8xTy1+qvovTmaoBNoygpyrGfvz7kWW1TYylHcC+aQBhFNh7jtEKN3HZvqx2jGRQGHZ2X/mClks/4tP+jyIg/i3b2j6E/WtbMZf8JbPk8nmY4/h/PbW/f732am9De6f3eN+6fP/73x////331O1//X+l/7/7q44jD/1z/sPc3ceu7b/O7JzA=}
  uota_robust,4,0.0: {images: 3925, knn_top1: 8cdqHpv3O8fv/d7yY5+e//do1LYJ7H/6bT+z1mfUEaX7v8zRerYZan4P1f7/5uz4fIno+kTEZClVKo251+qB1weyZY3Lu96rVpq70UPVOQsrMNCSiWH/nH7pR1j04wpWJmelO7zune/p6izM+B7sMzO+vbqY3bvK53bg/v38mfN07P1aW+t1754XvPb/7i4ogGCCMIo0ODAaDkkAVkLI0A7HVmFAYZLIRgADABAghAVgQBNBC5sBFCKFc6K1TIJjq5pjz9cVAe3uPWww3uh3X/Ul0eUkPnpH3L0/1nV2QX77sXz3GcdklumvL+h8qLqprISGxvZO0YUs9IN0G/hCrPfQ8U9WJfX72OuSzSa4vmrxxjBWxtzKsKv3/zPPtXfLV5e9X/eb9fN90Wrx79+z/je/X1vK/f9/3f/PZm/+3eJAd3lP/9V//913Kddavvte2e+70IaXYDrQQgIINZroCEkVATkS5hSjQuCiguSGSJBFAyIpwoE4gSikGAuJEggGECqQQCEUEB7jlOKNXnZr6x2pHRCmPA335nK1kNs9tJuzyIg+kxbGjiI/WFfOZfeu7PmdPi445l5/bV/fr36am9De6b32N+YfPX73xzv//331e9//f+lv775q48nH31z/8PcVceu/b/O7N7A=,
    linear_top1: ced6Ppv/v+H/7d/y55uc/9fs3L4v7X275b6X93fUs8Wz/+xRfKbbSn7P/f//6/r9/42p/xbCcqFzUp299uq3dRezY7xL+d6bH5rPyWF3CW1vMPCSzFn/7nfqB2PUY0rWJQelK7z7ve/96gDsfBz8MxK8v/653zvK537hv//82vN2aP9ae+t1798evfb/7j+IgFALcIo0nREfDogBXgDKQQbkXFHwYJLAQjBfOBSgmHRRQHFtCocBtDJVY67xR4ZzK/5z3pfdIf3uOWw02mp3298nVeV/Pn7317293DVmW/7jsX/1Oz/Fnqjv76z8qDo7PMTDx7o/86XM9Og1A/B3r/cQcApEvbT6WbtazSKctmrhzxjE533Ls6vx9/nfvTLL05K+W/+b9fN9yTrj798zvz+/X9Paf/9/9//vZm/23WJgd3lf39d/1l1UqZd7jv/eyu+/2vTX4DrwyEMM5ZvNTFEXsbty5xSjR/rus+TnOpBPE2op4rH5pajneAuZwglHsC6TQi3dNh7jXNONXnYvqx2pHRSmeI/3/mSlst+tsJuz2Jl9j3L2DqN73NfOZe+qLPO4n6585V+vbd3/7z26m9Te6f32N+6fPX73h3///3X1O9//X+lv777q88nD/1j/sPYdcXu7b/G7N7A=}
  uota_robust,5,0.0: {images: 3925, knn_top1: c8d6Hhv3M/b9bZ/y45ue3/dMELc67Hvyb7+jx2bVMYX9v81Re6SZS34P1f77bmz4/InIu0TEdC0dLoh5p/qrVhWz573LuRahhhKC0WOLOQsPStGTyGH1rHbrV1h046oHNUWXKq7+ne/J6gQMMAzsMzP/vTiZ3bva9veA/v38mfNw7P1aSqt175wXnHLp7i8IgFADMooGmHACTIgA1kDYUBbEWkVCIALAQiAnoBAAjDBwQBN9CokJVCMEc6KFTIZDKp5jy8IVxf3sOXyxnvh3W9Vn0HVmDnpf3rw/3HRWQX7QsXm3P5fl1vu9rex8oDKrHo4Hx7YvgYUM96F4G7BDrPdw8YpmtXDaWcOS3yKonyrxRjBExl3CMLvX+jDvtW/LR9e9Xv+L0fN8wTrx298zvjOfXdvLff893//vZm//32PCf7kP/dN5938zq95Svv9cW+/52KYRICJQQAoMMArAAEQWALkSwByigUBCAMQiABBBAgBBhgAcAAhEAAkAggkGASKYQCVQEBTjnmaNXGZzqxmpHRCGOI33tmC1ENuttJuzyIh/gxLWjiIbSRfOZf6IRPk8Gm549hr7bX/fr3yau9He6b3+N+afPX7/xzr//331O1//X+lv7/5788nD31z/sPcVces7b/O5NzA=,
    linear_top1: cc96Hpv+s+f/7Z/wd5u+19fO3LVprXv66/zn/2bUM8c/88tx/aaYSn7Ntf77evp4/4n5/xzCcO1Uv4x5/vqrfBX3Y7zb6dybh5rP22VbrW9/aPO6aVn/vneqB21XYwsGJUWpK6T/Oe/5iyTMOCxsM3vtvT6d3Tv65v6C9vX8i/d67f9S76vV/94X+XD97g8IgGDDcKocmTEPTAlFYhLCRIZmfEXkAZrCEzhnGByAjFRgEPcvCo8JBCIVY6K1Tob7iv5jy9eNYf38uXwwvrjXWt8mXeF/Lnj235393TxG2/vj8Xv3O/vVlv7v/ax9oD+5HszCzZ4/343E9qAZC/BXrdNwUApAnTTaUc9aj2KMtyrhXrDExl3CkKvz93HftXrrd5e5X/+b9fJ9aTrj/98zrz+7X9Paf/9/9///Zm7u3WLCdv1P38d99l92q35bvf/fW++72vSxeDLUQkEMIwqNbEkWMf865wyyh/z+sfDkCpBJE2QtpqEcrArkXA0RIgFHMyrKYknVlhThnGqNXmZnuxWhGRDGWK2zv2DlMuessL/7yIg/g1LXDyL72dfeZeeqNvM8mkZ49j7HbV3f73y7u9De6f3+N+6fP/735/r//3X1O1/+X+1v7/7q88HX/1z/sP8dcWu7b/GZJzA=}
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
    num_crops: [2, 10]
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
