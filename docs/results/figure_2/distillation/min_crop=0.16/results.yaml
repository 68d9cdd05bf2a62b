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
    CHECKPOINT.DIR: distillation/min_crop=0.16
    CHECKPOINT.KEEP: 1
    DATA.TRAIN.BATCHSIZE_PER_REPLICA: 128
    DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
    DATA.TRAIN.DATA_SOURCES: [image_folder]
    DATA.TRAIN.DROP_LAST: true
    DATA.TRAIN.LABEL_TYPE: sample_index
    DATA.TRAIN.TRANSFORMS:
    - crop_scales:
      - [0.16, 1.0]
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
  baseline,0,0.0: {warmup_loss: 1.3886932983790359}
  baseline,1,0.0: {warmup_loss: 1.3746365668022469}
  baseline,2,0.0: {warmup_loss: 1.3754445477707746}
  paper,0,0.0: {warmup_loss: 1.3886932983790359, weight_ess: 0.996}
  paper,1,0.0: {warmup_loss: 1.3746365668022469, weight_ess: 0.9959}
  paper,2,0.0: {warmup_loss: 1.3754445477707746, weight_ess: 0.996}
  shrunk,0,0.0: {warmup_loss: 1.3886932983790359, weight_ess: 0.8755}
  shrunk,1,0.0: {warmup_loss: 1.3746365668022469, weight_ess: 0.8751}
  shrunk,2,0.0: {warmup_loss: 1.3754445477707746, weight_ess: 0.8767}
  uota_robust,0,0.0: {warmup_loss: 1.3886932983790359, weight_ess: 0.9976}
  uota_robust,1,0.0: {warmup_loss: 1.3746365668022469, weight_ess: 0.9979}
  uota_robust,2,0.0: {warmup_loss: 1.3754445477707746, weight_ess: 0.9977}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: 9+97X5v/u2///d/0+/uf3/fv1Led7X/577+X//f1O8fv/91xe7+eS37/9d7/67r//8/5327Fer3595z9/++7/1X/5b/769zf59b/23dbfK97+/q56X3/rvf/V3r+Y/vUJW+sI53+2e/tymzs/A74IxL/v7qd37vq9nux9vzcmfN+6P9+W/83798e/fb77g/eyXKC97qUjTGcCAEJJm7PUIJPfgt3OhKt0hF+6jgUnZKEGGMzGh0P/D/X/67VMwdjG+5n35I8s//sOfw0/vpX27cnX+XvLvr795293fTmW9/X8V33P3/1lqn/ff9fqXo9voDmt/+Xv7fe9/l5UekDrf9QONvivfbaeffSj2O+P/rV87r03nzGs+vz/vMP/z/L95a8X/6/9/E1XTbz7983v1+/f9/b///99///5m/+/UNgfruL/9cv0n/3q9t7lrvv2/8/22X/KTrT4WMIxaqP7tm3UH1bNxyrV/q+8/XNGpBJgmB6zjW+q671XElT0gly0y7DMq3kFRbnPGqPvWF3ux+jHRK1fK+3+2Cv0eectvIrwZh/C2LWnqL7+Lfu7e6p5PmcvuYo/8Tv6X//7yz7m1LO6/3/9+6fP363x///9931f93/7+lu7/5694HLfl3/8PdfcXs/f/G5N3A=,
    linear_top1: 9+97X5v/v3/+3d/1+/u///Pv1Lad7X+57//X//f1O8c3/91xX7+fy3zn9d7+67r//4u53UzXMrX195z9/++//Vf/5bzb6dzb5tf/23Vb/K9re/r72f3/rnfv127eYzveJUesI/3/ue/tymzs/A74IxK/v/q93zvq93uRvvzcyfd76P/+e/u36t8e/fL77i/PyXIK96oUiSWcSGlJtmrO1gZ/fkN3fLbPQhh+6jCkHrIsUHOxOt+v3DXf6/79Ow9vi/5j2zIce//8Of60/vpX3/8nXeW/L/q/9tz93fXme9vf8V3VP3/Vju3u7edfqLo9nsHnv/+/n4fM9/n1leFDrf9QKcvKtfRaWeeSj0a+P3hx87K03hzPt+vz/vOLvz7L/8b93X679Vc9aTLz7/8zvxe7f9/7f///d9/vpmv+/UPgdLuL39cv1n93s997nv/P2/+92uX3aTrywcsIxYqP7FmXkW1bdwSrx/i2s/XNGpRJguE7yjG/q77kfW9a8glH2i7KMi/sFTbnPG6Pf2L/ux+jHRK3fK/3+0Cv/8e8trprwJh7C3LWnqK7+BfO7c6t5PkcnuYs/8TvyX//73z7GlLe673/p+6fP3635///9931P93/z+nv//5694HPfl7/8PdfcXs/b/G5pzA=}
  baseline,1,0.0: {images: 3925, knn_top1: 9f97Xp/vu+/+39/U+9qb//fn1Led7X/457/X/3+3Ocev99tze7/fW35vtd/++vr9/8v53V6HMj3195z99/+5/xX/Z7z7+9zf79b/2X/bf69j+/Gfyf3/vnd7Fz8882vWJW+sMpz+3e/962js/A/4MjO/v/q927vq9nez/vjf2fN+aP9eU/83794W/Pb/7p+Oy2gKdYocnxCMCEqJAoPJUSbv3mN2ejKN0gBxIDG0mrJ0KGMDCpwJnDfX66M3aQdju15n39IU6/3svX60/vjfW/8v3+U/Pnvf/t23/73me9/68X21v2/93q3sL/9fobo5Pofrv/+fv5fe9/31X+dD/f/XON5C7fzeW/+Sj0Oetf7137r133zGt/vz/78vv3fL94e/f367/fV9eTbz7/+3nz+/e9/b/////9/v52/+/2NofTsL/9dv/3/zq/t7vvPP2/+936X3KTrSysEK1aqP5tGfIK1adxy7V+q+s+XPGtRJs2Av0rGevz70XE/Q8ylTlT7GYr9sFh7zfmuPm2R/ux2zHRK0fK+96mC/9/e4ttYjwYh/m2P2nrK/+Lf+7d6r5v2cnuYs/89v7X//7zz7m8bO673+d+7fP3735/7/9331P9//7+lv//5698nHfl3/svfdYXs/b/G5N3A=,
    linear_top1: 9e97Xp/vu+/+39/Q+/qf//fm1L6d7X+457/W///1O6fj99lz/r/f237n9f/++/r9/4v43V+HMzXxt5z99/+9/Bf+p7xb69z779bv2317+S1je/Of3f3/vnd/Fz82YyvXJUesJv3/fe/9y2Ts/A/4MzO9v/q966va5n63/vj8y7d+af9aW/s17t8W/fb77o8P33aL9YocnzHeCEnAFsrM0Sbv3+v2frfNQxJ1ejH0mrc8cHehG10vPDef5+Y9Ow93q/5j39ZU6f39Pf6w/v3fX/8n2+U/Lvv/vt233ffme9/68X21v3/1ju7+7/JfoLo9voXkr/8/v5fO9vjxHfVDv/9WMMpKtfTe2e2yj0Oet/p117r033zPN6uzv78Pv3LJ94e9f367+/V1eTLy79+3nz+7e9/b+/////fv52/u3UpIdTsL/9fv/21zq19TvvtP2++/36X3KTvy4MMK9brN7tmfIa1bcx37V/6+s+XPOtTNk2AvyrOevz70fE+Q8ylHkT7GYr/sHh/j/Gudn2b/ux/rnRC0fK+1+2C/98+9tpYr6Yx/m3/2nrK/+Pf+7e6p7vmcnvYs/9/36f//7z36m9be673+d+6ff3/3x/7/93X1f9/+/+1v7/7q98PHf1z/8vfdYXs/b/G5N3A=}
  baseline,2,0.0: {images: 3925, knn_top1: 9e97Xpv/u3/u39/0+9uf//fv1L+d73/56/3X/3/3O6dv/9txfb/9y37P9d7+67r//6n53V7FcrX//53996+//1f/57/L697f79b+2X9/b69z//K93f//rn/7V34247vfJ2W+O77/2e/t723s/A/8MrP9//u937vq5nvz/vz+2/d87P9ee/t3798X/fb/7q+cwXjK9dgWnQmYiMsIBsGP0Ibn3pP1fDPP1iR/qjTAGLYwGCMxHh0flM9f+6N1fwd/q95v25oW8//8/f6y/v7X278v3+X/LvP//o29/bX2+9/b9133v2/1nKvu//zfqP8tvoXr//8+u5/e9/x1C+lD//9WOf/ev/TbWWeSjwOut/7h93r0zjzMs/uz77/v/1fL/5at//+//fd97TL37/+zv3+7f9/b//////fv52/+3Wdod39P/99/339Xq/97vv9v2/+/2KX1LTvSwoMK9ajJ7kE/AP1b9hSzx+6+oeXvEtBNMyIv3jW+t7bkWEva0ylXky7CYi/kkhb3vGuPGWR/ux+pHRK0eL+36mCn1/e8ptYiyYz/m3bWjqK/eJf+7f6t5vk8vuYo98WvbU7/7z7/m9PO673+p+bfP37353//9/39O9//7+lv7/568+zPflz/8vbVefs/b/G5N3A=,
    linear_top1: 9e97Xpv/v+fu39/0+/q///fv3L+Vr3+54/3W/v/3O6d//9tx/b/f2n5H997+67t9fYu43V6HcrX/951997+//Vf/5bzL6dz7Z9bu23V/769j//O9/f//rnb7V24WY7vfp0W8M57/Ge/t7y3s/A/8IjP9/7q937vq5nvT/Pzcyvd0bP9ef/s3/5+W/f777i/czXIK9cgUnyScKEtLJsvPkCbX/rf3fj7PQxx/qzG0GrYwEPEzOswt1N9fe6b9/gd/r/5n3xoU6///ef6w/v7XW78v0+P/L3t//s2//XX2e9/f8333Oz/V3qvv//5fqH+9vo3v7/+/+5/c9/11g+lDvfdVMf5OtfTbWWeSjSG+N+zR9zr0znzC8+uz77+rv1bL95a9/3a/+fd1bTLz7/+zPXe7X9/b/////9fv52/+3WNgdypP/99v1113rPt7rv/u2/+/2qX1rTvywUsK9brN7skdgf9b9xx/x+7+s/SvGpQNs+J/ziW+77b0WGvb0wlzMy5SYi/klzf1vG+NG3Z/ux+pORi0fb+3+2Cn9++8tvfj2Yh723b2jrK/ePf+7e6t5Pm8nncs/92vbX3f73z/m9LO673+p+6fP/7353//9/39e9///+nv7/568+3Pfl7/svdVcXu/b/G5N3A=}
  paper,0,0.0: {images: 3925, knn_top1: 9+97X5v/u2///d/0+/uf3/fv1Led7X/57//X/3f1O8fv/91xeL+eS37/9d7+67r//8/5307Fer3995z9/++7/1X/5b/769z/p9b/23dbfK97+/q56V3/rnf/V37+Y/vUpW+sI53+2e/tym3s/A74IxL/v7qd27vq9nux9v3c2fN+6P9+W/93698e/fb77g+fyXLC97qUjTGcCAkJJm7PUIJPfgt3ehPt0hF26jgUnZKEGHMzGh0P3D7X/6ydcwdjW+5n35J8sf/uOfyw/vrX27cnX+XvLvr795293fX2W9/X8V33P3/1lqn/ff9fqXo9vojmt/+Xv7fe9/l5EekDrf9QOsvivfbaeffSj2O+P/rx87r03nzGs+vz/vMP/z/L85a9X/6/9fG1fTbz79+3v1+/f9/bf//9d///5m/+/UPkfruL/9cv0n/3q9t7n7vv2/8/22X/OTrT4UMIxaqP7tm3cHlbNxyr1/q+s+TNGpBJgmA+zjW+q67nWElT0glTky7CMi3kFTbvPmqPvWF3qx+jHRK1fK+3+2Cv2ee8tvorwIh/C2LWnqL7+Lfu7e6p5Pmcvuco/8Tv6X//7yz7m1LO6/3/5+6fP363x///9931f93/7+lu7/5694HLfl3/8PdfeXs/f/G5N3A=,
    linear_top1: 9+97X5//u3/+3d/1+/u///Pv1L6d7X+55//X//f1O8c3/91xX7+fS3zn9d7+67r//4u53UzXMrX195z9/++//Vf/5bzb6dzbZtf/23Vb/K9re/r72f3/rnfv127eYzveJUe8I73/ue/tymzs/A74IxK9v/q93zvq93uRvvzcyfd76L/+e/u36t8e/fL77g/PyXIK96oUiSWcSGlJtmrP1AZ/fkN3fLbPQhh+6jCkHrIsUHOxOl+v3BXf6/6tOw9vi/5j2xIce//8Of60/vpX3/8nXeW/L/q/9ty93fXme9vf8V3XP3/Vju3u7edfqLo9nsHnv/+/n4fM9/n1leFDrf9QKcvKtfRaWefSj0aeN3jx87K03hzPt+vz/veLvz7L/4b93X679Vc9aTLz7/8zvxe7f9/7f///d9/vpmv+/UPgdLuL39cv1n93s997nv/P2/+92uX3aTrywcsIxYqP7NuXkW1bdwSrx/y2s/XNGpRJguE7yjO/q77kfW9a8glH2i7KMi/sFzbnPG6Pf2L/ux+jHRK1fL/3+2Cv/8e8trprwJh7C3LWnqK7+BfO7e6t5Pkcnu4s/8TvyX//73z7GlLe673/p+6fP3635///9931P93/z+nv//5694HPfl7/8PdfcXs/b/G5pzA=}
  paper,1,0.0: {images: 3925, knn_top1: 9f97Xp/vu+/+39/U+9qb//fn1Led7X/457/X/3+1Ocev99tz+7/fW35vtd/++vr9/8v53V6XMr3195z99/+5/xX/Z7z7+9zf79b/239bf69j+/Gfyf//vnd7Fz8082vWJW+sM73+3e/962zs/A/4MjO/v/q927vK5nez/vjf2bF+aP9eU/83794W/Pb/7p+Oy2gCdYocnxCMiEuJAoLNUSbnfiN2ejONwgB0IDA0mrZ0KGNTG5wJnDPXa6M3aQdju15n39IU6/3svXy0/vjfW/8v3+U/Pntf/t233732e9/68X31v2/9nq3oL/9foTo5Pofrv/8fv5fe9//1H+VD///XON5C7fzeW/+Sj2GWtf7137r033zGs/vz/78vv3fL/4e/f367/fV1eTbz79+3v/+/e9/b/////9/v52/+/2NofTsL/9dv/n/zq/97vv/P2/+936X3KTrywsEK9bqP5tGfIL1adxyzF+q+s+XPGtRJs2IvwrGevz70XE/Q0ylTkT7GQr9sFh7zfmuPm2Z/ux2zHRK0fK+96mC/9/e4ttYjyYh/m2P2nrK/+Lf+7d6r5v2cvuYs/89v7X//7zz7m8bO673+Z+7fP3735/7/9331P9//7+lv//5698nHfl3/svfdaXs/b/G5N3A=,
    linear_top1: 9e97Xp//u+/+39/Q+/qf//fm1L6d7X+457/X///1O6fj99lz/r/f237n9f/++/r9/4v43V+HMzXxt5z99/+9/Bf+J7xb69z779bv2317+S1je/Of3f3/vnd/Fy824yvXJ0esJv3/fe/9y2Ts/A/4MzO9v/q966va5n6z/vjci7d+af9aW/s17t8W/fb77o8P33aL9YocnTGeiEnBFsrMkSbn3+/2drbNQxJVejP0mrc8cHejG10vPL+f5+Y9Ow93q/5z31ZU6f39Pf6w/v3fX/8n2+U/Lvv/vt23/fXme9/68X21v3/1ju7+7/JfoLo9voXkr/8/v5fO9vjxHfVDv/9WMMpKvfTe2e2yj0Oet/p117r03zzOF6uzv78Pv3LL94a9f367+/F1eTLy79+3nz+7e9/b+/////fv52/u3WpIdTsL39fv/21zq19bvvtP+++/36X3KTvy4MMK9brN7tmfIa1bcx37V/6+s+XPOtTNk2AvyrOevz70fE+Q8ylHkT7GYr/sHx/j/GuNn2b/ux+rnRC0fK+1+2C/98+8tpYr6Yx/m3/2nrK/+Pf+7e6p7vmcnvYs/9/n6f//7z36m9be673+d+6fP3/3x/7/93X1f9/+/+1v7/7q98PHf1z/svfdYXs/b/G5N3A=}
  paper,2,0.0: {images: 3925, knn_top1: 9e97Xpv/u3/u39/0+/uf//fv1L+d73/56/3X/3/3O6fv//txfb/9y/7P9d7+67r//6v53V7FcrX//939/6+//1f/573L69z/79b+2X9/b69z//O93f//rn77V35247vfJ22+O77/2e/t723s/A/8MrP9//u937vq5nvz/vz+2/d+7P9ee/t3798X/fb/7q+cwXjK9dgUnQmUyEsIJsGP0ALn3pP1PDPP0iR3KjTAGLYwGCMTHh0flN9f+6O1fwd/q85v25oX4////f6y/v7X378n3+X/LnP//o29/bX2+9//9133v3/13Kvu//3fqL8tvoXr/+8+u5/e9/x1T+lD//9WOf/ev/TbWWeSjwOut/7h9zr0zjzNs/uz/7/v/1fL95at//6//fd97TL37/+3vX+7X9/7//////fv52/+3WNodX9P/99/339Xq/97vv9v2/+/2KX1LDvSwoEK9arL7kE/AL1b9xSzx+q+oeXvEpBNs6IrXj2+s7bkWGva0wlTky5CYi/gllb3vmuPGWR/ux/pHRK0eL+34mCn1/e8ptYiyYz/m3bWnqKbeJf67f6t5Pk8vuYo98WvaU7/7z7/m9PO673+p+bfP37/53//9/31O9//7+lv//568+3Pflz/8vfVefs/b/G5N3A=,
    linear_top1: 9e97Xpv/v+fu39/0+/q///fv3L+Vr3+54/3W/v/3O6d//9tx/b/f2l5X997+67t9fYu43V7FcrX/951997+//Vf/5bzL6dz/Z9Lu231/769j//O9/f//rnb7V24WY7vfp0W8M57/We/t7y3s/A/8IjP9/7q937vq5nvT/Pzcyvd0bP9ef/s3/5+W/fb77i/exXIK9YgUnyScKEtLJsvPkCbX/rP3fD7PQxx/qzOUGrYw0PFzOswt1N9fe6b9/gd/r/5n3xoU6///ef6w/v7XW78v0+P/L3t//s2//XX2e9/f8333Pz/V3qvv//5fqH+9vo3vr/+f+5vc9/11g+lTvfdVMf9OtfTbWWfSjSG+N+zR9zr0znzCs+uz77+rv1LL95a9/3a//fd1bTLz7/+zPXe7X9/b/////9fv52/+3WNgdSpP/99v1113qftbrv/u2/+/2qX1rTvywUsK9brN7skdgf9b9xx/x+7+s/TvGpQNs+J/ziW+r7bkWGvb0wlzMy5Sci/klzf1vm+NG3Z/ux+pORi0fb+362Cnt++8tvfj2Yh723b2jrK/eNf+7f6t5Pm8nncs/92vbX7f73z/m9LO673/p+6fP/6353//9/39e9///+nv7/56883Pfl7/svdVcXu/b/G5N3A=}
  shrunk,0,0.0: {images: 3925, knn_top1: 9+97X5v/v2///d/0+/u/3/fv1Led73/57//X///1O8f//91xeL+eS37/9d7+67r//8/53U7Fer3195z9/++7/1X/5b/769zf59b/23cb/K9r+/q56X3/rnf/V37fY/vUpWe0I53+2f/tym3s/A74IxL/v7q927vq9nux/v3cmfN+6P8+X/83758W/fb/7gffyXKK97qUjTGcCAEJZm7PUIJnfgN3PhSt0hB+6jiUlZKkEHMzGhsP3D7X666dOwdjW25n35Jcsf3uOfyw/vrX2/8nX+W/Lvp/95293fX2W9/f8V33P3/1tun/ff9fqTo9nsnmt9+Wv6fe9/h5UfEDvf9QOtryvfTaeffSj2O+v/rx87rw3nzGs/vz/vOPvz/L85a/336/+9E9XTbz79+3v1+/f9/bf//9d//v52v+/UPkfruL398v0n/3q9t7v7vP2/8/2WX/OTrSwUMIxaqP7tm3UH1bNxyr1/q+s+XNGpBJguA6yjW2q67lWEFT0wlzky7CMi3sFR7vPGuPnWF/qx+jHRL1fK/3+2Cv2ee8tvorwIh+C2LWniK7+Lfu7c6p5PkcvuYo/8Tv6X//7yz7m1LO6/3/5+6fP363x///9931f93/7+lv7/5694HLfl3/8PdfeXs/f/G5N3A=,
    linear_top1: 8+97X5v/v3/+3d/1+/u///Pn1Led7X+55//X///1O8c3/91xf7+fS3zn9d7+67r//4u53UzXMrX995z9/++//Vf/5bzb6d7bZtf/23Vb/K9re/r52f3/rnbv127eY3vWJUe8I/3/ue/tymzs/A74IxK/v/q92zvq93uRvvzcyfd76L/ee/+3658W/fL77g/PyXIK96oUiSWcSGlJtmrP0gb3fkN3fLbPQhh+6jCkHrIsUHOxOl+v3Bff6/6tOy9vm/5j2xIce//8Of60/vpX3/8nXeW/L/q/9ty93fXme9vf8V3XP3/Vjs3u7e9fqLo9nsHnv++/n4fM9/z1keFDnf9QIcuKvfRaWefSj0a8N/hx87K03hzPt+vz/vOLvz7L/4b93X679Vc1aTLy7/8zvx+7f9/7f///d9/vpmv+/UPgdLuL39cv1n93o997nv/P2/+93uX3aTrywcsIxYrP7NmXkW1bdxSrx/y2s+XNGpRJguA5yjO/q77kfWta8glH2i7KMi/sFTbnPG6Pf2L/ux+jHRK1fL/3+2Cv/8e8tv5r4Jh7C3LWnqK7+JfO7e6p5Pkcnu4s/8TvyX//7zz7mlLO673/p+6fP3635///9931P93/z+nv//5694HPfl7/8PdfcXs/b/G5JzA=}
  shrunk,1,0.0: {images: 3925, knn_top1: 9f97Xp/vu+/+39/0+/qb//fn1Led7X/457/X/3+1Ocfv99tzeb/dW35v9d/++vr9/8n53V6HMj3394z99/+x/xX/Z73769zf75b/23/bfy9j+vGfyf3//nd7Fz4882vXJWesMp3u2e/96mjs/A/4MjO/v/q927va53+T/vjf2bF2aP9ee/83794W7PL/7p+OyWgKdaocnxCMiEoJIoLIUSbnXvN2fDONwgB0IDGUmLI0KGcTC5wJHC/X76c/KQd3u15n39IU+/3sPf60/vjfW/8v3+U/Lnvf/t233732e9/68X21v3/93q3oL/9fobo5Pofv//+fv5fe9/z1X+dD/f/XMN5C7/zeW/+Sj2OeNf7137r133zGd/vz/79vv3fJ94e/X367//V1eTbz79+3vz+/f9/b+////9/v52/+/2NofTsL/9dv/n/zq/t7vv/P2/+936X3KTrywsEK9aqP7tGfML1adxz7R/i+s+XPGtTJk2Av2rGev770XE3Q8ylTkT7GQq9kFh7jfmOPm2R/ux+jHRK0fa+96mC/9/e4ttYjyYh/m2P2nrK/+Lf+7d6p5v2cnuYs/89v7X/77zz7m8bO673+d+6fP3737/7/93X1P9//7+lv7/7698nHflz/uvfdYXs/b/G5N3A=,
    linear_top1: 9e97Xp//u+/+39/Q+/qf//fm1L6d7X+457/W///1O+fj99tz/L/fW37n9f/++/r9/4O53V+HMzX1t5z99/+1/Bf+p7xb69zb79bv2317eS1je/Of2f//vnd/Fz824yvXJ0esNv3/fe/9y2Ds/B/4MzO9v/q9+6va5n6T/vjcy/d+af/aW/s17t8W/fb77o8P3XKL9YgcnTGeiEnBNsrMkabn3+/2frPNQxJVeDH0mrY8cHehGl0vPK+f5+a9Kw93q/5j31dU6f39Pfyw/v3fX/8n2+U/Lvv/vt23//Xme9/68X21v3/9ju7u7/ZfoLo9voXnr/8/v5fO9vjxHfFDv/9WOMpKvfTe2f2Sj0Oet/p115r03zzON6uzv7cPv3LD94a9f367+/F1eXLy79+3nz+7e9/b+////9fv52/u3WNIdTsL39fv931zqV9bvvtPy++/36X3KTvy4MMKtZrN7tmfIa9bch37V/6+s+XPOtTNg2AvyrOevz70XE+Q8ylH0T7GYr/kFx7j/muNn2b/ux/rmRC0fK+1+2C998+8tpYr6Yx+m3/23rK/+Pf+7e6p7vkcnvYs/9/n6f//7zz6m9fe673+d+6fP3/3x/7/93X1f9/+/+1v7/7q98PHf1z/svfdYXs/b/G5N3A=}
  shrunk,2,0.0: {images: 3925, knn_top1: 9e97Xpv/u2/u39/0+/uf//fv1L+d73/56/3X///3O4Xv//txfb/dS37P997+67r//6v53V7FcqX7v939/6+//1f/57/L69z/5tb+2Xd/b69z+/O93f//rn/7V34247vfJ2e+O5/+2e/t723s/A/4MrP9/7q937vq5nvz/vz+2/d87P9ee+t3798X/fb/7q+cxXiKdZiWnQmYCMsIBsHPwALH3pP1eDPP0iR3KjSEGLYwUCMTHh1flN9f+6M1ewd/i85v25of4//++f6w/v7X378n3+f/Lnt//o29/bX2+9//+133P3/13rvu//1fqP8pvoXr//8+u5/f9/xxS+lD//9WOf7et/TbWWeSjwOut/7h97r0zjzPs/uz//+v/1fL95at//6//fd9bTLz7/+zv3+7X9/7//////fv52/+3Wdod3/P/99/3n9Xq/97/v9u2/+/2qX1LCvSwoMK9ajP7EE/AL1b9xy7x+6+oeXvEpANk6AvXnWes7bkWEva0ylXky7KYK/k1hb1vmONnWB/ux/pHRC0fL+/6mCn1++8ptYjyYz/m3bWnqK7eJf+7e6t5Pk8vuYo98SvbU7/7z7/m9PO673+p+bfP37357//9/39O9//7+lv7/568+zPflz/svfVeXs/b/G5N3A=,
    linear_top1: 9e97Xpv/v+fu39/02/q///fv1L+Vr3+54/3X/v/3O6V//9tx/b/f2l7X997+67v9fYu43V7FcrX9951997+//Vf/5bzL6dz7Z9Lu23V/769j+/O9/f//rnb7V24WYzvfp0W8M57/We/t72Xs/A/8IjP9/7u937vq5nvTvHzcyrd0bP9ef/s3/9+W/fb77i/czfIq9cgUnyScKEtLJsnP0KbX/rfnfD/Pwxx/qjOUGLY4UHEzKowv1N9fe6b9/wd/r/5n3x4U6///eP6w/v7XW78n2+P/L3t//s2//TX2e9/b8133Pz/V3qvv//5fqH+9vo3vr/e/+5/c9/11w+lDv/dXMf9OtfTbWWfSjSG+N+zx9zrwzjzC8/u377+rv1LL95a//3a//fd1XTrx7/+zPXe7X9/7/////9fv52/+3WNgdSpP/99v131XqPtbrv/u2/+/26X17Tvyw0sK9arN7skfgb979xx/x+7+s/TvGpQNs+J/ziW+r7b0WGvb0wlzMy5Cci/klzf1vG+NG3Z/ux+pORi0fb+3+mCn9++8tvbj2Yx723b2jqK/eNf+7c6t5Pk8nmcs/92vaV7f73z/m9LP673+p+6fP/63537/9/39e9///+nv7/56883Pfl7/svdVcXu/b/G5N3A=}
  uota_robust,0,0.0: {images: 3925, knn_top1: 9/97Xpv/u2///d/02/uf3/fv1Led7X/57/+X/3/1O8dv/91xeb+eS37/9d7+6/r//8/5307Fer3995z9/++7/1X/9b/769zf59b/23dbfO97+/q56X3/rnf/V37+c/vUJW+sI53+2f/tym3s/A74IxL/v/qd27vq9nux9vzc2fN+6P9+W/93798e/fb77g/fyXLC97qUjTGcSAEJZmrPUIJvfgtzOhPt0hF26jgUnZKEEHMzGhkP/DbX76yVMwdjG+5n35J8s//sOfy0/vpX2/cnX+XvLvr795293fT2W9/X8V33P3/1lqn/ff9fqXo9vojHt/+Xv7fe9/15EekDrf9QutvivfTaeffSj2O+P/rx87r03nzGs+vz/vMP/z/L85a+X/6/9/E1fTbz7/+3v1+/f9/bf//9d///52/+/cNkfruL/9cv0n/3q9t7vrvv2/8/22X/OTrS4WEIxaqP7tm3cH1bNxyrV/q+s/XNGpBJgmA+zjW2q67lXElT0glyk67CMi3kFRbnPGqPvWF3qx+jHRL1fK+3+2Cv0eectvorwJh/C2LWniK7+Lfu7e6p5PmcvuYo/8Tv6X//7yy7m1LO6/3/5+6fP363x///9931f93/7+lu7/5694HLfl3/8PdfcXs/f/G5N3A=,
    linear_top1: 9+97X5v/u3/+3d/1+/u///Pv1Led7X+57//X//f1O8c3/915f7+fS3zn9d7+67r//4u53UzXMrX195z9/++//Vf/5bzb6d7bZ9f/23Vb/K9r+/r72f3/rnfv127eYzveJUesI73/ue/tymzs/A74IxK/v/q93zvq93uRvvzcifd77L/+e/u36t8e/fL77i/PyXIK96oUiSWcSGlJtmrO1AZ/fkN3fLbPQhhu6jCkHrIsUHOxOt+v3Bff6+79Oy9ni/5j21Ice//8Of60/vpX2/8nXeW/L/o/9ty93fXme9vf8V3VP3/Vjq3u7edfqLo9nsHnv/+/n4fM9/n1leFDrf9QKMvKtfRaWeeSj0a+N3hx87L03hzPt+vz/veLvz7L/5b93X6/9Vc9aTLz7/8zvxe7f9/7f///d9/vpmv+/UPgdLuL39cv1n93s997nv/P2/+93uX3aTrywcsIxYqP7NuXkW1bdwSrR/62s+XNGpRJguE7yjO/q77kfU9a8glH2i7KMi/sFTbnPG6Pf2L/ux+jHRK1fK/3+0Cv/8e8trprwJh7C3LWnqK7+Bfu7e6t5Pkcnu4s/8TvyX//73z7GlLe673/p+6fP3635///9931P93/z+lv//5694HPfl7/8PdfcXs/b/G5JzA=}
  uota_robust,1,0.0: {images: 3925, knn_top1: 9f97Xp//u+/+39/U+9qb//fn1Led7X/457/X/3+3Ocev999ze7/fW35vtd/++vr9/8v53V6HMj3395z99/+x/xX/Z7z7+9zf79b/2X/bf69j+/Gfyf//vvd7Fz808yvWJW+sMr3+2e/962js/A/4MjO/v/q927v69nez/vjf2fN+aP9aU/83794W/fb/7p+OyWgKdaocnxCMiEuJAoPJUSbnXiN2ejON0gBwIDC0mLY0KGMTC5wJnDPX46O3aSd3u15n39IU6/3svXy0/vjfW/8v3+U/Pntf/t23373me9/68X31v2/9nq3sL/9fobo5Pofvv/+fv5fO9/31H+VD///WON5C7fzeW/+Sj0OWtf7137r133zG9/vz/78vv3fL95e/f/67/fV1eTbz7/+3v7+/e9/b/////9/v52/+/2NofDtL/9dt/3/zq/t7vvvP2/+936f3KTryyMEK9aqP7tGfIL1adxyzF+q+s+XPGtRJs2Iv0rGevz70XE/Q8ylTkT7GYr9sFh7z/muPm2R/ux2zHRK0fK+96mC/9/e4ttYjwYh/m2P2nrK/+Lf+7d6r5v2cvuYs/89v6X//7zz7m8bO673+Z+6fP3737/7/9331P9//7+lv//5698nHflz/svfdaXs/b/G5N3A=,
    linear_top1: 9e97Xp//u+/+39/Q+/qf//fm1L6d7X+457/W///3O6fj99tz/b/f237n9f/++/r9/4v43V+HMzXxt5z99/+9/Bf+p7xb69z779bv2317+S1je/Od3f3/vnd/Fy82YyvXJ0esJv3/fe/9y2Ts/A/4MzO9v/q966va5n63/vj8y7d+af9aW/s17t8W/fb77o8P33aL9YocnTHeiEnBFsrMkSbn3+v2drfNQxJVejP0mrc8cHehG10vPLef5+Y9Ow93q/5j39ZU6f39Pf6w/v3fX/8n2+U/Lvv/vt233ffme9/68X21v3/1ju7+7/ZfoLo9vpXkr/8/v5fO9vjxHfVDv/9WOMpKtfTe2e2yj0Get/p115r033zPN6uzv78Pv3LD94e9f367+/V1eTLy79+3nz+7e9/b+////9fv52/u3UpIdTsL/9ft/31zq19bvvtPy++/36X3KTvy4MMK9bqN7tmfIa1bcx37V/6+s+XvOtTNk2AvyrOevz70fE+Q8ylHkT7GYr/sHx/j/GuNn2b/ux+rnRC0fK+1+2C/9s+8tpYj6Yx/m3/2nrK/+Pf+7e6p7vmcnvYs/9/n6f//7z36m9be673+d+6fP3/3x/7/93X1f9/+/+1v7/7q98PHf1z/8vfdYXs/b/G5N3A=}
  uota_robust,2,0.0: {images: 3925, knn_top1: 9e97Xpv/u2/u39/0+/uf//fv1L+d7//56/3X/3/3O4fv//txfb/9y/7P9d7+67r//6v53X7FcqX//93996+//1f/57/L697f59b+2X9/b69z//O93f//rn/7V342Y7vfJ22+O7//2e/t723s/A/8MrP9//u937vq5nvz/vz+2/d+7P9ee/t3798f/fb/7q+cxXBKddgWnQmYiMsKBsGP0ALH3pP1PDLP0iR3qjSAGLYwWCMTGh0flN9f+6M1fwd/q87v25of8//++f6y/v7X378n3+X/LnN//o29/bX2+9/b9133v2/13Kvu//3fqP8tvoXr//8+u5/e9/x1C+lD//9XOf/et/TbWWeSjwOutv7h9zr0zjzMs/uz/7/v/1fL/5at//6//fd97TL37/+zv3e7f9/7//////fv52/+3Wdod39P/99/339Xq/97/v9v2/+/2KX1LDvSwoEK9ajL7kE/AL1b9hyzx+q+oeXvEpBNM6ArXnW+s7bkWEvS0ylHky7CYq/klhb3vGuPGWR/ux/hHRK0eL+36mCn1/e8ptYiyYz/m3bWjqK/eJf+7e6t5vm8vuYo98WvbU7/7z7/m9PO673+p+bfP37353//9/31O9//7+nv//568+3Pflz/8vbVefs/b/G5N3A=,
    linear_top1: 9e97Xpv/v+fu39/0+/q///fv3L+Vr3+56/3X/v/3O6V//9tx/b/f2l5X997+67t9f4u43V7FcrX/951997+//Vf/5bzL6dz7Z9bu23V/769j//O9/f//rnb7V24WY7vfp0W8M57/Ge/t7y3s/A/8IjP9/7q93zvq5nvTvHzcyvd0bP9ef/s3/5+W/fb77i/czXIL9cgUnyScKEtLJsnPkCbX/rf3fj7PQxx/qzOUGrYwUPEzOswv1F9fe6b9/gd/r/5n3xoU6///+f6w/v7XW78v0+P/L3t//s29/XX2e9/f8333Pz/V3qvv//5fqH+9vo3v7/e/+5/e9/11w+lTvfdXEf9OtfTbWWfSjSG+N+zR9zr0znzCs+uz77+rv1LL99a9/3a//fd1bTLz7/+zPXe7X9/b/////9fv52/+3WNgdStP/99v1113rftbrv/u2/+/2qX1rTvywUsK9arN7skdgb9b9xx/x+7+s/TvGpQNs+J/ziW+77bkWWvb0wlzMy7SYi/klzf1vm+NG3Z/ux+pORi0fb+362Cnt++8tvfj2Yh723b2jrK/eNf+7f6t5Pm8nncs/92vbX7f73z/m9LP673+p+6fP/7353//9/39e9///+nv7/5688XPfl7/svZVcXu/b/G5N3A=}
scored_on: whole
shared:
  DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
  DATA.TRAIN.DATA_SOURCES: [image_folder]
  DATA.TRAIN.DROP_LAST: true
  DATA.TRAIN.LABEL_TYPE: sample_index
  DATA.TRAIN.TRANSFORMS:
  - crop_scales:
    - [0.16, 1.0]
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
