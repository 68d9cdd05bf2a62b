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
  paper,0,0.0: {warmup_loss: 6.133739928676658, weight_ess: 0.9642}
  paper,1,0.0: {warmup_loss: 6.079704996657698, weight_ess: 0.9641}
  paper,2,0.0: {warmup_loss: 6.093620136992572, weight_ess: 0.9658}
  shrunk,0,0.0: {warmup_loss: 6.133739928676658, weight_ess: 0.9565}
  shrunk,1,0.0: {warmup_loss: 6.079704996657698, weight_ess: 0.9589}
  shrunk,2,0.0: {warmup_loss: 6.093620136992572, weight_ess: 0.955}
  uota_robust,0,0.0: {warmup_loss: 6.133739928676658, weight_ess: 0.9875}
  uota_robust,1,0.0: {warmup_loss: 6.079704996657698, weight_ess: 0.9884}
  uota_robust,2,0.0: {warmup_loss: 6.093620136992572, weight_ess: 0.9888}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: d89yPpvXO+fu/dxy45u+//dsEJSZ6Htz6S2z5mbVMYH5v8xRe7CJSnzP1d/7Zuz6fImo2kTEdC1zDokp/fupVhfz5b3ruV7yVhLjyQD5LQuqOrGTiHH9vHW7B3w04+LQNUeFKrz+me/96gWMuBzkMzM/vfm53zvq9/fgfnn8m/N07P1aaut179+X/PTr7i8JgFCCcIoEGXAHDikAxkDIUA5NElVCKBJBQiAHABAwiDdoUBMtCosBRAMEM4plQILTuv5jzpNVgf/sOXw0Xvx3W/9k4OUmPnpX/b0/lnVmQXvtsX23HxNlpum/LehcoTK7vs5OzpYuGcWk9qtkG/RCrddwcIpGpXT6+YuSjSKYvjbdxjhAp9zAsvr92hSPNWfLV5e9H/eb1fBo0Srz798z/Gu//dPKff9/3f/vZm3fzWNGdv0e78d33381qd5yrF992++5XDbTQQ7QQAIIMArkCEAXAXlS4ByiRGCiwfQASABBAkplxhCYgy4kAEsJAgEHECCQAAVoEBTjhiKNHHcrix2hHRCmfI335iKlmfuttJujyIg8k1KWDiIayNbcZf6MRPkdGm94/lrvbf/frzyau9De6b3WN+SfPX73x3///331O9/fX+lv7/5q59nD/1z/sPcVceu7b/O5JzA=,
    linear_top1: 9e/6Gp/+n+Pu3d/y97uO/vfs3rQ57X+y7bvn/3fVc8Uz98nTeafbTn7b1c77+/p7/pu5/9THdqR3s5z5/u6n3hX757gb696ax5LnzWH7revvOfOzyPu/vHe+B2kXYyPSJWetI77+ue/5q0XM+Bz8MwO9v/u53zvO937gtn38mvN+6P94e+v17t8e7fb77i8BgHCHYIoUmVFWKgkB5hPOQEbtXhHwAbbNUgAXqBigmGZ6UHNtCscJhDIVY6Y1RYZ7Kv5j25ech//suXy0fv5XGv9nXeVvLnq3V42/3DjmW/fhs3+3PxvFhPn/76xMqL49vM1Kjfpu/4VE9Pn1C/Q3rddRcAIA1XTaScsaTWKct2L1zBjAxl3CkKvx7/CftX/vd5K8H/8b9fP5QSrz798zvi+739/Kf/9/dd//Jm/u1WJAd/ke3dd/11Rwqf9br/vU2u69XOXyaDrSwMMK5YrN7CkXIf9z8xyih/yuseTnTpQJs+rlxqGcoz7mXE9ZMgEHEC/SQp1dtj7j/AKNHmZ3uxehGRCGeI23/mClsu/8pNOjyJg+n3L2DyK7atfOZf6IJPs9nm88/l6P/X//7zy6u9De6f2WN+afPX735////3X1O9//X+lv775q84nD/13/sPcdefu7b/O5NzA=}
  baseline,1,0.0: {images: 3925, knn_top1: c8ZqHpv3O+Psrd3y75ue3/9MkrZZ7XZzbL2jx2TdEYXtv+pRW7WZalxPtX7/6+74/JGo2kThNCVbJolp9/upVRe7Zb3Luw6yRpqvyUBZ/QkGMPGTycP3vvfox3w24ybCIGedK7z+2e/96wSs+h7sMxP8vfq52bv69/eB9v386/N07P1aaut17/63/PT/zisZwECBcIoWmFEDJsgAVhDIUBplEkFCLDBIQiAFOBAwkDNoUBMtCooBRCEVcK6lSIZTOppj18Mdge/uOXww3vh3W/U3ROEmPnpu1Tw/1XRmwX7v9Xq3G7fVlvl7beg8qDgpvIRDhrcPwYWs9qN0G+QGjPZQ+8pGt/T62YPSzSKcnj7px7BBh1zq8LvV+zGPvXfL15adX/+L8fZ9wSJw7t8z/qe739/K/d9/1f/vZm/ezWFEd70Pz9cz/183udZRvJ9Oy++62KbTaCzSSAoq4ZKlAEUWIXkzQgyih2CKg+CCWpBPo0hpwpQepChEWQkBMgGFECKaQA1IFjbjhkINHHYnqxmhFRTjfI335iKlkds8tJ+jyIg/g9LWjiIbWFfeZf+txPi8HmY4tF5nae/fr3yau9He+b3WN+afP37/xz///339e1//f+lv7/5649nD313/8vcVceu/b/G7N7A=,
    linear_top1: 889qHpf2n+Puzd/277u+/9fozL9p7H+ypq33v2f0c8c7/+9xeqbfWl4flf77+/t4/ou8/VTEcjX/th15/vqx3BT747xb696bwprr0+VTPelucPCz2dP/rnfuT21WYwrGIW+lK7b+ne//qwzs+B18MxKsvb682bnq9/6htv/8i/N2bP9ae+s177sevfb/7j0QgGCLUYoUmRCeTgsA5pLKAQbkXAFiSJbOQBBnOBgwiHZwUPEpCsfjxCMVc861R4Zzqt5j2tPc4//suXww3r53Ws8nVaV/Png3VJz//XTmWd/1tX/3Pj/VnOzv7a4+qLg9voVClf8v34XM/qB1G/B3rftQcIpGlzTK2et6jSKcvujh1zjwpnzvMKv97fGLvX7L15e8X/8b/fJ9SSLy7/8zvz+719+a+f///f//Ym/ezWJAdrlPz9N791RVud5bnr/PS/+7WPbzaDrTSMMM5ZrHTkkXMb97dhzmB+qvseTmKpRJg+jtxrSeqz7kWStZMwEHEC7QQG/dNh7j1kONPHY/qx+hHRSnfK+3/mClmo+stJer0Ih/l/bWBuM7edfeZfupZPs8nmY8/G6nbW/f7326m9He6f3WF+a/P373x/v//331e1//f+ln5/5+443D/1z/svYVM+u7b/ObN3A=}
  baseline,2,0.0: {images: 3925, knn_top1: 8+d6Hpv2++f/7N6y45u+//fsUJc57X/w77+312X9M+d//89Re7aZy35P1f7/7uj4vpvo30TEdjVfLoEx//qt1hXz5b3Lu96jdpL3wWPbTW7HOvGyyOn37Hb7Vnj040JfNCelO77+me/9+i2M+B58Mjv937qZ3bvq5/fg/n3+2/d87P/SW/91796XvHz/7i8IgECCcKo22CALDgkA1sDMUApHXmFCaKmBwgAmqRAgADRUQCMpCokJDDuVc6IlQYfzKppj39Mdgf3seXww3uh3W/dnWfWmPmpf3r019PV2W/7hsXy3P3vlpuj/LewdqbIp7oRKz/cOkYXs97JwG/BDrd9QcM9Up3T6WUvSjWKcnirzxDhmhl3K0Kq17jOvN2/L55edX/8b1fN8STrx6/+6rned39PL9f//Vf/PZm/21WJAd/lP38V7/111K95QvI9++++51CZdaDhAyQsI8YqkSEkVAK1TQByihmKqgvTHUJBFAgqJxqE8hCpkWUvAoiEGECKKQglIFgThnkINHHZrqxihHRCkcI337iKlkFv8thujyIh/zxLWBiIe2FP+Ye6M5Pm8PmY4dF5P7W/fr3yau9De7b3WN+6fPX7/53////31O1//f+l/7/56+4XD/1z/sPcVaeu/b/O5N7A=,
    linear_top1: 8u97Hpv+/ef/zd/i85q21/fs1L/prH/747/313fUc8U//+9zeKabSn7ftf//+9r8/om438zGcrV3+o399/q/9BX757yL+d6bZprv32Vzre9re/HT0dv/7ne6B21QY2uVJCelOr7uue/96yzM+D58M1u9v7653Tvq5/fgtn/8z/N+bP9ae+t1r94evPb/7g+IgGQPcLo0EQWPCggB9pLKUQ7vX2FQaZrMwhBmKhiIiHY0VHEtCskqFCqVcqLxTw73q95j3xOca//sOX6wfu53W/dmVeH/P2oP36293LXmW//hs3/XOz/Fnuruza5doro9vsVKj84vnaXMd7H1U/BTrf9RQIpQ/zT6WdtSjWKclijBxhjW5l3OU+P37vOfv37rd5a43/+7/fN8UTLz7f+zv/+7T9va////9f//Zm/+32Jgd/kP3dd/911Uqd5SnP9vy++72ub/aDrSyMMK5ZrtzFkXsa1z9RD71+7vovTvOpBNg2qpxrG8qz7keU/Rsw1DmCLQQj/dFxfj/kuNvHbvox2lHRCneY/3/mKlssestD+j2Jh/nzLUDyK7TffeZe+u9Ps8nvZ49nzv7X//r3z6u1De6f3+t+6fP/73x37//331O1/fX+l/7/5684HH/lz/sPcdOWu/b/O5N7A=}
  paper,0,0.0: {images: 3925, knn_top1: d896PpvfO+fufdxy45u+//dsVLSZ6nt76S2z7mbVMYB5v8xRe7SJSn7P1d/7Z+z6/Imp2kTAdCx3Jogp9fupVhfz5b3ruV7yVhLDyQDZfQuqOLOTqPP/vHWrB1w04+LQNUeFKrz+me/96gXMuBzkMzN/v/u53Tvq93fg/v38m/N07P1aaut179+X/PTr7i8JgFCCcJoEGXAHTikAxkDIQApNElVCKBJBQgAHAhAwiBdoUBMtCosBBCMEM4plYILDuv5jzpMVgd/sOXwwXvx3W/9lxOUmLnpX/70/lnVmSXvtsX+3PxNlpsm7LehdoDIrvsxOzrYuGYWk96tkG/RCrddwcIpGJXT6eYvajSKYvjbd1ThCp93C8Pr93jSPNWfLV5e9H/+b1fFo1Srz798zdGu/3dPKff9/3f/vZm3fz2NGdv0e7cd33381qd5yrE9c2++53CbTQQ7QQAIIMQrECIAXAXlS4ByiRmCqwfQASABBAkpBxhCYgy4kCEsJAgEHECDSAgFoFBTjhiKNHHYrix2hHRCmfI335iKlmfuttJujyIg8k1KWDiI7yJbeZf6MRPkdGm949lpvbf/frzzau9He6b3WN+afPX73x3///339O9/fX+lv7/5q49nD/1z/sPcVeeu7b/O5JzA=,
    linear_top1: 9e/6Gp/+v+Pu3d/y/7ue/vfs3r457X+yrbvn/3fVc8Uz90nTeafbWn7b1c77+/p7/pu9/9THdqV3s4z5/u6n3hX757gb696bx5LnzWHbrWrvOfOz6Pu/vHe+BykXY6PSJWetI77/ue/5q0XM+BzsM0K9v7u53zvO537gtv38mvN+6f/Ye+v17tse7fb77i0BgHCHYIoUmVFWKgkB5hPKAEZNXhHwAbbNUgAXqBigmGZ6UHMtCscJBDIFa6I1RYZ7K/5j25ecB//suXy8fv5XGv9mXeVvLn63V42/3DjmW/fxs3+3PxvFpPn/76xNqDY9vM1Kjfpu+4VE9On1C/A3rddRcAIA/XTaycsaTeKct2L1xBjAxl3Cgav57/CftX/vd5e8X/879fP5QSry798zvi+739/Kf/9/dd//Jm/u1WJAd/ke3dd/11R0q99bv/vc2u69XOXzaDrTwMMOpYrN7GkfIf978xyih/yuseTnTpAJo+rtxqWcoz7mTE8ZcoEHEC/SQhldtx7j/EKNHGZ3uxWhGRSHeI23/mClsuv8pPOjyJg+n3L2DyK7StfOZf6IJPs9nm849l7P/X//7zy6u9De6f2WN+SfPX73x////3X1O9//X+lv775q84nD/1z/sPcdefu7b/O5JzA=}
  paper,1,0.0: {images: 3925, knn_top1: 88d6Hpv3O+PsrV3yb5+e3/9MkLZZ7XZzbL+jx2TdEcVpv+pRW6WZalxP9X7/6u76/Jmo+kTBNCVfJolp//upVBf7Zb3Luw6yRpqvyUBZvQkGMPGTycP2vvfqR3w242bCMGedK7z+me/96ySM+B78MxP8vfq53bv69/eg9v38q/N07P1aaut17963/PT/zisZwFCDcIoWmFETJsgAVhDIUBplWkFADDBJQgAFOBAwgDNoULMlCogBRCEVcKKlSI5TOppj38Mdge/uOXww3vh3W/U3ROEmPnpm1T0/1XRmwX7v9Xq3G7fVlPl7beg8oDgpvoZGxrcPwYWs9qN0G/QGhP5Q88pGt/T6WYPSzSKcnj7J1bBBhlzi8LvV+zGPvXfL15adX/eL8fZ5wSJy798z9qe7X9/K/d9/1f/vZm/+zWFEd70Pz9cz/183qdZRvJ9O2++6WKbVaCzSQAoooZKFBEEXITkzQAyih+CKg+CCWpBNo0hpwpA2pChEWQkJMgGFECKaQA1MFhbjhmINHHZjqxmhFRTjfI/35mKlkds8tJ+jyIg/g9KWjiIbWFfeZf+txPi8HmY4tF5nae/fr3yau9He6b3WN+afP37/xz///339e1//f+lv7/5649nD313/8PcXceu7b/G7NzA=,
    linear_top1: 889qHpf2n+Pu7dv277u+/9fuwL9t7H+ypq13n3f0Y8c//+9xeKbfWl5/l/7/+/v4/ou8/VTEcjX/th1p/vqx3BT75bxb696bxpqr02VTPelucPCz2dO/rnfuD21WYwLGIW+tI7b6ne//qwzs+B98MxKsvb6837nq9/6htv/8i/N2bP9Ya+s177sevPb/7h0QgGCLUYoEmQAeLgsA5pLKAQbkHAFCSJbOQBBnOBgwiHZwUPUpCsfjxCMVc+61RoZ3qt5j3pHc4//suXww2r53Ws8nVaV/Png3VZz//XTmWd/1tX/3Hz/VnO/v7a5+qLg9voVChf4v34XM/qB1E/B3jftQeIoGlzTK2et4jSKcv+jh1zjgplzrMqv97fGPvX7L15e8X/8b1fJ9SSLy//8zvz6739+a+f///f/vYm/ezWJAdjlPz9N791RVud9bnr/fS/+7WPbzaDrSSMMM5ZrHbkkXMb97dhzmB+qvseTmOpRJg+rtxrSeqz7kWSsZMwEHEC7QQG/dNh7j1kONXHY/6x+hHRSnfI+3/mClmo+stLej0Ih/l/bWBKM7edfeZf+pfPs8nmY8/m6nbW3f7326m9He6/3WF+a/P373x////331O1//f+l/5/76443D/1z/svYVM+s7b/ObN3A=}
  paper,2,0.0: {images: 3925, knn_top1: 88d6Hpv2++f/7N7y45u+//fsUJe57X/577+3x2XdM+d/989Re7aZy35P1X7/7uj4Ppvo30TEdjVfLoEx//qtVhXz5b3Lu96jdpL3wWHbTe7HOvGyyOn37nb7Rnj040JfNielO77+me/9+i2M+B58Mjv9/7qZ3bvq53fg/n3+2/N87P/Se/t1796XvHT/7i8IgECKcqo2mCQPDgkA1oDI0ApDXmFCaIlJwgAmqRAgADREQAMpCokJDDuVc6IFSwbzap5j39Mdge3seXww3uh3W/VnWeWmPmpf/r019/V2W/7xsXy3P3vlpuj/Lew9oLop7IRKz/cekYXs97JwG/BDrd9QcM9Up3T6WUvSjWKcnijxxDhmxl3K0Kq1zjOvt2/L58edW/8b1fN8STrx6/+6v3ef31PL/f//df/PZm/21WJAd3kP/9V7/11xK95QvI9/+++51CZVaDhAyQsI8YqlSEkVAa1TQByihmKqgvTHUJBFogKJxoE8hCJkWU/AsyEHECKKQg1MFgThlmKNHHZrixihHRCkcI337iK1kFv8tl+jyIh/zxLWBiIeyFP+Ye+M5Pm9PmZ4dF5v7X/fr3yau9De7b3WN+6fPX73x3///331e1//f+l/7/56843D/1z/sPcVafu/b/O5N7A=,
    linear_top1: 8ud7Hpv+/ef+7d/y85q21/fs1L/prX/y47/313fVc8U//+1zeqabSn7fvf//+9r8/o2438zGcrV/+o399/q/9BX7Z7yL+d67Zprv32Vzretve/nS0dv//ne6B21UY2uVJCelOrbu+e/96yzMeD58M1u9v7653Tvq5/fgtn/8y/N2bP9ae+t1r94evPb/7i+IgGQPcKo0EQWPCgkB9pLKUQ7vX2FQaYrMwhBHKhiAiHY0VHEtCskqFCqVe6L1Tw7/q55j39Oca//sOX6wfu53W/dmVeH/P2o/36213LTmW//hs3/XOz/Fnuruza5doro9vMVKj88vnaXMd7FxE/BTrfdRYIoQ73T6WZtSjWKetijBxBjE5lzKUqv37vGfv37rd5a43/+7/fN8cTLz7f+zv7+7T9va////df//Zm/+3WJAd/kP39d/9l1Uqd5ajP9v2++/3ub/aTrSycMK5ZrtzFsXsa1z9RT71+7vovTvOpBNk2qpxrG8qzrke09Rsw1DmCLQQj/dFxfj/muNvHZ/qx+lHRCneY33/mKlsuestD+j2Jh/nzLUDiK7zPfeZe+u9Ps8nvZ49nzv7X//r3z6u1De6f3+t+6fP/73x37//331O9//f+l/7/5684HH/lz/sPcdOWu/b/O5NzA=}
  shrunk,0,0.0: {images: 3925, knn_top1: 9896Hpv/O+fu/dxy4pu+//dsRJSZ6Htz6S2z7mbVMYV5v8xRe7GNSn7P1d/7Z+z6/Imo3kTEdCxRBog5//upVhfz5b3ruV7yVhLjyQDZfQuqOJOTiPH9vHe7B3w04+LQNUeFOrz+me/96gWMuBzkMzN/v/i53Tvq9/fg/v38m/N07P1aaut179+X/PTr7i8JgFCDcIoUmXAHDokA1kKKQA5NElVCKBJJQhAHABAwiDdoUBMtCosBBCMEI4plYILDuv5jz5MVgd/sOXwwXvx3W/9lwOUmPnpX/70/lvVmQXvtsX+3PxNlpum7JehdoDIpvsxOzpcumYWk96tkG/RDrddwcIpGNXT6+cvSjSKYvjbd1DhCp93CsPr93jbPNWfLV9e9H/+b1fFo0Srz798zfGu//dPKff9/3f/vZm3fzWNGd/0e7cd33381qd5yrF982++5XDbTQQ7QQAIIMArkCAAXAXlS4ByiRGCiwfQASABBAkpBxjCcgygkCEkJAgEHECCSQhFoFhTjjiKNHHYrix2hHRCmfI335iKlmfu9tJujyIg8k1KWDiI6yJbeYf6MRPkdHm949lpvbf//rzzau9He6b3WN+YfPX73x////339O9/fX+lv7/5q49nD/1z/sPcVeeu7b/O5JzA=,
    linear_top1: 9e/6Gp/+v+Pu3d/y9/ue/vfs3r657X+yrbvn/3fVc8Uz98lTeafbWn7b1e77+9p7/pu9/9THdqR3s5z5/u6n3hX757gb696bz5rvzWH7rWvvOfOzyPu/vHe+BykXY7PSJWetI77/ue/5q0TM+BzsM0K9v7u53zvO937gtv38mvN+bf/ae+v17tse7fb77i0BgHCHYIoUmVHeKgkB5hPKQEZNXhHwCbbNUgAXqBigmGZ6UHEtCscJhDIVa6I1RYZ7K/5j25ecB//suXy0fv5XGv9mXeUvLnq/V42/3Djm29fxs3+3PxvFpPj/7YxMqL49vM1Kjfou/4VE9On1C7A3rddRcAIA/XTaWYtaTWKct2L1xBjAx13CgKvx7/CftX/vd5e8H/879fP5QSrz798zvi+739/Cf99/dd//J2/u1WJAd/kf3dd/11RWq997r/vc2u69XOXzaDrTwMMKpQrN7GkXIf9z8xyih/yuseTnTpANo+rlxqGcoz7kXE8ZMgEHEC/SQhldtjzj/EONHGZ3uxehGRCHeI23/mClsuvspPOjyJg+n3L2DiK7StfOZf6IpPs9nm849l6P/X//7zy6u9Le6f3WN+afPX73x////3X1O9//X+lv775q85nD/1z/sPcdefu7b/O5NzA=}
  shrunk,1,0.0: {images: 3925, knn_top1: 88Z6Hhv3u+Psrd3y75u+399MkLZZ7HZ7bL2nx2TdEYVpv+pRW6WZalxPtX7/6u74/Imo+kTBNCVfJolp//upVRf7Zb3Luw6yRpqvyUBZ/QkCMNGTycP3vvfoR3w242bCMGedK7z+2e/96ySs+B7sMxP8vfq52bv69/ag9v38+/N07P1aaut17/63/PT/zisZwFCHUIoUmFETJsgAVhDIUBplEkFCCDBAQiAEKBAwgDNoUJNvCooBRCEVUKalSIZTOppj38Mdge/uOXww3vh3W/U3xOEmPnpu1Tw/1XRmwX7vtXq3G7fVlvl7beh8oDgpvoZGxrcPwYWs9qN0G/RChP5Q8cpGt/T62YPSzSKcnj7J17BAhlzq8LvV+zGPvXfL15aVX/eL8fZ5wSJw7t8z/je7Xd/K/d9/1f/vZm/ezWFEd70Pz9d7/181qdZxvI9Oy++72KbRaCzSQAIooZKFAEEXITkzQAyiB+CKg/CCWpBFo0hpwpAepShEWQkBMgGFECKaQA1MNgbjFmINHHYnqxmhHRDjfI335mKlkds8tJ+jyIg/g9LWjiIfWFfeZf+pxPi8HmY4tF5nae/fr32au9He6b3WN+afP37/x37//339e1//b+l/7/5649nD313/svcWceu7b/O7NzA=,
    linear_top1: c89qHpf2n+Pu7Vv27ru+/9fswL9p7X+ypq33v2f0c8c7/+9xeKbfWl5/lf7/+/v4/qu+/VTEcDX/th15/vux3BT75bxb696bwprr0+VTPelucPCz2NO/rnfuR21WYwLGIWelI7b6ne//7yzs+B98MxK8vb683bvq9/6htv/8i/N2bP9Ya+s177sevfb/7h0QgGCLUYoEmUQeDgsA5pLKAQbkXEFiSJbPQABnOBiwiHZwUPEpCsfDhCMVc+61RoZjqv5j3hfcw//MuXww2r53Ws8nVaV/Pni3VJz//XTm2d/1sX/3Gz/VnO3v7a5+qLo9voVCl/8v34XM/qB1G/B3jPtQcIoClzTK2etojSKcv6jh1zjgplzrMqv97fGLvXbL15e8X/8b1fJ9SSLy7v8zv76719+a+f///f//Ym/ezWJgdjlPz9N791R1qd9bnr/PS/+7WPbzaDrTSMMM5ZrHbkkXMb97dhzmB+qvseTmKpRJg+rtxrCeqz7kWStZMwkHEK/QQG/dNh7j1kONHHY/6x+hHRQnfK23/mClso+stLej0Ih/l3bWBCM7edfeZfurfPs8nuY8/m6nbW/f732am9He6fnWN+a/P/73x////331O1//f+lv7/76843D/1z7svYFc+s7b/ObN3A=}
  shrunk,2,0.0: {images: 3925, knn_top1: 88d6Hpv2++f/7N/y55u+//fsUJe57X/w77+3x2XdM+d//89Re7aZy/5P1f7/7uj4PJvo30TEdjVfLoFx//qtVhfz5b3Lu97ydpL3wWHbbe/GOvCyyOn37n77Rnj04wJfNCelO77ume/9+i2M+B58Mjv937qZ3bvq53fg/n3+2/N87P/Se/t1796XvHT/7i8IgUCLcKo2mCQPDgkA1oDI0ApCXmFCaKnJwgAmqRAgADZUQAMtCokJBDuVc6IlQQbzappj35Mfgf3sfXww3uh3W/VnWeWmPmpf3r019/V2W/7hsXy3P3vlpuj/LewdoLIp7oRKz/cOkYXs97JwG/BDrN9QcM5Up3T6WUvSjWKcnijxxDhmxl3K0Kq17jKvt2/L59edW/8b1fN8STrx6/+6vnef31PL9f//ff/PZm/21WJAd/lP/9V7/111K95QvMt+2++51CRdaDhAwQsI8YqpSEkVAa1TQByihmLqg/THUJBBIgLJRoE8hCJkWUvAsiEHECKKQglIFgTllmKNHHRrqxihHRCmeI337iK1kFv8th+jyIh/zxLWBiIe2FP+Yeet5Pm8vmZ4dF5v6W/fr3yau9De7b3WN+6fPX73x3////31e1//X+l/7/56843D/1z/sPcVaeu/b/O5N7A=,
    linear_top1: 8u97Hpv+/ef+zd/i85q21/fs1L/prH/z47/313fUc8U//+9zeqabSl7ftf//+9r8/o2438zGcrV3+o39//q/9BX7Z7yL+d67Zprv22Vzre9ve/nS0dv//ne6B2zQY2uVJCelOr7u+e/96yzMfD58Mxu9v7653Tvq5/fgtn/8y/N2bP9Se+t1r94evPb/7g+IgGSPcIo0EQWPCgkB9oLKUQ7nX2FQabrMwhBnIhiIiHI0VHEtCskqFCqVe6LxT473q95j3xOcY//sOX6w/q53W/dmVeH/P2oP36213LTmW//h83/XOz/Fnujuza5doro9vMVKj88vnaXM97FwU/BTrfdRYIpQ7zT6WdtSjWKelijBxBjG51zOUqv37vHfv37rd5a43/+7/fNsUTLz7f+zv/+7X9va////df//Zm/+32JAd/kP39d/9lxVqd5anP9vy++73ub3aTrSyUMK5ZrtzFkXsa1z9RD71+7vovTvOpBJg2rpzrG8qzrkeU9Rsw1DmCLQQj/dFxfj/muNvnZ/qx+lHRCneY33/mKluue8tD+j2Jh/nzLUDiK7zdfeZ++u9Ps8nvY49nzv7X//r3z6u1De6f3+t+6fP/73x37//331O9//X+l/7/5684HH/lz/sPcdOWu/b/O5NzA=}
  uota_robust,0,0.0: {images: 3925, knn_top1: dc96Ppv3O+fu/dxy45u+//dsQJQZ6Htz6S2j5mbVMYH5v8xRe7CJSnzP1d/7Zmz6/Imo3kTAdC1zBogp9/upVhfz5b3ruR6yVhLDyQDZPQuqOLGTiHP3vHWrB3wU4+JQNUeFOrz+me/96gXMuBzkMzN/vfm53zvq9/fg/nn8m/N07P1aaut179+X/PTr7i8JgFCCcJoGGXAHDqkAxkCIQA5NElVCKDJJQgAHABAwiDdoUBMtCosBBCMEI4plQILDuv5jzpMVgd/sOXwwXvx3W99lwOUmPnpX/b0/lnVmSX/tsX23PxNlpsm7LehcoTIrvsxOzpcuGYWk96tkG/RC7NdwcIpGJXT6+YvSjSKYvjLdxDhCpt3A8Pr/3jSPNWfLV9e9H/+b1fFo0Srz798z/Gu//dPKff9/3f/vZm3fzWNGfv0e78d33381qd5wjE992++5XCbTQQ7QQAIIMArkCMAXAXlS4ByiRmCqw/QASABBAkphxhCYgy4kCEsJAgEHECCSACFoEhTjjiKNHHcrix2hHRCmfI335iKlmfuttJOjyIg8l1KWDiI6yNbeZf6MRPkdGm949lrvbf/frzzau9De6b3WN+afPX73x////339O9/fX+lv7/5q49nD/1z/sPcVeeu7b/O5JzA=,
    linear_top1: 9e96Gp/un+Pu3d/y97ue/vfs3ra57X+y77vn/3fVc8cz90lTeafbSn7b1c77+/p/fpu5/9THdqR3s5z5/u6n3hX757gb696bz5rnzWH7rWv/OfOzyPu/vHe+BykXY6PSJWetI77+ue/5q0XM+BzsMwK9v/u53zvK937gtv38mPN+bP/4e+v17t8e/fb/7i0BgHCHcIoUmVHfKgkB5hPKQEbtXhHwAb7NVgIXqBigiGJ6UHNtCscJBDIVS6Y1RYZzK/5j25ech//suXy0fv5XGv9nXeV/Ln6/V42/3DzmW3fxs3+3PxvFhPn/76xMqL49vE1Kjfou/4VE9Pn1C/A3rddRcAIA/XTa2YsaTWKct2L1xBhAx13ikKvx7/CfvX/vd5e8H/8b9fN5QSrz798zvi+739/Kf/9/dd//Jm/u1WJAd/kf3dd/11RUuf9ar3vU2u69XOXzaDrSwMMO9YrN7CkXIf9z8xyih/yuseTnTpAJs+rlxqGcoz7mXE8ZMgEHEC/SQh1dtj7j/EKNHmZ3uxehGRCGeI23/mClsuv8pPOjyJg+n3L2DiK7atfOZf6IJPs9nm889l6P/f//7zy6u9Le6f2WN+afPX735////3X1O9/fX+lv775q84nD/13/sPcdefu7b/O5NzA=}
  uota_robust,1,0.0: {images: 3925, knn_top1: 88d6Hhv3u+Psrd3y75ue399M0rZ57XZ7bL3jx2TdEYVtv8pRW7WZanxHtX776u76/Imo2kTBNiVfJolp9/upVRfbZb3Lqw6yRpqvyUBZ/QkCMtGTycP2vvfqx3w04yLCMGedK7z+2e/96ySM+h78MxN8vfq53bv69/aA9v386/N07P1aaut17/63/PT/zisZwECBcIoUmHETJkgARhDIUBptUkFADDBAQgAEOBAwgDNoULNtCooBRCEVcaalSIZDOppj38MVge/uOXww3vx3W/U3xOEmPnpm1T0/1HRmwX7/9Xr3G7f1lvl7beh8oDgpvIRHxrcOwYWs9qN0G/QGhf9Q+8JGt/T62YPSzSKcnj7p1bBAh1zq8LvV+zGPvWfL15adX/eL8fZ5wSJy7t8z/ie7Xd/K/d9/1f/vZm/ezWFEd70Pz9cz/183udZxvJ9Oy++72KbRaCzSSAoooZKlAEUXITkzQAyiB2CKg+SiWpBNo0hpwpQehSxGWQkBMgGFECKaQA1IFgTjlkINHHZnqxmhFRDjfI335iKlkds8tJ+jyIg/g9LWjiIbWFfeZf+txPi8HmY4tF5nae/fr3yau9He6b3WN+afP37/x3///339e1//f+lv7/5649nD313/8PcXceu7b/O7NzA=,
    linear_top1: 889qHpf2n+Pu7Vv277u+/9/ozL9t7X+ypq33v2f0Y8c//+9xeKbfWl5f1f77+/t4/ou+/VTEciX/th15/vux3BT757xb69ybwprr02VTPaluMPCz2VO/vnfuB21WYwrHIW+tK7b6ne//qwzs+B18MxK8vb6837nq9/6htv/8i/N2bP9Ya+s177kevfb/7j0QgGCLUYoEmUSeTgsA5pLKAQbkXAFiSJaPQBBnOBgwiDZwUPEpCsfDxCMVc+61RoZzqt5j3pPc4//suXww2r53Ws8nVaV/Png3VJz//XTmWd/1tX/3Gz/VnO3/7a4+qLg9voVClf8v34XM/qB1G/B3rLtQeIoGlzTK2et4jSKcvujh1zjgplzvMKv/7fGLvX7L95e8X/8b/fJ5SSLy/v8zvz6719+a+f///f//Ym/ezWJAdjlPz9N791RVud9bnr/fS/+7WPbzaDrTSMMMpZrPTkkXIb97dgzmB+qvseTmKpRJg+jtwrSeqz7kWStZMwEHEC7QQG/dNh7j1kONPHY/6x+hHRSnfK23/mClmo+stLOj0Ih/l3bWBKM7edfeZfupfPs8nuY8/m6vbW/f732am9He7/3WF+a/P373x/v//331e1//f+lv7/7+84nD/13/svYFc+s7b/ObN3A=}
  uota_robust,2,0.0: {images: 3925, knn_top1: 8+d6Hpv2++f/7N6y55u+//fsUJc57X/w77+3x2X9s+d/989Re7aZy35P1X7/7ur4PovoX0TEdjVfLoFx//qt1hXz5b3Lu96jdpL3wWHbbe7HOvCyyOn37Hb7Vnj040JfNCelO77+me/9+i2M+B58Mjv9376Z3bvq5/fg/n3+2/d87P/SW/t1796XvHT/7i8IgECKcKo2mAQPDgkA1sDMUApCXmFCaKiJwgAmqRAgADZUQCMpCokJDDuVcyIFQwbzappj35Mdgf3seXww3uh3W/VnW+WmPmpf3r01/fV2W/7lsXy3P3vlluj/Law9obIp7IRKz/cOkYXs97JwG/BDrN9QcM9Up3T6WUvSjWKcnirxxDhmxl3K0Kq1zjOvt2/L59edX/8b1fN8STrx7/+6vneZ31PL/f//Vf/vZm/21WJAd/kP38V7/111Kd5QvMt+2++51CRdaDhAyQsI8YqtSEkVAK1TQByihmKqgvTDUJBFAgLJRqE8hCpkWU/AoiEHECKKQg1AFgThlmKNHHZvqxihHRCkcI337iKlkFv8thujyIh/xxLWBiIe2FP+YeaN5Pm8vmY4dF5P7W/fr3yau9De7b3WN+6fPX7/53////31O1//X+l/7/56843D/1z/sPcVaeu/b/O5N7A=,
    linear_top1: 8u97Hpv+/ef+zd/i85q21/fs1L/prX/y47/313fUc8U//+9zeqabSn7ftf//+9r8/o2839zGcrV/+o399/q/9BX757yL+d67Zprv12Fzre9ve/HS0dv//ne6B2zQY2uVJGelOr7uue/96yzMeD58Mxu9v7653bvq5/fgtn/8y/N+bP/Se+t1r94evPb/7g8IwGQP8Ko0EQWPCgkB9pLKUQ7vX0HQaZrMwhBGKhiAiHY0VHEtCs0qFDqVc6LxTw73q55j3xuca//sOX6w/q53W/dmVeH/Pmov36213LTmW//hsX/XOz/Fju7uza5doLo9vMVKj88vnaXM97FwU/BTrfdRQIpQ/zTaWdtSjWKelijBxhjG51zOUqv37vGfv37rd5a43/+7/fNscTLz7f+zv7+7T9va////df//Zm/+32JAd/kP39d/91xVqd5SnP9v2++72ub/aTvSyUMK5ZrtzFkXsa1z9RD71/7vovTvOpBNk2rpxrG8uzrkeU/Rsw1DmCLQQj/dFxfj/kuNvHZvox2lHRCneY/3/mKlssestD+j2Jh/nzLUDyK7TdfeZ++u9Ps8nvZ49nzv7X//r3z6u1De6f3+t+6fP/73x37//331O9/fX+l/7/5684HH/lz/8PcdOWu/b/O5NzA=}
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
