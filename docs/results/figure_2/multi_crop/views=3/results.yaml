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
    CHECKPOINT.DIR: multi_crop/views=3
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
      num_crops: [2, 1]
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
  baseline,0,0.0: {warmup_loss: 5.902944839164002}
  paper,0,0.0: {warmup_loss: 5.902944839164002, weight_ess: 0.9392}
  shrunk,0,0.0: {warmup_loss: 5.902944839164002, weight_ess: 0.9213}
  uota_robust,0,0.0: {warmup_loss: 5.902944839164002, weight_ess: 0.9859}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: dM96Hpv+u2Hvfd2CZ9ue1tdsQLUp7397y62j/2fdOYPr389387aYSnIHt/b9Zu26PIuIn0TEZCXcJoh57/6vNpXzJT3LuQ7yBha6QWKLrStPGtCSiEn1PPfrB3gU4SpRNW2FKrz2me7cyiSEMAxkMh/+vTiZ2bvq5vaAfrj0i3N07P3aTupn79QXnXDp7g8IgBCDcLgkPHETDMEIYkDQ0BiEF0FAAJJAUhAG+BhwEDFoUBctCJkpxAMUYSClJoPCCs5jw8YQIc/seWyw/vh3W/033eWkLnpH1z8/3FFmQXrgsV23Px/tluz6raheoDIrrkQHzLYumYUl96NlG+AHifpweMtiPXDqW0/SyGKonmDx1xxAxlzAkPrb+jJPtS/LV9O9Wf+DndB4wTpy2x8TrCGf3f/b/fl/3/7NZ2/83mNgdClO7cdp1c8ROd9zjIff22+9WsIRICBEQAAoUgqEDEUTALAKgByCxEC+QPBiSIBAAQAB2gAIDAwEQAkBYAEHACdQAARIAkThnCKNHGY7gxmpARKkTI3xpgK1kNq9pJujyYg9k1LGDiIbCBbOYN6oRPkcGmp4/lqrTe//r2yau9He6f3Wd+afPX73x37//339e1/uful/7/5q44nDn1z7svcUKWu/b/O5NzA=,
    linear_top1: d++qHt/+n+PvXd/y59q83tfoxL097X87663n/2fdO8U//8/z/Keaa1aNlW774/g//4vZ3cTBcuU9spz5/f+vdRX757zb6dy55pLj1WRbrel3elKSyJv/vne7B2wWYSreJWWlKrz/me/96yzMeCxsM1K8vT+52Tvq9/bhv7/8i/N27P9Sd+r3690XmfLp7h8IgBDhcIo0GHACaikBcoLIQIIkHgFkEPFNQhA2OBgkADTqEFMvCskrgAoWY6IVB45+Kv5j25aEZ//MeTy0XupXWv8nXeF+PnpvX72/3DXmWX/1s12XPw/FlKjqrb9OqjI5vkSmzpYr2IXM8agEAbBjrfJRQIhgnXBSWUuKjGKstiph3Bhw5lzqkKv7+3FPrTfJd5K8Xf+L7fO5QWryz98yvTe7X9/Yff3/9//vJ2/+32JgdKkOz9d79ld2Of5TnPvcWu613qSxIDLUQAcIgZrErA0XMb4j/RyjhcS7sOTBCoBBI26h4iGZpSpESGcJcgEHACfYQARUFhzjvAONnGYHqRyhDRSGPI2z7mClGt+woLeryIh+g1b2j6I7yNfeZcapZPkdnm88/B6nbf3fr3z7m9He6f2WN+y/P37/x///93X1e9//X+lv777q58nD/1z/svYVM2u7b/OZJ3A=}
  paper,0,0.0: {images: 3925, knn_top1: dMd6Gov2u2P/fd2C59ue1tdsQLU5r397z62j/2fdOcNr/89387eYSnIXt/b9Zm26PIuIn0TAZC3cJoh95/6vNpXzJT3LuRzyFha6QWKbLWlPE9CSiEn1rPfrR3g04SpRNG2HCqz2me7dyySEMAxkMh/+vTjZ2bvq5vaAfrz0i3N27P3aQupn79QXnXDp7g8IgBCDYLgkPHCzDMEIRkCY0BoEFkFgAJBAUhAG+BBQEDFoUBctCJkJxAMQYSAlJoPCCs5jw9YQIc/seWyw+vh3G/033eWmLnpD1z+/3FFmQV7gsV23Pxvtlu34raheoDIrvERHzJZOmYWk96NlGeAHidJwcMtiPXDaW0/SyGKonmDx1hxgxlzKsLrZ+jJPtW/LV9O9Wf+D/dF4wTpy3x8TrCGb3fvb/fk/3f7NZ0/e32NidHlO7cNr288Vu9tznIfd2269WMYBICBEAAAoURrEDE0SALALwByChEC+QPBjCIBAAAABygAgDAwEQAkBAAEHACdQAAZQAkDhnCKMHGY5gxkpARKmbI3xpgK1ENqppNujyIg9k1bGDiIaCBbOYd6oRPkcGmp4/lqDTe//r2y6u9He6f3Wd+afPX73x/7//331O1/uX+l/7/5q44nBn1z7sPcUaWu/b/O5NzA=,
    linear_top1: d++qHt/2n+PvXd/y59q83tfoxL097X/7663n/2fVM807/0vz/aeWaladl+77a/g7/4vZnUTBcuV9spz5/f6vVRXz476b6dy5Z9Lj12VT7elnetKSyFn/vne7R2wWYSreJWWlKrz/2W/96yzMOCxsM1K8vT752Tv69/LBv730i/N2bP9ad+r3790XnfLp7g8IgBDlcKI0GHACaikBcoJIQIIkHhFkAOBNQhA2OBg0ADDoEFMvCokrgAoWY6AVRYp/K95j29aEY//MeTy0X/hXWv8nXeF+Pnh/X72/3BXmWX/1sV2XPw/FlKrurb1eovI9vkSnzpYv2KXM8ehFAfBirXNRQIhinXBSWUuajCKstirh3Bh05lzKkLv/+3FPrTfJd9O83f8L7fO5QXriz98yvDe7T9vaffl/9///J2/832NgdLkOz9d79ld2Od5TnPvcWu61XqSxIDLUQAcIoYrEqAcXMLoz7ByDhcS/8OThCoBJI2Ip4iGZrSrESGUJcgEHACfYYBxUFhzjvAONnGYXqxygDRKGPI2z7mKlmv+4oLeryIh+g1bWjyI7yNfeZO6oZPkdnm48/Bynbf3fr3z7m9De6f2WJ+6/P37/x///93X1e9//X+lv777q48nD/1z/svYVM2u7b/OZJ3A=}
  shrunk,0,0.0: {images: 3925, knn_top1: dMd6Gov+u2H/fd2C59ue1sdsQLUp7397z6mj/+XdGcGr989387aYSnIX9/b9Zmm6PIuIn0TAdC3cJoh95/6vNpXzJT3LuR7yVhayQWKbLWsPg9CSiEn9LPfrB3g14SpRNE2BKqz2mc7dyiSEMAxkMl/+vRjZ2bvq5vKAfrn0i3N07P3aQupn79QXnXDp7g8IgFCDYLgkGHCTDEEARkCQ1BoEVkBAAJBAWgAHuBgUEDFoUBcpCIkhxAMQYCClJ4NCCs5jw9YAIc/seWyw+vh3W/03zeWkLnpj3z+/1FVmQV7hsV23Pxvlluz4raheoDIrvEQHzJZOiYUk96NkGeAHidZweMtmPXDaW0/SyGKonmjx1hxCxlzCsLrb+jJPtS/LV9O9Wf/D/dF4wTpy2x8TrCG/3evbXfl/3/7PZ0/e32NgdGlOzcdr08c1Od9znI/d2269WIYBACBEAAAIUBqEDEUTALALgBSCBEiuQPBjCIBAAAABygAgDQwEQEkBgCEHACNQAARQAgDhnCKMHGY7gxkpERKmbI3xpiK1ENuppJOjyIg9m1bGDiIbCFfOYd6pRvkcGmp4/lqjTe//r2y6u9He6f3Wd+afPX73x/7//331e1/uf+l/7/5644nDn1z7svcUaWu/b/O5NzA=,
    linear_top1: d++qHp/2n+Pv3d/y59q83tfoxL097X/7663n/2fVM80//0tz/KeUalaNh+77Y/g//4vZncTBcuV9spz5/f6vVRXz477b6dy5b9Lj12VbrelnetKSyFm/vne7B2wWYSraJWSlKrz/2e/86yzMOCxsM1K8vT752Tvu5/LBv730m/N2bP9Sd+r3790XmfLp7h8IgBDBcII0GHADaikBcoLIQYJkHgFgAOBNQhA2OJC0ADDqEFMvCokrgAoWY6AVRYp+K/5j25aEY//NeTy0X/hXWv8nXeF+Lnh/X72/3BXmWX/1s12XPw/FlKrurb9eorI5vsSnj5Yu2KXM8ehlAfBzrXJRQIhinXDSWUuajiKstirh3hxU5lzqkbv//3FPrX/Jd9K8XX+b7fN5QXri7d8yvDe7X9vaffl/9//vJ2/832MgdPkOz9d79lZ2Kd5TnPveWv61WqQxIDLUQAcIwYrErAcXMTor5ByDhcy/8OTFCoBJI2qp4iGJrSrESGUJcgEHACfYYBRUFhzjvAONnHYXqxygDRaGPI2z7mK1Gv+4oLeryIh+g1b2jyI7yFf+Ze6oZPsdnm48/Bynbf3fr3z7m9De6f2WN+6/P37/x///93X1e9//X+lv777q48nD/1z/8vYVM3u7b/OZJ3A=}
  uota_robust,0,0.0: {images: 3925, knn_top1: dMd6Gov+u2Hvfd2KZ5ue1tdsQLUo7397y62j/2fdOYOv389387eYSnIH9/b9Zu26PIuIn0TAZC3UJoh55/6vNpXzJT3LKR7yRhaywWKbLWkPHtCSiEn9PPf7R3g14SpRNW2DKrz2mc7dyiSEMAxkMx/+vTjZ2bvq5raAfqj0i3N07P3aRupn/9QXnXDp7g8IgFCDcJgkOHETDEEIZkCY1BoEF0FAEJBAUgAHuBhwADFoUBclCJkpxAMQYSCFJ4NCCs5jw9YQIc/seWyw/vh3W/03zeWkLnpn3z+/1FFmQf7hsV23Px/tluz4rahegDI7vkQH3JZOmYUk96NkG+AHifpweMtiPXDaW0/SyGK4nmDx1xxmxlzKsLrb+jJPtW/LV9O9Wf+DvdB4wTpy2x8TrCGf3fvbffl///7NZ0/83mNgdClOzcVp1c8ROd9zjIdd22+9WEYRICBEQAAoQAqEDEUTALAKwBSChEC+QPBjAIAAAAAB2gAIDQwEQAkBoAEHACdQAABIAkXhnCKNHGY7gxmpARKkbI3xpgK1ENqtpNujyIh9m1bGDiIaCBbOYd6JRPkcGmp4/lqjTe//r2yau9He6f3WN+afPX73x/7//339e1/+f+l/7/5q44nDn1z/svcUKWu/b/O5NzA=,
    linear_top1: d++qHt/+n+Pv3d/yZ9q8/tfoxL097X+7663n/2fVO80//8vz/Keaa1aNl+77a/g//4vZ3czBcuU9spz5/f+/VRX757zb6dy555Lj1WRbrelnetKSyFn/Pne7R2wWYyreJWSlKrz/2e/96yzMeCxsM1K8vT752Tvq9/Kjv738m/N2bP9Sd+r379wXmfLp7g8IgBDB8Io0GHADagkBcoLIQILsHkFgAOBNQhA3OBAkADDqEFMvCskrhAoWY6AVRY5/Kv5j09aMZ//MeTy0XupXWv8nXeF+Pnp/V62/3DXmWX/xs12XPw/FlKrqrb1OivI5vkSmjrYr2IXI8ahEAfBzrHNRQIhgnXDSWUuajCKstyrh3hx05lzKkbv5/3FPrT/Jd5K8Xf+L/fM5QWryz98yvTe7X9/Yffl/9//vJ2/832JgdP0Oz9d79lZ2OdZTnPvUWv69WqSxIDrUQAcIgYrErAcXMD479RyDhcy/8OTBCoBJI2op4iGZrSrESGWJcgEHACfQQCRUFpzjvAONnGYBqxyhDRaHPI2z7mKnGv+4oLeryIh+g1b2jyI72FfeZcapZPkdnk88/Bynbf/fr3z7m9He6f2WN+a/P373x///93X1e9//X+lv777q58nD/1z/sPcVM2u7b/OZJ3A=}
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
    num_crops: [2, 1]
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
