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
  paper,0,0.0: {warmup_loss: 6.133739928676658, weight_ess: 0.9642}
  shrunk,0,0.0: {warmup_loss: 6.133739928676658, weight_ess: 0.9565}
  uota_robust,0,0.0: {warmup_loss: 6.133739928676658, weight_ess: 0.9875}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: d89yPpvXO+fu/dxy45u+//dsEJSZ6Htz6S2z5mbVMYH5v8xRe7CJSnzP1d/7Zuz6fImo2kTEdC1zDokp/fupVhfz5b3ruV7yVhLjyQD5LQuqOrGTiHH9vHW7B3w04+LQNUeFKrz+me/96gWMuBzkMzM/vfm53zvq9/fgfnn8m/N07P1aaut179+X/PTr7i8JgFCCcIoEGXAHDikAxkDIUA5NElVCKBJBQiAHABAwiDdoUBMtCosBRAMEM4plQILTuv5jzpNVgf/sOXw0Xvx3W/9k4OUmPnpX/b0/lnVmQXvtsX23HxNlpum/LehcoTK7vs5OzpYuGcWk9qtkG/RCrddwcIpGpXT6+YuSjSKYvjbdxjhAp9zAsvr92hSPNWfLV5e9H/eb1fBo0Srz798z/Gu//dPKff9/3f/vZm3fzWNGdv0e78d33381qd5yrF992++5XDbTQQ7QQAIIMArkCEAXAXlS4ByiRGCiwfQASABBAkplxhCYgy4kAEsJAgEHECCQAAVoEBTjhiKNHHcrix2hHRCmfI335iKlmfuttJujyIg8k1KWDiIayNbcZf6MRPkdGm94/lrvbf/frzyau9De6b3WN+SfPX73x3///331O9/fX+lv7/5q59nD/1z/sPcVceu7b/O5JzA=,
    linear_top1: 9e/6Gp/+n+Pu3d/y97uO/vfs3rQ57X+y7bvn/3fVc8Uz98nTeafbTn7b1c77+/p7/pu5/9THdqR3s5z5/u6n3hX757gb696ax5LnzWH7revvOfOzyPu/vHe+B2kXYyPSJWetI77+ue/5q0XM+Bz8MwO9v/u53zvO937gtn38mvN+6P94e+v17t8e7fb77i8BgHCHYIoUmVFWKgkB5hPOQEbtXhHwAbbNUgAXqBigmGZ6UHNtCscJhDIVY6Y1RYZ7Kv5j25ech//suXy0fv5XGv9nXeVvLnq3V42/3DjmW/fhs3+3PxvFhPn/76xMqL49vM1Kjfpu/4VE9Pn1C/Q3rddRcAIA1XTaScsaTWKct2L1zBjAxl3CkKvx7/CftX/vd5K8H/8b9fP5QSrz798zvi+739/Kf/9/dd//Jm/u1WJAd/ke3dd/11Rwqf9br/vU2u69XOXyaDrSwMMK5YrN7CkXIf9z8xyih/yuseTnTpQJs+rlxqGcoz7mXE9ZMgEHEC/SQp1dtj7j/AKNHmZ3uxehGRCGeI23/mClsu/8pNOjyJg+n3L2DyK7atfOZf6IJPs9nm88/l6P/X//7zy6u9De6f2WN+afPX735////3X1O9//X+lv775q84nD/13/sPcdefu7b/O5NzA=}
  paper,0,0.0: {images: 3925, knn_top1: d896PpvfO+fufdxy45u+//dsVLSZ6nt76S2z7mbVMYB5v8xRe7SJSn7P1d/7Z+z6/Imp2kTAdCx3Jogp9fupVhfz5b3ruV7yVhLDyQDZfQuqOLOTqPP/vHWrB1w04+LQNUeFKrz+me/96gXMuBzkMzN/v/u53Tvq93fg/v38m/N07P1aaut179+X/PTr7i8JgFCCcJoEGXAHTikAxkDIQApNElVCKBJBQgAHAhAwiBdoUBMtCosBBCMEM4plYILDuv5jzpMVgd/sOXwwXvx3W/9lxOUmLnpX/70/lnVmSXvtsX+3PxNlpsm7LehdoDIrvsxOzrYuGYWk96tkG/RCrddwcIpGJXT6eYvajSKYvjbd1ThCp93C8Pr93jSPNWfLV5e9H/+b1fFo1Srz798zdGu/3dPKff9/3f/vZm3fz2NGdv0e7cd33381qd5yrE9c2++53CbTQQ7QQAIIMQrECIAXAXlS4ByiRmCqwfQASABBAkpBxhCYgy4kCEsJAgEHECDSAgFoFBTjhiKNHHYrix2hHRCmfI335iKlmfuttJujyIg8k1KWDiI7yJbeZf6MRPkdGm949lpvbf/frzzau9He6b3WN+afPX73x3///339O9/fX+lv7/5q49nD/1z/sPcVeeu7b/O5JzA=,
    linear_top1: 9e/6Gp/+v+Pu3d/y/7ue/vfs3r457X+yrbvn/3fVc8Uz90nTeafbWn7b1c77+/p7/pu9/9THdqV3s4z5/u6n3hX757gb696bx5LnzWHbrWrvOfOz6Pu/vHe+BykXY6PSJWetI77/ue/5q0XM+BzsM0K9v7u53zvO537gtv38mvN+6f/Ye+v17tse7fb77i0BgHCHYIoUmVFWKgkB5hPKAEZNXhHwAbbNUgAXqBigmGZ6UHMtCscJBDIFa6I1RYZ7K/5j25ecB//suXy8fv5XGv9mXeVvLn63V42/3DjmW/fxs3+3PxvFpPn/76xNqDY9vM1Kjfpu+4VE9On1C/A3rddRcAIA/XTaycsaTeKct2L1xBjAxl3Cgav57/CftX/vd5e8X/879fP5QSry798zvi+739/Kf/9/dd//Jm/u1WJAd/ke3dd/11R0q99bv/vc2u69XOXzaDrTwMMOpYrN7GkfIf978xyih/yuseTnTpAJo+rtxqWcoz7mTE8ZcoEHEC/SQhldtx7j/EKNHGZ3uxWhGRSHeI23/mClsuv8pPOjyJg+n3L2DyK7StfOZf6IJPs9nm849l7P/X//7zy6u9De6f2WN+SfPX73x////3X1O9//X+lv775q84nD/1z/sPcdefu7b/O5JzA=}
  shrunk,0,0.0: {images: 3925, knn_top1: 9896Hpv/O+fu/dxy4pu+//dsRJSZ6Htz6S2z7mbVMYV5v8xRe7GNSn7P1d/7Z+z6/Imo3kTEdCxRBog5//upVhfz5b3ruV7yVhLjyQDZfQuqOJOTiPH9vHe7B3w04+LQNUeFOrz+me/96gWMuBzkMzN/v/i53Tvq9/fg/v38m/N07P1aaut179+X/PTr7i8JgFCDcIoUmXAHDokA1kKKQA5NElVCKBJJQhAHABAwiDdoUBMtCosBBCMEI4plYILDuv5jz5MVgd/sOXwwXvx3W/9lwOUmPnpX/70/lvVmQXvtsX+3PxNlpum7JehdoDIpvsxOzpcumYWk96tkG/RDrddwcIpGNXT6+cvSjSKYvjbd1DhCp93CsPr93jbPNWfLV9e9H/+b1fFo0Srz798zfGu//dPKff9/3f/vZm3fzWNGd/0e7cd33381qd5yrF982++5XDbTQQ7QQAIIMArkCAAXAXlS4ByiRGCiwfQASABBAkpBxjCcgygkCEkJAgEHECCSQhFoFhTjjiKNHHYrix2hHRCmfI335iKlmfu9tJujyIg8k1KWDiI6yJbeYf6MRPkdHm949lpvbf//rzzau9He6b3WN+YfPX73x////339O9/fX+lv7/5q49nD/1z/sPcVeeu7b/O5JzA=,
    linear_top1: 9e/6Gp/+v+Pu3d/y9/ue/vfs3r657X+yrbvn/3fVc8Uz98lTeafbWn7b1e77+9p7/pu9/9THdqR3s5z5/u6n3hX757gb696bz5rvzWH7rWvvOfOzyPu/vHe+BykXY7PSJWetI77/ue/5q0TM+BzsM0K9v7u53zvO937gtv38mvN+bf/ae+v17tse7fb77i0BgHCHYIoUmVHeKgkB5hPKQEZNXhHwCbbNUgAXqBigmGZ6UHEtCscJhDIVa6I1RYZ7K/5j25ecB//suXy0fv5XGv9mXeUvLnq/V42/3Djm29fxs3+3PxvFpPj/7YxMqL49vM1Kjfou/4VE9On1C7A3rddRcAIA/XTaWYtaTWKct2L1xBjAx13CgKvx7/CftX/vd5e8H/879fP5QSrz798zvi+739/Cf99/dd//J2/u1WJAd/kf3dd/11RWq997r/vc2u69XOXzaDrTwMMKpQrN7GkXIf9z8xyih/yuseTnTpANo+rlxqGcoz7kXE8ZMgEHEC/SQhldtjzj/EONHGZ3uxehGRCHeI23/mClsuvspPOjyJg+n3L2DiK7StfOZf6IpPs9nm849l6P/X//7zy6u9Le6f3WN+afPX73x////3X1O9//X+lv775q85nD/1z/sPcdefu7b/O5NzA=}
  uota_robust,0,0.0: {images: 3925, knn_top1: dc96Ppv3O+fu/dxy45u+//dsQJQZ6Htz6S2j5mbVMYH5v8xRe7CJSnzP1d/7Zmz6/Imo3kTAdC1zBogp9/upVhfz5b3ruR6yVhLDyQDZPQuqOLGTiHP3vHWrB3wU4+JQNUeFOrz+me/96gXMuBzkMzN/vfm53zvq9/fg/nn8m/N07P1aaut179+X/PTr7i8JgFCCcJoGGXAHDqkAxkCIQA5NElVCKDJJQgAHABAwiDdoUBMtCosBBCMEI4plQILDuv5jzpMVgd/sOXwwXvx3W99lwOUmPnpX/b0/lnVmSX/tsX23PxNlpsm7LehcoTIrvsxOzpcuGYWk96tkG/RC7NdwcIpGJXT6+YvSjSKYvjLdxDhCpt3A8Pr/3jSPNWfLV9e9H/+b1fFo0Srz798z/Gu//dPKff9/3f/vZm3fzWNGfv0e78d33381qd5wjE992++5XCbTQQ7QQAIIMArkCMAXAXlS4ByiRmCqw/QASABBAkphxhCYgy4kCEsJAgEHECCSACFoEhTjjiKNHHcrix2hHRCmfI335iKlmfuttJOjyIg8l1KWDiI6yNbeZf6MRPkdGm949lrvbf/frzzau9De6b3WN+afPX73x////339O9/fX+lv7/5q49nD/1z/sPcVeeu7b/O5JzA=,
    linear_top1: 9e96Gp/un+Pu3d/y97ue/vfs3ra57X+y77vn/3fVc8cz90lTeafbSn7b1c77+/p/fpu5/9THdqR3s5z5/u6n3hX757gb696bz5rnzWH7rWv/OfOzyPu/vHe+BykXY6PSJWetI77+ue/5q0XM+BzsMwK9v/u53zvK937gtv38mPN+bP/4e+v17t8e/fb/7i0BgHCHcIoUmVHfKgkB5hPKQEbtXhHwAb7NVgIXqBigiGJ6UHNtCscJBDIVS6Y1RYZzK/5j25ech//suXy0fv5XGv9nXeV/Ln6/V42/3DzmW3fxs3+3PxvFhPn/76xMqL49vE1Kjfou/4VE9Pn1C/A3rddRcAIA/XTa2YsaTWKct2L1xBhAx13ikKvx7/CfvX/vd5e8H/8b9fN5QSrz798zvi+739/Kf/9/dd//Jm/u1WJAd/kf3dd/11RUuf9ar3vU2u69XOXzaDrSwMMO9YrN7CkXIf9z8xyih/yuseTnTpAJs+rlxqGcoz7mXE8ZMgEHEC/SQh1dtj7j/EKNHmZ3uxehGRCGeI23/mClsuv8pPOjyJg+n3L2DiK7atfOZf6IJPs9nm889l6P/f//7zy6u9Le6f2WN+afPX735////3X1O9/fX+lv775q84nD/13/sPcdefu7b/O5NzA=}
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
