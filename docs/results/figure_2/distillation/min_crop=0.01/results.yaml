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
  baseline,1,0.0: {warmup_loss: 1.4490699049544662}
  baseline,2,0.0: {warmup_loss: 1.4530581350195897}
  baseline,3,0.0: {warmup_loss: 1.458672525131539}
  baseline,4,0.0: {warmup_loss: 1.4610074562569186}
  paper,0,0.0: {warmup_loss: 1.4653099579353854, weight_ess: 0.9961}
  paper,1,0.0: {warmup_loss: 1.4490699049544662, weight_ess: 0.9961}
  paper,2,0.0: {warmup_loss: 1.4530581350195897, weight_ess: 0.9961}
  paper,3,0.0: {warmup_loss: 1.458672525131539, weight_ess: 0.996}
  paper,4,0.0: {warmup_loss: 1.4610074562569186, weight_ess: 0.996}
  shrunk,0,0.0: {warmup_loss: 1.4653099579353854, weight_ess: 0.8761}
  shrunk,1,0.0: {warmup_loss: 1.4490699049544662, weight_ess: 0.8753}
  shrunk,2,0.0: {warmup_loss: 1.4530581350195897, weight_ess: 0.8761}
  shrunk,3,0.0: {warmup_loss: 1.458672525131539, weight_ess: 0.876}
  shrunk,4,0.0: {warmup_loss: 1.4610074562569186, weight_ess: 0.8765}
  uota_robust,0,0.0: {warmup_loss: 1.4653099579353854, weight_ess: 0.988}
  uota_robust,1,0.0: {warmup_loss: 1.4490699049544662, weight_ess: 0.9889}
  uota_robust,2,0.0: {warmup_loss: 1.4530581350195897, weight_ess: 0.989}
  uota_robust,3,0.0: {warmup_loss: 1.458672525131539, weight_ess: 0.988}
  uota_robust,4,0.0: {warmup_loss: 1.4610074562569186, weight_ess: 0.9882}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: 8+97Xpvvv+/+/d/0+/uf3/fv1L+d73/57//X/veVO8dv/993+/+fy/7f9d7/7/r9/6v53X7FeqX1N5199++z/VX/57z769bb5x7+2f/bea/r+tuZyX2/vnd/Vz60U7vWJWesM73fWf/t6mnu/A94IhO9v7qd2bvq5v9x/vHcyfN27P/eW+93758W/fD/7g+fyXKIZ7qEjiGUKMoJJm7PUALnfjNSPNJJwhAeKjQknrKkQGdzmtlpNDfe/6olewdjmm5n35I08/3sOf60+vpXW/UnXaW/Pvr/9t29/vzmW9vf/X33P3/VzIn+bfrdqTgtvoVnl7+/v7fe9n1xWelDrf/SON5WvfTaWefSj0OOP/zF87Lw7n3ns+v1/vevt3fL+5b9X/6/9fc9zT7j79+/v1+7f9/7f///99fvp2/+/Uvgfi8P398v939zo/tyv//v2/8/3iX7KTqSgokK56uL5lmdADlScgS6R/q+8+TMGpJJk2g5jnU+o77kGEmT0wlzEC5CIi9kF27jPGuvmSB/qx+rGRK1eK+36mCvtdf8ttIrwIh+m2LWniK/eLfO7e6t5PkcnuY498yvyX/77z37m9Pe6/3+5+5fP3635////939f93//+nu7/5+88nHflz/8vfXcfs/b/G5N3A=,
    linear_top1: 8O97Xp//v/f+3d/0+/uf3/fj1L6d7X+77//X/vf1O8c//99x+f6fS15/9d7+7vr/f4m53U3HeyX19539/++1/Ff/57xb6dbbZ5O/2/1b+K1r+/Of2X3/vnb/x34WY7vfJWesNr3/ve/tzmXu/A/4IzK/v/qd2Tv653fxv/HciPN+6P/ec++37p4W/fL57h/OxXKI8ZoUnzWcSugLJm/P1oL/fmPz/vJNQBK9uzCkrrKwUGPxmt+t/D3e6661aydmi3pn35Mea/3sPfyw/rpXW/V3WeX/L/p//9293/Vme9vb8X3XPz/VzM3+bf5fqH4tnoRmj783u5fc9/m0UeFDr9dSOOrStfTaWe1Sj0KOP2jF87pw/jzns7vz+vePv3LL95b933a78/M9yT7j7/8zvx+7X9/7f/3/v9Xvp2/+/UvAdDsP3ccv139zo9tavvve2u+9nuf3aTrTgmsK5aqP7tkVoTxSdxS6B/q+s/SOGpZNk+h73uGer77kHE3Q8wlzmi5LIi/sFz7jdG+Nn3J/ux+jGRC0eau3a2Cvtue8t5YrwYh6m2LXniK/+LfObe6p5PkcnMY8/8+v6f//7zz7Gtfe6/3+Z+7fP3635///f9X9P/3/z+lu7/5+84vHflz/8vdVcfs7b/G5J7A=}
  baseline,1,0.0: {images: 3925, knn_top1: 9e9rX5v/u3/+3d/U+/uf37fv1rcd7X+55v/H///1O8fv/99z/a+dS35Ptd7++rr9/YP53RyXMz37v5z/9/+z3xW/573b+9z/59a923/fb65je/CZyf//vnf7V30243vWJXesM7z+2e/9y0js/A/4M7P9v/q927vq5nsz9vje2fN0bf9aW/s3798X/Pbv7wqOh3CK9YgEmyGEaGoDAivIQAbnf6FlfiLtkgBeKjEUGKJgICMBGhkZlKfeO6O1aSdj705n35I04/3t+W6w/vjXe/8n2+e/PH///t2937zm+d/68X23v3/9nsn+L/5foH4tvo/jr/8f/4fO9+j1l+lDr//XIc5eH/Tb2d3Wj2Ocd/71d7rkH33CN6v3/7/OvXfL95e/W/ab1/V9STbz7v83v3+7f9/bf///f/fv52v+/2Ngd7tP39dv/39zq/9bvP/O2/+92aX3LDrS6MMI5ZrN7Fm+MK1adhTzFfi2s+SOEpBJg0A7WjW2v77kHEmR2ynDlj7KIj/EFg7j3G+Nm2Z3qx+hHRC2ea+342Cv09ectpYjwYh/m3bWnLK/+Hf+7c6t5PmcvuYo/8Qv6d7/7Tz7m9be671+5+6fP37X577//339P93//+lv7/7684nDfF3/8vfdYfs/b/G5N3A=,
    linear_top1: 9e9rX5//u+/+3d/06fuf/rfv1r+d7X+55v/X///1O+dn/9/z/K/fW37vtd7++/r9/4O53RyXMzH9v53997+x/Re/57zb6977Z9e/331b769j+/Kb2T//vnf7V2w2YzvfJWWsMr3+2e/9ywzs/B/sIzO9v/qdy7va5nsxtPjcy/d0bf1Ye+u3/98X/fb77z8fzfKb9aocnzWU6GvLJm7GggbP78P3fPLNghJf6jOVGqJ9YGelGt071Off++e3fwdjr/5j35IU6/39uXyw/vjXW/8n2+W/L39/vt213/zme/v88X23v3/1jsj+7/JfqHy9vofmj/c/+4/O/vj1TeFDv7fQKOpOl/za2U3WD0eMt+p1czrgDjzGF6v3v7cvv3LJ+5b/X/6b/fd9WT7j7f83Pz+7f9/7ff//f/fvpm/+3+NgfzsL39dv+n1Tqf9bvv/OS++926X3LTryyMsK5ZrP5lk3oa1bdxzzF/i+s+TvmpRJg2K/WqHer7bkHE3R8ynDkz7OIq/kFj/j/muNn2Z/ux+jHBC3eL+362Cv9t+Y9r5jwYh7m3r2nrO/+Pf+7f6t5PmcnvYs/+Vn+c7/7Tz/m9be+73+Z+6bP//3537/93X1P93//+lv//7604nLf1z/8vddaXs/b/G7N3A=}
  baseline,2,0.0: {images: 3925, knn_top1: 9e97Xp//u//+39+U+9qf9/fv1L+V73+55/3W/3f1u8X///tz+b+cy35ftd7/6nj9fYn42xSFcqX3n5h9/++3/hf/J/zb+9z/r5b+2Xdbfe93+vObzb/3vnf/V/w247vGJWeuM7//ne/t+mTs/B/8MjP9v7q93bvq5vsh/vjc2fd+6P9ae+t37/8W/Pb/7gfexXKidaqUjwGByMkApoDMwILHfodgaDON0QBEIhAAGbK8GGMDOhk9FC5W+6OV+wPnq95n25I0I/38ufyy/v/32793x+W/Jnv7/u39/932effw+X33P3/1luvu//5fobk5/g/jv/4fv5fO9/p1m+0nr9/UO/9CZfTbWc/SjyeOt/7x17rw1nzH0/v177ebvXfL/5e9f3e7s/B1XT7z7/+zv/+7f//b///9/f/v52/+3WNAfbsP39Vv119Sq+97vu/u2++9m6X3KSpSyMMI5arN5kEdIL1SdhSrV+q+s/SvApBJsqAvXrWWm3b1XE/R0ylDki7CIq9VFDbz/G+NnXJ/qx+hGRK0fL+36mCv+fe8pE4iwIh+m3LWnqK/+JfO7e6t5PmcnkYo94cvCV//7T/7m1be+/1+p+7fP3735/r/9/31O93/7/lv7/56863Pflz/8vdfOXk/b/G5N3A=,
    linear_top1: 9+97Xp//u+/+39/229q///fm1L+X7X+55//W93f3u+V//1tz2b+d217Ntf7+6/r9f4+43VyVMjX9n915/r+//Rf/5/zb6967bpK+229T/a9v+/O9+f/3vnf/F20WY7vWt2esI7//Pe/t70js/B38IzP9v7q93bvK9nsl/n382rd+7L/ee/s3/78W/fb77o/e1VqKdbqUjwCcyMtBJszOwKbH3Jv8aLpvQwp36xWwGrNkWGMButx9Fd3f+6fVcwfnm/5v25oUS/39vf66/v7XWr8n0eU/L3r7fs2//1fme9/x+33XPz/l3uvu/7ZdoLy9fgXuT/4eu63M9/h92+Fzv/9VAe5Cd/TbWW3Sj0Wet6xx17rwxnzLE7O177/Lv3bL95f9//a78/B0eTbz7//zv3e7f9/7////t/3v52/+3WNAdbsP39dv911yrevbrv/O2++/36P/6TrSyE+IpbrN7kkdoL17dxRrR/7+s/TvGpBJo+AvXrHev/bEXE9T0ylTsi7DMq/dlzfh/G+tn3J/ux+jGRq0fL/3+2Cv/8+8tqYr0Yh7m3b2nqK/+NfO7e6t5PkcnlYs/gXtaV//73z7mtbe673+p+/fP37353//9/31f93///lv7/76843P/lz/8vddeXs/b/G5J3A=}
  baseline,3,0.0: {images: 3925, knn_top1: 9e/7Xpv/u//+399U+/qf9/fv1rad73+577/X/3/1O83///l1+b+eyn7f9d7++vv9/4vt2R6XcjX3l4z9//+5/1f/573b+d7Xb7X/2X9bf61j+vq7xfn/vnf7Vz02Y7vXJXe+M//+2e7ty2nM/A95cjO/v/6937vK5vux/v7c2fN+6f9ae/s375+X/fb7/gNfi2J454qGvzKECAtIhoHOwILnfhk1fEDNwBE0KjAwmLJgOIMjOo9dFTVVeeyfPSZj2/5n25I08//sOfy0/v7XW/8l3eX/r3t39v2//f3me/v28V33P3/1nqn/f/5fqaq9vofLv78etY/O9v112bhDr7/WJb7Gl/Tf28+Wj0Gc//jV17r0P73kM/vz//cP/XbL97f///+b+dd1TTrj7/87v0e/f9/7+///f9/v9m/+/0Noff8v39fv839zq/96vevv2/+/2aX3KT6R4kkI56rJ5MkVMD17dxUrR+i2s+TPEpBBs2ArzjGOg37kWE/S8ynDkzjCAitkFg7nnm+H2Wd/qx+hHRK0fL+96mC/0+eYtvYi0Ix/G3vWniK7+Bf+7c6t5PwcnuY8/8ZvaX/f7Xz6m9POy/3/p+6fP3735///9/39N93/f+nu7/5694nPXlz/8vfXYXk/b/G5NzA=,
    linear_top1: 9e/7X5v/u//v39/Q6/qf9vfn3raV73+5/7/X/3f1O+X///9zeb+eWn7v9d/++/r//4u43R6HMj3395z9//+99Rf/5/zb6d7bb5bv3X1b/K9j+/q73b/+vnf7F2UWYzPXJUe8M/f/2e/9y2ns/A/4Mzu8n/6d3bv65nsVvv/cifd0af9af/u3778e/fb77itfyfLf57uGnyCMakpIpp/OTqpNfs/2fJLPURBfuja0krYkMOMlCs8NVD/T/+5/fyZji/5n35ZW6//8uf60/v7XWv8tX+P/r3t//v2/3/Xme//z8V/XP3/1non///7fqfi9voXrr78fk5PM9vxwyadDPv9WIOrGlfTfWd+Wj2Ocv/rR97j05nzgM7tz//cLv3LL97T9X/6b+dN1aTpj7/87vze/b997e////9fv5m/+3UNgfrsP39dv93/zo196nPvP2/+f2OX3aTuSwEkI57rN7MmVsL97dxF/R/j3s/TOGpRJs2ArzqPen370WE/a0yvD0i7KIi3lFx/lvGuN+yZ/+x+jnRC2fK+36mC/98+8t7Z70Jh/G3vWniO7+PfO7e6t5L0cnGY8/8dvae/f7zz7m9DP+/3/p9+bP3/353//d3X9N93/X+lv7/56843Hflz/8vdVYXs/b/G5N3A=}
  baseline,4,0.0: {images: 3925, knn_top1: 9e97X9/vu3/+39+U25ue//fv1r+d7335573X/3+1O4X//9v7eb+fT35H9d7/+vv//Yv5316HejX9n4x99++//1f/9737+9zT55b/2X9bea/7+9K73f//vvf7Fz425zvWJ3esO73+2f/t60ns/B/4M5O///u93bv69nuS/vz827N2aP3ee/s3798X/fb/7wtOiXIK5Zi0jRAMyAgLLiOP1SLHf6F0eHDt2BBGqzSUm7KoAKMjGpktHB7eO6tVYwdnv85z37I8w//+Ofwg3vzX3/8j26X/Lnv/9v0/3/3me3v6+V33u2/lnqvu7bTfqDg9vo/vv783/7fe9/t1V/NDrb3QOO5Wr/TfWe+Sj0Oet+r18/hh9zzmkfv3//fvvXfJ95efX/+/6fU1/X7h7/83v3e/e9/7///9f/fv52/+/0NEfjsP/9fv9n9zr/t6vvtP2+893KfzKT7WwEEI9bqN5Fm/ML1ydxR6F/i+M+TPEpBNsyC/zieco37kGV9Y8wmH0y7KAqlEFyfjfmuPm2R/qx+hGRK0fK//6mC/0/f8tp5iwIh/m3fWn6O/+Jfs7W6v5vscnuY4/UYvbV7/7yz7m8LO673+p+6fP3737/////31e93//+lv7/56+43PfFz/8vfVeXk/b/G5NzA=,
    linear_top1: 9e97Xp//u2/f3d+Uy5q+/vfvxr6f/3+55//X/3+1O6d3+9nz/a/fT37n9f7u+/v/f4m52V6HcjX1t5x9/u+5/VX/57zb69zT95b/22Vf+a9revOZ3f/fvnfvlz42YzvXN2esM73/3e/l60nMfA/8IxPtv/u93bv693sQ//zc2rt2aL9af/u3/58e/fbr7wtewXaL5boWjTCcCEhBPufP0C5H/6HvejPOxDhkqnWwmrYwUOOrC58v3D/fe6/dewbnv+5j3pJUy//8/fyw/vxXX/8j26e/rn+7/v21//Xme//7/V3Xv3/1nq7//fDfqTp9vs7mj7c3n7fM9/h1Uftzv71Qau/Or/TbWe8SjyOWtWrV87Bg9lzmk/vzfv+vvXbJ95K83/a74/U1eT5h7/8znz+7e9/7e/39fff/Zm/+3eNAdisP/9dv1n0zq9tavvtPzv8/2qX3aTvT4kkK95rP7Nm3sS9bdx1/V/6/s+XvGpTNs2r/zjGct37kHX/T8wnTUy7OMr/UFz/hXmufG2Z/ux+rGRK0fK+36iC3t8+8tp9jyIh7m3vWnqK/+Ffu7U6v5PkcnPY4/Y9vaV/773z/m9Le673+p+7fP3735///f3X1e93//+l///76843Pflz/+vZVcXs7b/G5NzA=}
  paper,0,0.0: {images: 3925, knn_top1: 8e973pvvv+///d/0+/uf3/fv1L+d73/57//X/ve1O8dv/993+/+fy/7f9d7/7/r9/6v53X7FeqX1l5x99++z/Vf/57z769bb5x7+2f/be69r+tuZyX3/vnd/V340Q/vWJWesM73fXf/t6inu/A94IhO9v7qd2bvq5v9x/vHc2fN27P3eW+93758W//D77g+fwXKIZ76EjiGcKEoJJm/PUALnfjNSPNJJ0BA2KjQknrKkQGNzntlpvDfe/+olewdjmm5n35I0c/3sOf6w/vpXW/VnXeW/Pvvf9v29/vzmW9vb/X33P3/Vzon+b/rdqTotvoRnl7e/v7fe9nlxWelDrd/SKP5WpfTaWefSj0OOP/zF87Lw/n3Hs+v1/vevt3fL+5b9X/6/9fc9TT7z79+7v1+7f9/7f///99XvJ2/+/Uvgfj8P398v939zo/t6v/vv2/8/3iX3KTqSg+kK56uP6tmdADlScwS6R/q+s+TMCpJJo2A7jme+o77kGEmT0wl3kC5CIi9kFy7jPGuPmSR3qx+rGRK1eK+36mCv99f8ttIrwIh6m2LWniK/+LfO7e6t5PkcnuY498yvyX//7z37m9Pe6/3+5+5fP3735////939P93//+nu7/5+88nHfl3/8vfXcfs/b/G5N3A=,
    linear_top1: 8u97Xp//v/f+3d/0+/uf3/fj1L6N7X+77//X/vf1O8d//99x+f6fS15/9d7+7vr/f4m53U3HeyX19539/+619Vf/57xb6dbbZ5O/2/1b+K1r+/Of2X3/vnf/x34WY7vfJWesNr3//e/tzmHu/A/4IzK/v/qd2Tv653/xvPXciPN+6P/ec++37p4W/fL57x/OxXKI8ZoVniWcSugLJm/PlIL/fmPz/vJNQBK9uzCkrrIwUOPxit/t/D3e6661aydminpn35Mea/3sPfyw/rpXW/V3WeX/L/p//9293/Vme9vb8X3XPz/VzM3+5f5fqH4tvoRuj78/u5fc9/m0UeFDr9dQOOrStfTaWf9Sj2qOP2jF87pw/jzns6vz+vePv3LL95b933a78/M9yT7j7/8zvx+7X9/7f/3/v9Xvp2/+/UvAdisP3ccv139zo/tavvve2u+9nuf3aTrTgmsO5aqP7tkVoSxSdwS6B/q8s/SOGpZNk+h73uGer77kHE3R8wlzmi5LIi/sFz7jdG+Nn3J/qx+jGRC0eKu3a2Cvtue8t54rwIh6m2LXniK/+LfO7e6p5PkcnsY8/8+v6f//7zz7Gtfe6/3+Z+7fP3635///f9X9P/3/z+lu7/5+84/Hflz/8vdVcfs7b/G5JzA=}
  paper,1,0.0: {images: 3925, knn_top1: 9e9rX5v/u3/+3d/U+/+f37fv1rcd7X+55v/H///1O8fv/99z/a+dS35Ptd7++rr9/4P53RyXM735v5z99/+x3xW/573b+9z359b823/fb6Zj+/Cbzf//vnf7V31+43vWJXesO7z+2e/9z0js/A/4M7P9v/692bvq5nsz9vje2fN0af9aW/s3798W/Pb/7wqOh3DadYoEmyGFaGoDAirKQAblfwFlfKLt0gAeKjAUGKAkCCMBGhk5lKfeO6O1YSdj605n35Y04/3sOW6w/vjXe/8n26e/vn///p2937zm+9/+8X23v3/9nsn+r/5foH4tvozjr/8f+4fO9+j1lelDv//XIc5eHfT72e3Wj2Ocd/71d7rln33Ct6v3v7/OvXfL95e/W/ab1/V1STbz7/83v3+7f9/bf///f/fv52v+/2Ngd79P39dv/39zqf9bvP/O2/+93aX3LDrS6MMI5brN5FE+MK1achTzBfi+s+SOApRJk0A7WjW2v77kHE2R+ynDlj7KIr/EFg7j3GuNm2R3qx+jHRC3eK+3Y2Cv09ectpZjwYh/m3bWnKK/+Hf+7c6t5PmcnuYo/8Yv6d7/7Tz6m9be671+5+6fP37X577//339P93//+lv7/7684nDfl3/8vfdYfs/b/G5N3A=,
    linear_top1: 9e9rX5//u+/+3d/0+fuf/rfv1r/d7X+54v/X///1O+cn/9/z/K/fW37vtf7++/r9/4O53RyXMzX9v53997+x/Re/57zb6977Z9e/331b769j+/Kb2T//vnf7V2w2YzvfJWWsMr3+2e/9ywTs/B/oIzO9v/qdy7v65nsxtPjcyvd0bf1ae+u3/98X/fb77z8fzfCb9YocnzWc6GvLJm7OwibP78P3fPLNgzJf6jOVGqJ8YGelGt173Kff++f3fwdjq/5j35IU6/39uXyw/vjXW/8n2+W/L39/vt213/zme/v88X23v3/1nsj+7/JfqHi9vofmj/c/+4/O/vj1TeFDv7dQKOpOl/za2U3WH0eMt+p1czrgDzzGF6v3v7cvv3Lr+5b/X/6b/fN9WT7z7f83vz+7f9/7ff//f/fvpmv+38NgfzsL39dv+n1TqX9bvv/OS++926X3LTryyMsK5ZqP5lk34K1bdxzzF/i+s+TPmpRJg2K/WqHer7bkHE3Q8ynHkz7OIq/kFj/j/GuNn2Z/ux+jHBC3eL+362Cv9t+Y9r5jwYh7m3v2nrO/+Pf+7f6t5PmcnvYs/+Vn+c7/7Tz/m9be+73+Z+6fP//3537/93X1P93//+lv//7604nDf1z/8vddaXs/b/G7N3A=}
  paper,2,0.0: {images: 3925, knn_top1: 9e97Xp//u//+39+U+/qf1/fv1L+V73/55/XX93f1u8X///tz+b+cy35ftd7/6nj9fYn42xSFMqX3n5h9/++3/hf/J/zb+97/r5b+2Xdbfe93+vO7zb/3vnb7V/w24/vXJWeuM73+ne/t6mTs/B/8MjP9v7q93bvq5vux/vz82Pd+6P9ae+t37/8W/fb/7ieexfCCdaqUjwGBCMEApoDOwKLnfqdgaDuN0ABEIhAEGLO8GGMDPhk9FD5W+6OVfwPnq95n25I0I/38ufyy/v/327831+W/Nnv7/u39/932effw+X33P3/1luvu//5fobk5/gfrv/4fv5fO9/p1n+Qn79/UO/7C5fTbW8/Sj2eet/7x17rw1nzH0/v177ebv3fL/5e9f3e/s/B1XT7z7/+zr3+7f//b///9/f/v52v+3WNAfasP39Vv11/Sq+tzvu/u2++926X3KTrTyMMI5brN5skfIL1adhSqV+q+s/TvApBJsiAvXjWWmnZ0XE+R0ylDki5CIq2VFDb3/G+NnXJ/qx2hHRK0fL+36mCv+fe8oM4iwIh+m3LWnqK/eJfu7e6t5PmcnkYo94cvCV//7T77m1be6/1+p+7fP3735/7/9/31O93/7/lv7/56843Pflz/8vdfOXk/b/G5N3A=,
    linear_top1: 9+97Xp//u+/+39/2+9q///fm1L+X7X+57//W93f3u6V//1tz2b+d217dtf7+6/r9f4+43VzXMjX1n915/r+//Rf/57zL6967bpK+329T/69v+/K9+f/3vnf7F20WY/vWt2esM7//Pe/t70js/B38MzP9v7q93bvK9nsl/v382rd+7L/ee/s3/78W7fb77ore1VoKdbqUjwCcyMsBJszOwKbP3JP8aLpvQwp36xWwGrLkWGMButx9FV3f+6fVcwfnm35v2poUS/3tvf66/v7XWr8n0eU/J3r7fs2//1fme9/1+33XPz/12uru/7ZdoLy9fgXuz/4eu43M9/h93eFzv/9VAe/Cd/TbWW3Sj0Wet6xx17rwxnzLE7O177/Lv3PL9pb9//a78/B1eTbz7//zv3e7e9/7////t/3v52v+3WNAdbsP39dv911yrevbrv/O2++/36P/6TrSyE+I5arN7kkdgL17dxRrR/7+s/TvGpBJo+AvXqHev/bFXE9T0ylTsi7LMq/dlzbh/G+tn3J/ux+nGRq0fL/3+2Cv/8+8tqYr0Yh7m3b2nqK/+NfO7e6t5PkcnkYs/oXtaV//73z7mtbe6b3+p+/fP373537/9/31f93///lv7/76843P/lz/8vddeXs/b/G5N3A=}
  paper,3,0.0: {images: 3925, knn_top1: 9e97Xpv/u///399U2/6f9/fv1rad73+577/X/3f1O83///l1+b+cSn7f9d7++vv9/4vp2R6XcjX214z9//+591f/573b+97fb7X/2X9bf61j+/q7xfn/vnf7Vz02Y+PVJXe+M//+2e7tymnM/B/5cjO/v/6937vK9vuR/v7c2fd+6f9ae/s3758f/f777gNfiWJ45YqGvzKECANIhoHMwIbnfjE1fADN0BE2KjAwmLJgOIMjOo99FTddbeyfPSZzy/5n35Y08//sOfyw/v7XW/8l3eX/r3t/9v2//f3me/v28V33P3/1non/f/5fqKq9vofLr78etY/O9v112bhDr7/WJ77Gn/Tf2c+Wj0Oc//jV17r0P/3hM/vz//dO/XfL97b9//+b+dd1TTrj7/87v0e/f9/7+///f9/v5m/+/0Noff8v39fv83/zq/96vfvu2/+f2aX3KT6Q4gkI56rJ5MkVMD0zdxUqB+i+s/TOEpBBs2ArznGOA3bkWE/a0y3DkzjCAivkFg7jvmuH2Wd/qx+hHRK0fL+96mC/0+e4tvYiwYx/G3vWniK7+Df+7c6t5PwcnuY8/8ZvaX7f7Xz6m9POy/3/p+6fP3735///9/39N93/f+nv7/5694nPXlz/8vfXYXk/b/G5NzA=,
    linear_top1: 9e/7X5v/u//v39/Q6/qf9vfn3raV73+5/7/X/3f1O+X///9xeb+eWn7P9d/++/r//4u53R6HMj339579//+99Rf/5/zb6d7bb5fv3X1b/K9j+/q71b/+rnf7F2UWYzPXJUe8Mvf/2e/9y2ns/A/4Mzu8n/6d3bv65nsVvv7cifd0af9af/u3778e/fb77itfyXLP97uGnyCMakpIppfOTq5Nfu/2fJLPURBfuja0krYkcOMlCt8NVD/T/+5/fyZji/5n35ZX6//8uf60/v7XWv8tX+P/r3t//v0/3/Xme//z8V/XP3/lnon///7fqbi9vofrr78fk5PM9v1xyadDPv9WIOrGlfTfWd+Wj2Ocv/jR97j05n3gM7t3v/cLv3LL97T9X/6b+dN1aTpj7/87vze/b997e////9fv52/+3UNgfLsP39dv93/zq196nPvP2/+f2OX3aTuSwEsI57rN7MmVsL97dxF7R/z3s/TOGpRJk2ArzuPen3b0WE/T0yvD0i7KIi3FFx/lvGud+yZ/+x+jnRC2fK+36mC/98+8t7Z70Jh/G3vWniO7+PfO7c6t5P0cnGY8/8dvae/f73z7m9DO+/3/p9+bP3/353//93X9N93/X+lv7/56943Hflz/8vdVYXs/b/G5N3A=}
  paper,4,0.0: {images: 3925, knn_top1: 9e97X5/vu33+39+U25ue3/fv1r+d733557/X/3+1O4X//9t7eb+fT35H9d7/+vv//Yv53V6HejX9H4x99++6/1f/973769zT95b/2Xdbea/7+9K7zf//vvf7Fz434zvWJ2esO7/+2f/t60ns/B74MpO///u93bv69nuQ/vz827N2aP3ae/s3798W7Pb/7wtOiWIq5Zi2jRENyAgLLiOP1QLHf6H1eDHv3hBmqzWUk5KgQKMjGpktGB/We6tFYwdnv85z37I8w//+Ofwg3vzX3/8n36f/Lnv/9v2///3me3vy+V33u2/lnqvvbbTfqDg9vo/vvb83+7fe9/h1XfNLrf3QOf9Gr/TfWe+Sj0Oet+rV8/jh5zzmkfv3//fvvXfJ95ad3/e/6fU1/X7h7983v3e/f9/7///9f/fv52/+/0tEfjsP/9fv9n9zr/t6vvtP2+893KfzKD7W4EEI9bqN5Fm/ML1ydxR6F+i+M+TPEpBNsyA/ziecp/70GV/Y8wlD0y7KAqlEFyfj/GuPm2R/qx+jGRK0fK//6mC/8/f8tp5iwIh/m3fWnqK7+Jfs7U6v5vs8nuY4/U4vbV7/7yz7m8LO6/3+p+6fP3735/////31e93//+lv7/56843Pflz/8vfVeXk7b/G5N3A=,
    linear_top1: 9e97X5//u2/f3d/Uy5q//vfvxr6f//+55//X/3+1O6d3+1nz/a3fT37n9f7u+vv/f4m52V6HcjX1t5x9/u+5/VX/57zb69zT55b/22Vb+a9re/OZ3f/fvnfvly42YzvXN2esM73+3e/t60mMfA/8IhPtv/u93bv693sQ//zc2rt2aL9af/u3/58W/fbr7wtWwXaL9boWjTCcCEhBtqfP0C5H/6HvejPOxDhkqnW0mrYwUOOrCp8t3D/fe6vdewbnv+5j3pJcy//8/fyw/uxXX/8j26e/rn+7/v21//Vme//7/V3Xvz/1nq7//bDfqTp9vs7mj7c3n7fM9/h1Vftzv71Qau7Or/TbWe8SjyOWtWjV87Bg9lzmE/vzfv+vvXLJ15K83/a74/U1eT5h7/8znT+7e9/7e/39fff/52/+3+NAdisP/9dv1n0zq9tavvtPzv8/2qX3aTvT4kkK95rP7Nm3sS9bdx1/V/6/s+XvGpTNs2p/zjGct37kHX/T8wnTUy7OMr/UFz/hXmufG2Z/ux+rmRK0fK+36iC/t++8tp9jyIh7m3/WnqK/+FfO7U6v5PkcnPY4/Y0vaV/773z/m9Le6/3+p+7fP3735///f/X1e9///+l///76843Pflz/+vZVcXs7b/G5N3A=}
  shrunk,0,0.0: {images: 3925, knn_top1: 8+97Xpvvv////d/0+/uf3/fv1L+d73957//X/veVO8dv/993+/+fy/7f9d7/7/r9/6v53X7FeqX115x99++z/1X/57z7+9bb5xv+2f/be69r+vuZyX2/vnd/V342U/vWJWesM73fWf/tymnu/A94IhO9v7qd2bvq5n9x/vHc2fN27P3eW+83758W//D77guewXKIMbqEjiGcKEIJJm7PEgLnfiNCfNJJwBA8KjQEn7KkQGNTmt1pvDXe/6slawdjmm5n35IU8/3sOf60/vpXW/UnXaX/Pvr/9v29/rTmW9vb/V33P3/Vzo3+bfpdqTotvoRnlr++v7fe9nkxWflDr//SOtpWvfTaeefSj0OOv/zl87Lw/nzH8/v1/vevt3fL/5b9X/6/8fM9TT7379+3v1+7f9/7f///99fvp2/+/Uvkfz8P398v939zo/t6v//v2+893iXzbTqSw88O5aqL5tmfIClScgS6Rdq+s+TNCpJJo2AtzmE+o77kGEmT8wl3EC5KIitkF27jPGqPmSB3qx+rGRK1eK+362Cv9df8ttIrwIh6m2L2niK/eLfO7e6p5PkcnuY898SvyX//7z37m9Pe6/3+Z+5fP3635////939f93/3+lu7/5+88nDflz/8vffcfs7f/G7J3A=,
    linear_top1: 8u97Xp//v/f+3d/0+/uf3/fn1L6d7X877//X/vf1O8c//99xe/6fS1z/9d7+7vr//4m53U3FeqX19519/+619Ff/57zb6dbbZ5O/2/1beK1r+/O72X3/vnb/x34WY/vfJWesNr3/Pf/tzmzu/A/8IjK/v/qd2Tv653fxvvXciPN+6P/ee++37p4W/fL57x/OxXKI8ZoUniWcSugLJn/PlIL/fmfz/vJNwBC9uzCkvrIwUOPxCt/t/D3e666Vawdmi3pn35Mea/3sPfyw/rpXW/d3WeX/L/o/9v293/Vme9vb8X3XPz/VjM3+5f5fqH49noRuj783u5fc9/mxUfFDrddQOOrStfTaWe9Sj0KOP3jF87pw/jzns7vz/vePv3LL95b933a78/M9wT7j7/87vx+7X9/7f/3/v9Xvp0v+/UvAdDsP3ccv1n9zo/tavPve2u+93uf3aTqTgmsO5aqP7tkVoSxSdxT6J/q+s/WOGpZNg+B73uO+r77kHE3R8wlzmi5LIi/sFy7jdG6Nn2J/qx+rGRC0eKu362Cvtue8t74rwIh6m3LXniK/+LfO7e6p5PkcnsY898/vyf//7zz7mtfe6/3+Z+7fP3635///f9X1P93/z+lu7/5+84/Hflz/8vdVcfs7b/G5JzA=}
  shrunk,1,0.0: {images: 3925, knn_top1: 9e9rX5//u3/+3d+0+/+b3rfv1rcd7X+55v/f///1u8Xv//9z/a+dS35vtd7++rr9/YP53VyXMr35v5z99/+x3xW3573b+9z/59a923/bb65j+/Cfzf//vnf6V3124zvWJWesM7z+2e/960is/A/4M5P9v/692bvq5nux9vje2fd0bf9aW/s3698W/Pbv7wuOz3KK9YqEnyWEKGKDAirKQgblfwFlfCLt0BAeKjAQGKJ0ICMhGhkZlKfee6OXaSdz605n35I04/3sOX6w/vjXe/8l26W/vn///t293bzm+9/+8X33v3/1nsv/L/5foHotno/jr/8f+4fO9/j1l+JDv//SIc5WH/Ta2c3Wj2Ocd/r1c7rknzzCF6vz/7+ev3fL95e/W/ab3fV9WTbz7/83v3+7f9/af///f/fv52v+/2dgd79P/9dv/39zq/tbvP/O2/+93aX3LDrS6sMI5ZrN5FG+ML1adxTzBfi+seSOUpBJg2A/WjW2v77kHEmR2ynHlj7CIr/EFk7j/G+Nm2R/ux+jHRC3eK+342Cv09eYtpYjwQh/m3bWnLK/+Pf+7U6tZPmcnuYo/8Yv6d7/7Tz7m9be671+5+6fP37X577/9339P93//+lv7/7684jDfl3/8vfdYfk/b/G5N3A=,
    linear_top1: 9e9rX5//u+/+3d/0+fuf/rfv1r/d7X+54v/X/3/1O+V3/9/z/K/fW37vtf7++/p9/4O53RyXMzX9v5z997+x/Re/57zb6977Z9e/331b769j+/Kb3X//vnf7V3w2YzvfJWWsMr3+2e/9y0zs/B/4IzO9v/qdy7va53s1tPjc2/N0bf1ae+u3/98X/fb77z+fxfKb9aoEnyWc6EvLJm7OgibH78P3fPLNgxJf6jOVGqI8YGelGt172Kff++e3ewdjq95j35IU6/39uXyw/vjXW/8n2+W/L39/vt21373me/v98X23v3/1nsj+7/JfoHw9vofmj/c/+4/O//j0TeBDv7fQKOpGl/za2U3WD0eMt+p1czrgDzzGF6vzv7cvv3br+5b/X/6b/fd9WT7z7f83Pz67X9/7ff//f/fvpmv+38NgfzsL39dv+n1TqX9bvv/Oy++926X3LTryyMsK5ZqP5lm3oL1bdxzzF/i+s+TvmpRJg2K/WqHer7bkHEnQ8ynHkz7CIq/kFj7j/muNn2Z/ux+jHBC3eL+362Cv1t+Y9r5jwYh7m3r2nrK/+Pfe7f6t5PmcnvYs/+Rn6c7/7Tz/m9be+73+J+6fP//35/7/93X1P93//+1v//7684jLf1z/8vddaXs/b/G7N3A=}
  shrunk,2,0.0: {images: 3925, knn_top1: 9e97Xp/vu//+39+U+9qf9/fn1L+d73/55/3U/3e1u4X///tz+b+cy35ftd7/6nj9f4n43xSFcrX1l5x9/6+3/hf/J/zb+97/rpb+2Xdbfa93+vO7zf/3vnf7V/0247vWJWeuM73+me7t6mTs/B/8MjP9v7q93bvq5vsh/vz92fV+6P9ee+t379+W/fb/7gaexfKidaqUjwGBGOEApsDOwKJHfqfwaBqJ0ABEIhAEGJK8GGMDOhk9FC5W+6KVewPnit5n25I0c/38ufyy/v/X27131+X/Jnv7/u29/932ef/w+333P3/t1uvu//5fobk5/g/jv/4fu5fO9/J1neQn7f/UK/7CJ/TbWc/Sj0eOt/7x17rw1nzP0/v177eb/3fL/5f9f3e/s/B1XT7z7/+zr3+7f9/b///9/f/v52/+3WNAfasP39Vv119yq/tbvu/u2++926X3aSrTyMMI57rN5EkfoL16dhSqF+q+s/TvApBJoiAvXiWWm3Z0XE+Z0ylDky5KIq3VFDbj/GeNnTJ/qx2hGRK0fJ+3+mCv+de8oM4iwIh+23LWnqK/fJdO7e6t5PkcnmYo98YvSV//7T37m1be6/1+p+7fP3735/7/9/31O93/7/lv//56863Pflz/8vdXOXk/b/G5N3A=,
    linear_top1: 9e97Xp//u+/+39/2+9q///fm1L+X7X+55//W93f3u6V//1tz2b+c217dtf7+6vr9f4+43VzXMjX92919/r+//Rf/57zL696/b5K+22dT/K9v+/O9+f/3vnf7F20WY/vWt2asI77/Pe/t70zs/B38MzP/v7q93bvK9nsl/v3c2rd+7L/ee/s3/58W7fb77orO1XqKdbqUjwCc2MtBJs3OwKbH3pn8aDpvQwp16xWQGrJkWGMButx9FV3f+6f1ewfnm/5v2poUS/3tuf64/v7XWr8n0eU/J3v7/s2//9Xme9/x+33XOz/l2urq/7ZdoLi9foXuz/4eu43M9/h93eFzvf9VIe7Cd/TbWc3SjwWet6xx17rwxnzLE7O17r/Lv3bL95b9//a78/B0fTbz7//zv3e7f9/7f///t/3v5mv+3WNAdasP39dv911yr+vTrv/O2++/36P/6TrSyEeI5brN7kkdoL17dxR7R/7+s/TvGpBJo2AvXqHev/bVXE9T0ylTsi7LMq/dlzbh/m+Nn3J/ux/nGxi0fL/3+2Cv/8+8tqYr0Yh723b2nqK/+NfO7e6t5PkcnkYs/sXtaV//7zz7mlbe6b3+p+/fP373537/9/31f9////lv7/76843Pflz/8vddeXs/b/G5NzA=}
  shrunk,3,0.0: {images: 3925, knn_top1: 9e97Xpv/u//+3d/Q2/6f9/fv1LaV73+577/X/3e1O8X///txeb+cSn7ftd7++7v9/8vt2R6XcjX214z///+5/1f/57zb+97/b7X/2X9bf69j+vq75fn/vnf7Vz02Y2PXJXe8M//+3e/tymnM/B95chO/v/6937vK9vux/vzc2fd+6f9ae/s3758f/f777gtfi/I45ZqHvzKUCEtIhoHOwI7nfrO0HADNwBA1KjBQmrJkPIMjOp1dFbXfaeyfPyZjy95n3pI08//sOfyw/v7XW/8l3+X/r3t39v2///3me/vy8V33P3/1no3/f/5fqaq9vofDv7+et7/O9v112bhDr7/WLLrGl/Tf2d+Wj0Oc//jV17r0v33kc/vz//dO/XbL97b/f/+b+dd1TTrj7/87v0e/f9/7////d9fv5m/+/0NgfO8P39fv839zq996vvvP2++/2KX3KT6S4ksI54rJ5MkVMD1zdxVrR+i+s/TPEpBBo2ArznGOg370WE/S0y3DkzjCIivkFh7jvm+H2Wd/qx+hHRC0fL+/6mC/0+e8tvYiwIx/G3vWniK7+Df+7c6p5P0cnuY8/8ZvaX7f7Xz6m9POy/3/5+6bP3735///9/39N93/f+lu7/5698nHXlz/8PfXYXk/b/G5NzA=,
    linear_top1: 9e/7X5v/u//v39/Q6/qf9vfn1raV73+5/7/X/3f1O+X///9xebeeWn7P9d/++/r//4u53R6HcjX395z9/v+99Rf/5/zb6d7bb5fv331b/K9j+/q73b//vnf/F2UWYzPXJWe8Mvb/3e/9y2nM/A/4Mzu9n/693bv653sVvv/cmf90af9ab/u3778e7fb77jtfyfKP97qHnyCMSEtIppfOTKpNfs/2fLLPUxB9uja0krYkMOM1Ct0NXD/fr+5ffyZji/5n35ZU4//8uf60/v7XWv8tX+P/r3p//v2/3/Xme//z8V/XP3/lnon///7fqbi9voXrr78/k4PM9vzxyaNDP/9WIOrGlfTfWd+Wj0Gcv/jB97j05n3gM7vz//cPv3LL97T9X/6b+dN1STpj7/87vTe/b997f////9fv52/+3UNgfLsP39dv93/zq196nPvP2/+f2aX3aTqSwEsI57rN7MmVsL97dxF7R/z3s/TOGpRJk2Ar3uHenz70WE/b8ytD8i7KMi3FFx7lvGud+yZ/+x+jnVC2fL+36mC/98+8t7Zr0Jh/G3rWniO7+PfO7c6t5PkcnGY8/8dvae/f7zz7m9DO+/3/5/6bP3/353//93X9N93/X+lv7/56943Hflz/8vdVYXs/b/G5N3A=}
  shrunk,4,0.0: {images: 3925, knn_top1: 9e97X5/vu33/39+U25ue3/fv1r+d7335573X/3+1O4Xv/9t7eb+fT35P9d7/+vv//Yv5316HejX9H4x99++7/1X/9737+9zT95b/2Xfbfa97+/K7zf//vvf7Fzo34yvWJ2esO7/+2e/t60ns/B/4MhO///u93bv69nuQ/vz82/F26P/ae/s3758W/fb/7wtGiWYq5Zi0jRAcyAgLriPP0SbHfoH1OHHP2hAGqjWUk7KgEKMjC5stHBPXe6tFaQdnv05z3pI5w//+Pfwo/vzX2/8n3+X/Ln//9v2///3me3vS+V33v2/lnqvv7aRfqDg9vofmv/83/7fe9/p1V/FDr/XQKP9Wr/TfWe+Sj2OeN+rx87jg5j3mEfv3//fvvXfL95edX/+/6fU1fT7h7983n3e/f9/7///9f//v52/+/0tAfjtP/9fv939zr9t6vvtP2+8f3KfzaTrWwsMI9bqN5Fm/ML1ydxR7B/i+s+TPEpBNsyAvzjecp37UGF9Q0wkH0y7KArlEFyfh/GuPm2Z/qx+jGRK0fK//6mC/08f8tp4ixIh/23fWnqK7+Lfs7U6v5P+cnuY4/U5vbV7/72z7m8LO673+p+6fP3735////131O93/7+lv7/56843HfF3/8vfVeXk/b/G7N3A=,
    linear_top1: 9e97X5//u3/f3d+Uy5q//vfvxr6d/3+55//X/3+1O6d3+9nzfa/fT3739f7u+vv/f4m52V6HcjX1t5z//u+5/VX/57zb69zT95b/22Vf+a9re/OZ3f/fvvfrly4WYzvXN2esO73+2e/l60nMfC/8MhPtv/u93bv693sQ//7c2rt2aL5af/u3/58W/fbr7wtWxXaL9boWjTGcCEhJvqfP0C5n/6HvejPOxDokqnW0mrYwUOOjCt8tzD9fe6vtOwbnr/5j3pIUw//+/fyw/vxXX/8j26e/rn+7/v21//XmW//7/X3Xv3/1nqr//bDfqLh9vs/mj7c3n7fM9/h1VfNjv71Qau7Op/TbWe8SjwOGtWj187Bg9lzmF/vzfv+vvXbJ95K83/a74/U1eT5h7/8znT+7e9/7e/39fff/5m/+3cNAdisP/9dv1n8zq9tavvtPzv8/2qXz6TvS4kkK95rP7Nm1sS9a9xx7V/6/s+TvGpTNs+p/zjGct37mHV/T8wnTUy7OMr3UFz/hdmuPG2Z/ux+rGRK0fK+36iC/t8+8tp8jyIh7m3PWnqK/+Hfu7U6v5PkcnPY4/Y1vaV/773z/m9LO673+p+7fP3735////9X1e93//+1///76843Lflz//vddeXs7b/G5N3A=}
  uota_robust,0,0.0: {images: 3925, knn_top1: 8e97Xpvvv+/+/d/0+/uf3/fv1L+d73/57//X/veVO8dv/993+/+ey/7f9d7/7/r9/6n53X7FeqX1V5199++x/1f/57z7+9bb5x/+2f/bea9r+tuZyX3/vnd/Vz60U/vWJWeuM73fXf/t6mns/A54IhO9v7qd2bvq5v9x/vHcyfN27P/eW+93754W/fD77g+eyXLAc7qEjiGUCMIJJm/PUAL3fjNTPNJJ0BA0KjQEmrKkQGFzntlpvDfe/+olawdjmm5n35I08/3sOf60/vpXW/VnXeW/Pvv/9v293vzmW9vb/X33P3/Vzo3+b/pdqTotvoRnl7+/v7fe9nlxWelDrf/SON5WtfzaWefSj0OOP/zF87rw7n3Hs+v1/vevv3fL+5a9X/a/8fc9bT7z79+7v1+7f9/7f/3/99fvJ2/+/Uvkfj8P398v939zq/t6v//v2/8/3i33aTqTg8sK56qP7tmfIDlScgS6Rfq+8+TMGpJJo2B/jmU+q77kGEmT8wl3EC5KIi9kFy7nPGuPmSB3qx+rGRK1eK+36mCvtdf8ttIrwIh6m2LWniK/+LfO7e6t5PkcnuY498yvyX//7z37m9Pe6/3+5+5fP3637////939P93/3+nu7/5+88nDfl3/8vfXcfs/b/G5N3A=,
    linear_top1: 8O97Xp//v/f+3d/0+/uf3/fn1L6N7X+77//X/v+1O8c//99x+f6fS15/9d/+7vr/f4m53U3FeyX19539/++w9Ff/57zb6dbbZ5O/2/1b+K1r+/Of2X3/vnb7x34WY7vfJWesNv3/ve/tzmXu/A78IxK/v/qd2Tv653/xvvXciPN+6f/ee++37p4W/fL57h/OxXKI8ZoVniWcSugLJn/P1oL/fmPz/vJNQBi9uzCkvrIwUGPxmt+t/D3e6661awdminpn35Mea/3sPfyw/rpXW/V3WeX/L/p//t293/Vme9vb8X3XPz/VjM3u5f5fqH4tnoRuj783u5fc9/m0UeFDr9dQOPrStfTaWf1Sj0KON2jF87pw/jzns6vz+vePv3LL95b933a78/M9yT7j7/8zvx+7X9/7f/3/v9Xvp0/+/UvAdCsP38cv139zo9tavvve2u+93uf3aTrTgisK5aqP7tkVoSxSdxS6B/q8s/SOGpZJk2h73uGer77kGEnZ8wlzmi5LIi/sFz/jdG6Nn3J/qx+jGRC1eau3a2Cvtue8t5ZrwYh6m2LXniK/+LfO7e6p5PkcnsY8982v6f//7zz7Gtfe6/3+Z+7fP36/5///f9X9P/3/z+lu7/5+84vHflz/8vdVcfs7b/G5JzA=}
  uota_robust,1,0.0: {images: 3925, knn_top1: 9e9rX5v/u3/+3d/0+/uf37fv1rcd7X+45v/H///3O8fv/99z/a+dS35Ptd7++rr9/4P53X6XMr37v5z99/+x3xe/57zb+9z/59a823/7b65j+/CZyf//vnf6V30+43vWJXesM77+me/9z0is/Q/4M5P9v/692bvq5nsz9vje2fN0bf9aW/s3798X/Pbv7wuPjXAadYgEnwGMaCIDJgjKQgbnf4FlfDJpkhBeajAUGKJkICMhGhkZlKfee6O3aSdz605n35Y04/3sOX6w/vjXW/8l2+e/vH///t2137zm+d/+8X23v3/9nsn+L/5foH4tvo/jr/8f+4fe9+jxl+tDv//WIe5eHfT72d2Wn0Oc9/7187rkH3zCF7v3/7/OvXfL95a9W/ab1fV9STbz7/83v3+7f9/bf///f/fv52v+/0Ngd79P/9dv/39Xq/9bvP/O2/+92aX3LDrS6MII5ZrN7FG+MK1adxTzFfi+s+SPEpRJo2A/WjW2v77kHE2R2ynDlj7KIr/EFg7j3G+NmyR/qx+hGRC2ea+3Y2Cv09eYtpYjwYh/m3bWnLK/+Hf+7c6t5PmcvuYo/8Qv6d7/7Tz7m9be671+5+6fP3/X577//339P93//+lu7/7684jDfl3/8vfdYfs/b/G5N3A=,
    linear_top1: 9e9rX5//u+/+3d/0+fuf/rfv1r+d7X+54v/X///1O+d3/9/z/K/fW37vtf7++/r9/4O53RyXMzX9v53997+x/Re/57zb6977Z9e/331b7a9j+/Kb2X//vnf7V2w2YzvfJWWsMr3+2e/9ywTs/B/sIzO9v/qdy7va5nsxtNjcy/d0bf1aW+u3/98X/fb77z8fzfCb9aoUnzWcyGvLJmbOgibP78P3fPLNgxJf6jOFGqJ8YOelGt073Off++f3fwdjq/5j35IU6/39uXyw/vjXW/8n2+W/L39/vt213/zme//88X23v3/1jsj+7/BfqHo9vofmj/c/+4/O//j1T+FDv7fQKOoGl/za2U3WD0eMt+p1czrgDzzGF6v3v7cvv3bL+5b/X/6b/fd9WT7j7f83Pz+7f9/7ff//f/fvpmv+38NgfzsL39fv/n1TqX9bnv/OS++926X3LTryyMsI5ZqP5Nm3oK1bdxzzF/i+s+TvmpRJg2K/XqHer7bkfE3Q8ynDkz7GIq/kFj/j/GqNn2Z/ux+jHBC1eL+362Cv9t+Y9r5jwYh7m3v2nrO/+Pf+7f6t5PmcnvYs/+Vn6U7/7Tz/m9be+73+Z+6fP//3537/93X1P93//+lv//7684jLf1z/8vddaXs/b/G7N3A=}
  uota_robust,2,0.0: {images: 3925, knn_top1: 9e97Xp//u//+39+U+9qf9/fn1L+V73+55/XW93e1u4X///tz+b+cy35ftd7/6nj9fYn42waFMrX3n5x9/++1/hf/J/zb+97/7pb+2Xdbfa93+vObzb/3vnf7V/w247vGJWeuM77/ne/t6mTs/B/4MjP/v7q93bvq5vsg/vz82fd+6P9ae+t37/+W/fb/7ieexfKidaqUjwGRSMAApojOwIJnfo9kKDKNwQJEIhAEGLO0GGMDLhk5FG5W+6KVewPni95n25I0Y/38ufyy/v7327831+W/Pnv7/u39/9/3ed/w+X33P3/11uvu//5fobk5/g/jv/4fu5/O9/p1n+0nrd9UK//CpfTbW8/Sj2eOt77x17rw1nzOk/v177efv3fL/5f9f3e78/B1XT7z7/+zv/+7f//b///9/f/v52v+3WNAdasP/9Vv119Sq+tbvuvu2++9m6X3KTpTyMMI5arN5kkdIL1adgSrF+q+s/SvApBJsiAvXjeWmnZkXE/R8SlDki5KIq8VFBbz/G+NnWJ/qx+hHRK0fL+36mCv+/e8pM4iwIh+23LWnqK/+Jfu7e6t5PmcnmYo94cvKV//7X77m1be6/1+p+7fP3735/r/9/31O93/7/lv7/56843Pflz/8vdfOXk/b/G5N3A=,
    linear_top1: 9+97Xp//u+/+39/229q///fm1L+X7X+57//W93f3u+V//1tz2b+d217Ntf7+6/r9f4+43VzXMjX92915/r+9/Rf/5/zL6967bpK+329T/a9v+/K9+f/3vnf7F20WY/vWt2esM7//Pe/t70zs/B38MzP/v7q93bvK5nsl/n382rd+7P/ef/s3/78W/fb77o7e1XqKdbqUjwCc2MsBJszPwKbH3Jv8aLpvQwp36xWwGrPkWGMButx9FV3f+6fVewfjm/5n2poUS/3tvf64/v7XWr8n0eU/L3r7fs2//1fme9/1+33XPz/12uvq/7ZdoL69fgXuT/4eu43M9/h9n+Fzv/9VIe/Cd/TbWW3Sj0Wet6xx17rwxnzLE7O17r/Lv3bL9pf9//a78/B1eTbz7//zv3e7f9/7////t/3v52v+3WNAfbsP39dv911yrevbrv/Oy++/3+P/6TrSyE+I5arN7kkdoL17dxRrR/7+s/TvGpBJo2AvTqHev/bEXE9T0ylTsi5LMq/dlzfh/G+tn3J/ux+nGRq0fL/3+2Cv/8+8tqYr0Yh7m3b2nqK/+NfO7e6t5PkcnkYs/gXtaV//73z7mtbe6b3+p+/fP373537/9/31f9////lv7/76843P/lz/8vddcXs/b/G5J3A=}
  uota_robust,3,0.0: {images: 3925, knn_top1: 9e97Xpv/u///3d9U+/6f9/fv1Lad73+577/X/3f1O83///t3eb+eyn7f9d/++vv//4vp2RyXcjX214z9//+5/xf/573b+d73b7f/2X9bf61j+vq7xfn/vnf7Vz02Y/PXJXe+M//+2e7ty2nM/A95cjO/v/6/37vK5vuR/v7c2fd86f9af/s3758X/f77/gtfi3JY5YqGvzKEKEtIhoHOwIrnfjE0XEDNwBE3KjAwmLJgOJMjOo9dHbVfeayfPyZj2/5n25I08//uOfyw3v7XW/0l3aX/rnv/9v2//f3me/v28V/3P3/1nq3/f/5fqbq9vofLv78es7/O9v112bhDr7/WIb7Gn/Tf28+Wj0Oc//jV17r0v/3ls/vz//dO/XfL97b///+b+dd1TTrj7/87v0e/f9/b+///d9/v5m/+/0Nof/8v39dv83/zq/96v/vu2/+f2aX3KT7R4kkI56rN5MkVMD07dxVrB+q+s/TOEpBBg2ArzvGOh3bkWE/S0y3DkzjCAitkFg7jvmuH2Wd/qx+hHRK0fL+96mC/0+e4tvYiwYx/G3vWniK7+Bf+7c6t5PwcnuY8/85vaX/f7Xz6m9POy/3/p+6fP3635///9/39N93/f+nv7/5694nHXlz/8vfXYXk/b/G5NzA=,
    linear_top1: 9e/7X5v/u//v39/Q6/qf9vfn3raV73+5/7/X/3f1O+X///9zeb+eWn7P9d/++/r//4u43R6HcjX395z9//+99Rf/5/zb6d7bb5fv331b/K9j+/q71b/+rnf/l2UWYzPXJUe8Mvf/2e/9yyns/A/4czu+n/693bv653sVvv7cif90af9af/u3778e/fb77j9f2fLf95uGnyCMaEpIppfOTq5Nfs/2fLLPURB9uja0mrYkMOMlCs8NXD/Tv+5/fyZji/5n35ZX4//8uf60/v7XWv8vX+P/r3p//v2/3/Xme//z8V/3P3/lnon///7fqfi9voXjr78fk5PM9v1xyadDPv9WIOrGlfTfWd+Wj2Ocv/jR97j05n3gc7tzv/cLv3LL97T9X/6b+dN1aTpj7/87vze/b997e////9fv52/+30NgfrsP39dv8n/zo196nPvP2/+f2OX3aTuSwEsI57rN7MmV8L97dxF7R/z3s+TOGpRJk2ArzuPen370WE/a0ytD8i7KMi3lFx/lvGuN+yZ/+x+jnRC2fK+36mC/98+8t7Z70Jh/G3vWniO7+PfO7cqt5P0cnGY8/8dvae/f73z7mtTO+/3/p/+bP3/353//93X9N93/X+lv7/56943Hflz/8vdVYXs/b/G5N3A=}
  uota_robust,4,0.0: {images: 3925, knn_top1: 9e97X5/vu33+39+U25ue//fv1r+d7335573X/3+1O4X//9t7eb+fT35H9d7++vv//av5316Hcj39n4x99++7/1f/9737+9zb55b/2Xdbea97+/K7zf//vvZ7Fz434zvWJ2esO7//2f/t60ns/A/4MhO///u93bv69nuQ/vz827N27P3ae/s3798W/fb/7wtOiWIq5Zi0jREcyAgLLiOP1QLHfqH1eDHN2BBGqzSUk7KoQKMjGpktHRbWe6tVYQdnv85j3rIww//+Ofww3vxX3/8j36X/Lnv/9v0///3me3vy8V33u2/lnqvv7bRfqDg9vo/vv783/6fe9/t1HfFDrf3QOf9Gr/Tfee+Sj2Oet+rx8/hg53zkk/v3/vfvvXfJ85adX///6fW1fT7h7/83v3+/e9/7///9fffv52/+30tEfjsP/9fv1n9zr/t6vvtPy+893KfzKT7S4EEI9ZqN5Fm/ML1ydxR6h+i+M+TPEpBNsyA/zjecIz7kGV9Q0wkD0y7KArlEFyfjfGuPm2R/qx+hGRK0fK/36mC/8/f8tp5iwIh/m3fWnqO/+Jfs7U6v5vs8nuY4/U4vbV7f7yz7m8LO673+5+6fP3735/////31e93//+lv7/56843Pflz/8vfVeXk/b/G5N3A=,
    linear_top1: 9O97X5//u3/f3d/Uy5q+/vfvxr6f/3+55//X/3+1O6d3+9nz/a/fT3739f7u+vv/f4m52V6HcjX1t5z9/u+5/VX/57zb69zT95b/22Vf+a9re/OZ3f/fvnfvlz42YzvXN2esM73+3e/t60nMfA98IxPvv/u93bn693sQ//7c2rt2aL5af/u3/58e/fbr7wtWwXaL9boWjTCcCEhBNqXP0C5H/6HvejPOxBplqnG0mrYwUOOrGp8v3D/fe6/dewbnr+5j3pIcy//+/fyw/vxXX/8j26e/rn+7/v21//Xm+//7/V3Xv3/1nq7//bDfqbp9vs7ij7c3n7fc9/h1UetTv71Uau7Or/TbWe9SjyOWtWr187Bg9lzmE/vzfv+vv3LJ15K83/a74/U1eT5h7/8znz+7e9/7e/39fdf/5m/+3eNAdjsP/9dv1n0zq9tavvtPzu8/2qX3aTvS4kkK95rP7Nm1sS9b9xx/V/i/s+TvGpTNs2r/zjGct37mHV/T8wnTUy7OMr3UFz/hfmufG2Z/ux+rmRK0fK+36iC/t8+8tp9jyIh7m3vWnqK/+Ffu7U6v5PkcnPY4/Y1veV/773z/m9LO673+p+7fP3735///f3X1e93//+1///76843Lflz/+vZdcXs7b/G5NzA=}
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
