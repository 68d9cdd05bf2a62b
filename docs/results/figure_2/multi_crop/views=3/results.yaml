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
  baseline,1,0.0: {warmup_loss: 5.8930742316050075}
  baseline,2,0.0: {warmup_loss: 5.902799789219687}
  paper,0,0.0: {warmup_loss: 5.902944839164002, weight_ess: 0.9392}
  paper,1,0.0: {warmup_loss: 5.8930742316050075, weight_ess: 0.9387}
  paper,2,0.0: {warmup_loss: 5.902799789219687, weight_ess: 0.9391}
  shrunk,0,0.0: {warmup_loss: 5.902944839164002, weight_ess: 0.9213}
  shrunk,1,0.0: {warmup_loss: 5.8930742316050075, weight_ess: 0.9259}
  shrunk,2,0.0: {warmup_loss: 5.902799789219687, weight_ess: 0.9229}
  uota_robust,0,0.0: {warmup_loss: 5.902944839164002, weight_ess: 0.9859}
  uota_robust,1,0.0: {warmup_loss: 5.8930742316050075, weight_ess: 0.9865}
  uota_robust,2,0.0: {warmup_loss: 5.902799789219687, weight_ess: 0.9863}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: dM96Hpv+u2Hvfd2CZ9ue1tdsQLUp7397y62j/2fdOYPr389387aYSnIHt/b9Zu26PIuIn0TEZCXcJoh57/6vNpXzJT3LuQ7yBha6QWKLrStPGtCSiEn1PPfrB3gU4SpRNW2FKrz2me7cyiSEMAxkMh/+vTiZ2bvq5vaAfrj0i3N07P3aTupn79QXnXDp7g8IgBCDcLgkPHETDMEIYkDQ0BiEF0FAAJJAUhAG+BhwEDFoUBctCJkpxAMUYSClJoPCCs5jw8YQIc/seWyw/vh3W/033eWkLnpH1z8/3FFmQXrgsV23Px/tluz6raheoDIrrkQHzLYumYUl96NlG+AHifpweMtiPXDqW0/SyGKonmDx1xxAxlzAkPrb+jJPtS/LV9O9Wf+DndB4wTpy2x8TrCGf3f/b/fl/3/7NZ2/83mNgdClO7cdp1c8ROd9zjIff22+9WsIRICBEQAAoUgqEDEUTALAKgByCxEC+QPBiSIBAAQAB2gAIDAwEQAkBYAEHACdQAARIAkThnCKNHGY7gxmpARKkTI3xpgK1kNq9pJujyYg9k1LGDiIbCBbOYN6oRPkcGmp4/lqrTe//r2yau9He6f3Wd+afPX73x37//339e1/uful/7/5q44nDn1z7svcUKWu/b/O5NzA=,
    linear_top1: d++qHt/+n+PvXd/y59q83tfoxL097X87663n/2fdO8U//8/z/Keaa1aNlW774/g//4vZ3cTBcuU9spz5/f+vdRX757zb6dy55pLj1WRbrel3elKSyJv/vne7B2wWYSreJWWlKrz/me/96yzMeCxsM1K8vT+52Tvq9/bhv7/8i/N27P9Sd+r3690XmfLp7h8IgBDhcIo0GHACaikBcoLIQIIkHgFkEPFNQhA2OBgkADTqEFMvCskrgAoWY6IVB45+Kv5j25aEZ//MeTy0XupXWv8nXeF+PnpvX72/3DXmWX/1s12XPw/FlKjqrb9OqjI5vkSmzpYr2IXM8agEAbBjrfJRQIhgnXBSWUuKjGKstiph3Bhw5lzqkKv7+3FPrTfJd5K8Xf+L7fO5QWryz98yvTe7X9/Yff3/9//vJ2/+32JgdKkOz9d79ld2Of5TnPvcWu613qSxIDLUQAcIgZrErA0XMb4j/RyjhcS7sOTBCoBBI26h4iGZpSpESGcJcgEHACfYQARUFhzjvAONnGYHqRyhDRSGPI2z7mClGt+woLeryIh+g1b2j6I7yNfeZcapZPkdnm88/B6nbf3fr3z7m9He6f2WN+y/P37/x///93X1e9//X+lv777q58nD/1z/svYVM2u7b/OZJ3A=}
  baseline,1,0.0: {images: 3925, knn_top1: cc96Gpv2s8X+/d3yZpue19doELMo5Odybr2j9mXVMQNt/85R0DEFanBE1fb7Jmy4foGIm0TEJg1dLohh53opNhfzZaxLuQigBxKqQWeVbUkHApCSCMm9vOfLB3i0wQpRBEGBACz2mW7dyiSsOAjkMzN+vTDZ3btq9zKAdrD0m3N27P1SQut1r94XnXD9zAschECGcogE2HCWDgEAYgDY0BIPFkBCHBDBShIE6BAwBHEIQBclCJ0FxjEQAQ6FSIZjOtojw9IUof3uOWyw3vh3W9k24CW2Pnpf3bw/13V2QX/stX+3Pxvllvi47ew8oLopHIZK1/YOgYUl96gkG+QHifdwcYtGr3D6W4/ywCK4PyrD1jxGxlzI0KjF8jLPre/LV5KtGv+L9fFgwSqymt8TdCuf3V/b3f1///7tbmj+3GNAdblOz9NT0881qN7RvE/cm+/7WMalICBGQAIMYYqkCEQSADFIwByCwUgLEPTjXBAAgGAJwoCcBSgECAtBIAgHACNYIAxAkBzjnAKMHGY7gxmpGRCmHA3TpmK1ENuotJ+zyIg9g9bWDCIb6BfObd+oRPg8HmJ49B5PCe3brzyau9He7f3WF+afP373x3r//339e1//f+l/7/5q58nDn1z/sPcXaeu7b/O5NzA=,
    linear_top1: 84eqHpv+F2n+7d2y5Zq/399I1L0pbX+66q+H/2bcc8Ev9cnxfKKfQnbNvP7/++o9f4vo28TEcGVUuox9t/+pdRXzY7xL6d67xpqn0SVdbS9mMNCyTDm/vnX4ByWTYyofJUSBKqz6Ge786iSseAZsM1KuvTq53Tv6x7aAtr38C7N2bP1a7uv375wX/fL57g0AAFAJcIIUECjWKgghchACUAZkHEFkAZLIQhAXuJg0CHDiANFtCs0rxigUI4a1RAZzCl5j0xMcw//sefwwf+xzW/8mweU+DniP3bz93TVmWX/ltX+VGpvFlstqzb1dqLo5HsxjhP4v14XM9ejFC/B3rNGRYItCvWTaWZuYjkKMtyZxVhxUxlzC0KuZt3FPvXrPZpK83/+L9fP4QWqy7d0zPj+7z1va/ft/d//vJm7e3WJgdb1PzsVF9123rd9TvP/fS+//WGQzIDLQQAMK85qECE8XMLE78QTCxcyfcPSkToAJo2phwqHcsSrETA8ZogHDEC/aYD14kB7hdAuNHGYnuxWhGRTGWI/zv2C/sIO4tD+jyIg9g3L2DCIbbtffZcauJPE8nnZ49z6PfV3fr3y6u9He7f2WN+6fP37Xx/v//3X1e9//X+lv7/7q98nH/lz7sPcXcWu7b/ObJzA=}
  baseline,2,0.0: {images: 3925, knn_top1: 8sdSGgr3M2TufdeyYJqc7edMJBUg7Hdi7S2jdmTUEAWt1891eqGISDwOtdbdZmi4vomIn0TGZqmdLoh1//qnVxez563rud6rRxrSwUDbOWvuGvGSyMH93ObrVni0Y6IaJGSnK6z+Oe/d6ixMOBzsMz/+/bjZ3bvq9/KAd338m/N07P1SW6l375wXnHD/5gsIgUgGcKgmiEAHCkEABoDIUBJlVkFCAKLJEgABoBAwACVIQBM1CosBdAMUMqIFAIJDKspjw5aVo+/OeXywnvh3W/UnwOU2PnpD/D413XV2QXv0sX+3HT/lluqpLao9ojoJDMQC3/NOgYXu96F0G7BHift08MtCr3TKWYfazyKcvzjp1QBGhl3G0Kvz/jLfpzvLd9K9Xu8L0fF8wToz2V8TrHeb3dvL1/9/f/7vZ2/+1GNAdOhO38V79190K95yrFN8ye+/1AYVACBAAgIIIQrACA0UADADQAwgQSiCAMRCCAAAggoA0AEUAAgEAEgBgoAEACKAQABQEgD1HEKFHGZrixmoVRCAeIX3rmK1QVustJezwIh9ixLGDiIfyFfuYdYsVPk8Gmp49lojyW/brzyau9He6f32d+4fP373xz7/9339e1//X+l/7/5758nD31z/svcXceu7b/O5NzA=,
    linear_top1: cte6Ghv2seLvzZ/yZJKQ7/fm9D0M7Puw56uj/2bUssW//ev1+KaRSnbelV7+yno8P4Ho3czDcqUcuwz99/u+XBazZ7xL6d6b95rc3WXbrun3WtmyzPn/nvW6RmESY2JWZmWlKq7/Oe/9iwxMeB78exK+/Y6Zz7tq93aANvX8j/d67f9Se6l377w3/XL/7hMYgWCIcKA0OWAHCigA8pLKVAZlHEH6QIZJQggHmhgwgDVYQPUtCs8rBgIUY6IdQYZ/i/5jy5Oc4f9O+XywXrx3Wv8mReV+Dn6HXr213DVmWX/x83mXO5vlluqu7a5/qro9nETGzZZNkYTEdaA0CbRXjddRUIpg7XTa2Yvaj0Kctmjp9DDE5lzC0at3vnHfv3vLd5a8X/+73fNdQSLy6/czvX+bX9Ma//9/9//+Zm/O1WIAdf1O38V78lXkOd9SjPtf2u//3KRxaDLQSAcK7YLF7k2XgbUSwRzTV/ia0PTGKpBJg2phwqmcjBrESElZsgEHACPYQiscVt71VGKN3HJnKR21HBbFaIWd7mKlOhustL+jwYh9j2L2DiI7SXfK4cepdvk8nm459H6jbX/f73zyu9HOzf3+p+6fP3/353r/93X1e13/X+lv//5q84HD/1z/svcdcXu7b/OZp7A=}
  paper,0,0.0: {images: 3925, knn_top1: dMd6Gov2u2P/fd2C59ue1tdsQLU5r397z62j/2fdOcNr/89387eYSnIXt/b9Zm26PIuIn0TAZC3cJoh95/6vNpXzJT3LuRzyFha6QWKbLWlPE9CSiEn1rPfrR3g04SpRNG2HCqz2me7dyySEMAxkMh/+vTjZ2bvq5vaAfrz0i3N27P3aQupn79QXnXDp7g8IgBCDYLgkPHCzDMEIRkCY0BoEFkFgAJBAUhAG+BBQEDFoUBctCJkJxAMQYSAlJoPCCs5jw9YQIc/seWyw+vh3G/033eWmLnpD1z+/3FFmQV7gsV23Pxvtlu34raheoDIrvERHzJZOmYWk96NlGeAHidJwcMtiPXDaW0/SyGKonmDx1hxgxlzKsLrZ+jJPtW/LV9O9Wf+D/dF4wTpy3x8TrCGb3fvb/fk/3f7NZ0/e32NidHlO7cNr288Vu9tznIfd2269WMYBICBEAAAoURrEDE0SALALwByChEC+QPBjCIBAAAABygAgDAwEQAkBAAEHACdQAAZQAkDhnCKMHGY5gxkpARKmbI3xpgK1ENqppNujyIg9k1bGDiIaCBbOYd6oRPkcGmp4/lqDTe//r2y6u9He6f3Wd+afPX73x/7//331O1/uX+l/7/5q44nBn1z7sPcUaWu/b/O5NzA=,
    linear_top1: d++qHt/2n+PvXd/y59q83tfoxL097X/7663n/2fVM807/0vz/aeWaladl+77a/g7/4vZnUTBcuV9spz5/f6vVRXz476b6dy5Z9Lj12VT7elnetKSyFn/vne7R2wWYSreJWWlKrz/2W/96yzMOCxsM1K8vT752Tv69/LBv730i/N2bP9ad+r3790XnfLp7g8IgBDlcKI0GHACaikBcoJIQIIkHhFkAOBNQhA2OBg0ADDoEFMvCokrgAoWY6AVRYp/K95j29aEY//MeTy0X/hXWv8nXeF+Pnh/X72/3BXmWX/1sV2XPw/FlKrurb1eovI9vkSnzpYv2KXM8ehFAfBirXNRQIhinXBSWUuajCKstirh3Bh05lzKkLv/+3FPrTfJd9O83f8L7fO5QXriz98yvDe7T9vaffl/9///J2/832NgdLkOz9d79ld2Od5TnPvcWu61XqSxIDLUQAcIoYrEqAcXMLoz7ByDhcS/8OThCoBJI2Ip4iGZrSrESGUJcgEHACfYYBxUFhzjvAONnGYXqxygDRKGPI2z7mKlmv+4oLeryIh+g1bWjyI7yNfeZO6oZPkdnm48/Bynbf3fr3z7m9De6f2WJ+6/P37/x///93X1e9//X+lv777q48nD/1z/svYVM2u7b/OZJ3A=}
  paper,1,0.0: {images: 3925, knn_top1: ccd5Gpv2s+X+/V3y5pmf39doEJMo5OdyaL2j9mXVMQNt/85R0DAVanBG1db7Zmq4foGImkTAJg1cLohh5/opNhfzJa1LORqhRxKqQWWVLUkDAtCSCMn5vOfKB3i0wQpRBECBAqz2me7dyiSsMAjkMxP+vTDZ3bvq9zKAfvD0G3N07O3SQstxr5YXvXD5zAschECGcogEmHCWDgAAQgCQUAIFVkBCXDCBahIFqBAwBGAoQLclCp0BxDEQAY6FSIZjOtojw/IUge/uOWyw3vh3W9k24CW2Pnpf3Lw/13V2QX/otX+3Pxvlltio7eg+oLopHIZK17YOwYUk9+AkGeQHi/dwcMpGj3D6WY/y2CK4PyrD1jR2xlzK0KjV8jLPvefLV9OtGv+L1fFgQSqy2t8TdCuf3V/T3f9///rtb2je3GNAdblOzdND0981qd7TvEf+m8/7WsK1ICBCQAIMYYqkiEUSADFBwByCwcoLMPTiGBABgSBJwoCcASgEWA9BIgwGACOYAAxkkpzjnAKMHGY7gxmpERCkHA3TpmK1ENuotJezyIg9g9bWDiIbyBfObd+oRPg8HmJ49l6PCe3br3yau9He6f3WF+afP373x3r//339O1//f+lv7/5q58nDn1z7sPcXaeu7b/O5NzA=,
    linear_top1: 88eqHpv+N2v+7dWi5Zuf399I1L0t7X+66K+H/2fcM8Av9cnxeKOdQnbNvP7/+uo9f4v4+8TEcGVUqgx9t/6pdRXzY7xL6d67xpqn0UVdbC9mMNCyzDm9rHH6B2UTYyobJUWBKqz6Ge786iSseARsM1KuvTq53Tvq1zaA9r38C7N27P1abuv375wX/fL57g8AAFAJcIIUECjWKggBcpBi0AZkHEFmAZLKQhA3uJg0CGDiANEtCs8rxigVI4a1RAZ3Cl5j0xIcwf/sefwwX/x3W/8uweU+Dniv1bz/3DVmWX/lsX+VGpvFlstqzb1fqLo5HMxDhP4v04XE9ehFC/B3rPERYItCvXRaWZuajEKst2ZxVhxUxlzK0KuZt3FPrX7PZpO83/8L9fP4QXqw7d0zPD+7z9va+ft/9//vJm7e3WJgdb1PztUP91w3qN9Tvf/OS+//2GSzITbSQAMK45qECE8TMLE68ATCxe6fcPTkDpAJo2ghwqHcsSrETA8ZognDEC/aYC1clh7hdAqNHGYjuxSpGRTGGI+Tv2C3sEO8tT+jyIg+g3L2DCIbbtffZe6uJPE8nm549j6PbV3fr3y6u9He7f2WN+6/P37Xx/v//331e9/fX+lv7/7698nD/lz7sPc3cWu7b/ObJzA=}
  paper,2,0.0: {images: 3925, knn_top1: 8sdSGhr3M2TtfdeyYJqe7cdMJDUQ5HNg7a2jdmTUESHt1891eqEASDwOtdbdZii4v4mIn0TGdqmdLoj9//qvVxfz563ruV6rRhvCwUDbOWv+HvCSyMH93ObrVni052IaJGSnK67+ue/d6ixMOBxsMz/+vbjZ3bvq9/KAdv38m/N07P1SW6p375wXnHD/xgsogUAGcKgmiGAHCkEABoDMUBBlXkFCAIJJEgABoBAwACRIQBM1CosJdBOUIqINCIJDKs5jw5KVoe3ueXywHvh3W9Un0OU2PnpD/P413XV2SXv0sX+XHT/lnuqpLao9oLoJDIRD3/dOkYXu96FwG7BHqfv08ItCrXTaWYfajiKevzjp1QBGxlzG0Lvz/nLfpzvLd5K9Xu8L0fB8wToz2V8zvnObXVLb1/1/f/7vZ2/+1GNAdOhO38V78190K95yrFNeyW+/1AYVACBAAgIIIQrACA0UADADwAwgQyiAAMRACAAAggIA1AEUAAhEAEEBgIAEACLAQABQEgL1HEKFHGZrgxmoVRKAeIX3rmK1QVuMtJezwIh0ixLGDiIfyFfvYVYtVPk8Gmp49FoHSe/br3zam9He6f32d+6fP373xz7/9331O1//X+l/7/5758nD31z/svcXceu7b/O5NzA=,
    linear_top1: cte6Gpv2scLvzZfyZZKU/9fu1D0M7Psx46ul/2bUs8W/1ev1+KeRSnbelV7+yvo8P4no3czHcqUcuwz99/u/3BayY7xb6d6b9hre3WXb7un/WtmyzPn/nvc6RnEQY2JWZiWlKqz/Oe/9iwxMeB78exK++a6Zz7tq93aBNrX8j/Ny7P9ae6t377w3/XL/7hMIgWCJcKAcGWEHCigB8pDKUAZlHEH6QIJJQgAHihgwgDVaQPctCs8LBgIUc6INQYZ3i/5j65Oc4f9MufywPrx3Wv8mROV+Dn7XXr213DVmWX/hs3nXO5vlluqu7a5/qro9HMTGz6YvkYXEd6E0AbRXjdNRUIpg7XTb2cvYj0Kcvmjp9BjE5lzC0atzvnHfv3vLd9a8X/+b3fN9QSLy69czrX+bX9Ma//9///9+Zm/slWIAdf1P38V78ndEOd1yjPtf2u//3KRxYCLQSAcK7YLF7k/WgbUSwRzz1/ia8PTGKJBBg2ohwqmcjBrEWElRogEHACPQQCNcFp719HqM3HJnKRWxHBbFKIWf/mKnOD+stLujwYh9j/L2DiI7W3fK4cepdvk8nm459D6DbX/b73zyu9HOy/32p+6fP37353v/93X1e13/X+lv//7q94HD/lz/svcdcXu7b/OZpzA=}
  shrunk,0,0.0: {images: 3925, knn_top1: dMd6Gov+u2H/fd2C59ue1sdsQLUp7397z6mj/+XdGcGr989387aYSnIX9/b9Zmm6PIuIn0TAdC3cJoh95/6vNpXzJT3LuR7yVhayQWKbLWsPg9CSiEn9LPfrB3g14SpRNE2BKqz2mc7dyiSEMAxkMl/+vRjZ2bvq5vKAfrn0i3N07P3aQupn79QXnXDp7g8IgFCDYLgkGHCTDEEARkCQ1BoEVkBAAJBAWgAHuBgUEDFoUBcpCIkhxAMQYCClJ4NCCs5jw9YAIc/seWyw+vh3W/03zeWkLnpj3z+/1FVmQV7hsV23Pxvlluz4raheoDIrvEQHzJZOiYUk96NkGeAHidZweMtmPXDaW0/SyGKonmjx1hxCxlzCsLrb+jJPtS/LV9O9Wf/D/dF4wTpy2x8TrCG/3evbXfl/3/7PZ0/e32NgdGlOzcdr08c1Od9znI/d2269WIYBACBEAAAIUBqEDEUTALALgBSCBEiuQPBjCIBAAAABygAgDQwEQEkBgCEHACNQAARQAgDhnCKMHGY7gxkpERKmbI3xpiK1ENuppJOjyIg9m1bGDiIbCFfOYd6pRvkcGmp4/lqjTe//r2y6u9He6f3Wd+afPX73x/7//331e1/uf+l/7/5644nDn1z7svcUaWu/b/O5NzA=,
    linear_top1: d++qHp/2n+Pv3d/y59q83tfoxL097X/7663n/2fVM80//0tz/KeUalaNh+77Y/g//4vZncTBcuV9spz5/f6vVRXz477b6dy5b9Lj12VbrelnetKSyFm/vne7B2wWYSraJWSlKrz/2e/86yzMOCxsM1K8vT752Tvu5/LBv730m/N2bP9Sd+r3790XmfLp7h8IgBDBcII0GHADaikBcoLIQYJkHgFgAOBNQhA2OJC0ADDqEFMvCokrgAoWY6AVRYp+K/5j25aEY//NeTy0X/hXWv8nXeF+Lnh/X72/3BXmWX/1s12XPw/FlKrurb9eorI5vsSnj5Yu2KXM8ehlAfBzrXJRQIhinXDSWUuajiKstirh3hxU5lzqkbv//3FPrX/Jd9K8XX+b7fN5QXri7d8yvDe7X9vaffl/9//vJ2/832MgdPkOz9d79lZ2Kd5TnPveWv61WqQxIDLUQAcIwYrErAcXMTor5ByDhcy/8OTFCoBJI2qp4iGJrSrESGUJcgEHACfYYBRUFhzjvAONnHYXqxygDRaGPI2z7mK1Gv+4oLeryIh+g1b2jyI7yFf+Ze6oZPsdnm48/Bynbf3fr3z7m9De6f2WN+6/P37/x///93X1e9//X+lv777q48nD/1z/8vYVM3u7b/OZJ3A=}
  shrunk,1,0.0: {images: 3925, knn_top1: ccd4Gpv2s8X+/V2y5puf39doELFo5Od6aL2j9mXVMQNt/85RUTAVanDG1db9Zmq4foGImkTAJg1MLohh9/qpNhbzZaxLOxqgB5KqQUSRbUkDgtCSCMn5vOfKB3iUwQpRJGCBAqz2mW7dyiSsMAjkMxP+vTDZ3btq9zKAfvD0m3N07O1SQstxr9QXnfD5zAschECGcogEmHCWDgAAQgDQUBIHFkACXDCJShIEqBgwAGAoQJclCp0BxBEQAY6FTIZjOtojw9IUgf/uOWyw3vh3W9k24CW2Pnpf3Lw/1lV2QX/stX+3Oxvllvio7egcoLopHIZK17YOxYUk9+gEGeQHifdwcMpGj3D6WY/y2CK4PyrD1jRmxlzK0Kjd8jLPte/LV9GtGv+L1fFgQSoy2t8TdCuf3V/T3f1///rtbmje3GNAdblOzdND9981qd7RvEf8m+//WMKlICBCQAIM4YqkiEUSADFIwByCwcoLIPTiHBABgWAJwoCcBSgEGAtBIAQGACPYAAxEkprjnAqMHGY7gxmpERCmDA2RpmK1ENuotJezyIg9g9LWDiIbyBfObd+oRPg8HmJ49l7PKe3brzyau9He7f3WF+afP373x3r///39O1/ff+l/7/5q48nDn1z/sPcXaeu7b/O5NzA=,
    linear_top1: 9ceqHpv+F2vu7d2i5Zu/399I1L0p7X+76q+H/2bcc8Av9enxeKOdQnbNvP/7+uo9f4n428zEcmVcugx9t/+pdRXzY7xL6d67xp6n0GVfbC1mMNCyzHm9vnX4B3WTYSodJUWBKqz6Ge786iTseABsM1KuvTq53Tvq1zaA9r38C7N27P1abut375wX/fL97g0AAFAJcIIUkijWKgghchBi0AZlHEFkAZLKYhA3uJg0CHDgENEtCs8rxigVI4a1RAZXCl5j0xIcwf/sefwwX/xXWv8uQeU+Dniv3bz93DVmWX/ksXuVGpvFlstqzb1fqLo5HMzDhL4v14XE9ehFC/B3pPERYItC/WRaWZuYjkKst2ZxVhx0xlzG0Kudt3FPrX7PRpO83/8L9fP4QS6w7d8zvD+7z9ra+ft/9//vJm7a3WJgdb1Pz8UH9103Kd5TvP/PS8//WGQzITbQQAMK45qECE8XMLE68QTCxe6f8PTkToAJo2ghwqHcsSrETAsZogjDEC/aYC14lh7hdAqNHGYjuxSpGRSGWI+Tv2K3kEO8tTej2Ig8i3L2DCIbbtffZeauZPE8nm549j6PbU3fr3y6u9He7f2WN+6fP37Xx////331e9/fX+lv7/7694nD/lz7sPcXcWu7b/ObJzA=}
  shrunk,2,0.0: {images: 3925, knn_top1: 8sdSGhr3M2TvPdeyYJue7cdMJBUwxHNg7a2jdmTVEiXt1891e6GASDwOtdbdJii4v4mIn0TGZqmdLoh97/qvVxez563ruV6rRxrSwUHbOWvuGvCSzMH93ObrVni0Z2IaJGSnK67+ue/d6ixMOAxsMz/+/bjZ3bvq9/KAd/z8m/N07P1SW6p375wXnHD/xgsogUAGcKgmiGAHCkEABoDIUBBFXkFCABJJEgAFoBAwACRIQBM1CosBdAMUI6INKIJDKt5jw5KRoe/OeXywnvh3W/Vn0OU2PnpD/D493XV2SX/0sX+XPT/lnuqpLao9oroJDIRGn/NOkYXu96FwG7BHift08ItCrXTaWYfaz2Kevzjp1QBGxlzC0Kvz/nLPp3vLd5K9Xu8L0fBcwToj2V8zrHOb3dPb1/1/f/7vZ2/+1GNAdOhO38V78990K95yrENcy2+/1AYVACBAAgIIMQrECAwQADABQAwgQSiKAMRACAAAggoAlAEUAAhEAEkBQAAGACLAQAAQEAL1HEKFHGZrixmoFRCgPIX3rmK1QVuMtJezwIh8ixLGDiIfyFfvYVYsVPi8Gmp49FoDSW/br3zau9He7/32Z+6fP373x37/9331O1//X+l/7/5758HD31z/svcXceu7b/O5NzA=,
    linear_top1: cte6Hpv2s8LvzZdyZZKQ//fm9DUM7Psx46+l/2bUo8W/12v1/KeRSnbelV7+yvo8P43o3czDcqUcugz99/u/XBayY7xb6d6b9xqe3WXb7On3WtmSzPn/nvc6RjETY2JWZmelKqz+Oe/9iwxMeB78exK+/Y6ZzTtq9/aBtrX8j/Ny7f9Se6l377g3/XL/7gsIgGCJcOA8OSMHCigB9pLKUAZlHEF6QKZJQgAXuhgwgDVaQPctCs8LBgIUc6IdQYZ3C/5jy5Kc5f9MufwwPrh3W/8mRaV+Dn7XXrw13DVmWX/xsXnXOZvllOqu/a5/qro9HMTGzeYPkoXAd6E0CbRXjdNRUIog7XTa2cvaj0Kctmj59BjE5lzC0avzvnHfvXvPd9a8X/+7/fNdQSLy69czvX+bX9sa//9/f/9+Zm/slWJAdfxO38V78ndEOt1yvPtfSu//1KRxYCLQSAcO5YLF7k+WgbUSwRzz1/ia8PTEKJBBg2ohwrmcrDrEWElRsgEHACLQQCscFpz11GqM3HJnKRWxHBaFKIWdzmK3OH+8tL+j0Yh9j3L2DiI7SHfKYcetdvk8nm449G6nbX/b73zyu9HOz/3+p+6fP37353v/93X1e13/X+lv//5q84HD/lz/svcdcXu7b/OZpzA=}
  uota_robust,0,0.0: {images: 3925, knn_top1: dMd6Gov+u2Hvfd2KZ5ue1tdsQLUo7397y62j/2fdOYOv389387eYSnIH9/b9Zu26PIuIn0TAZC3UJoh55/6vNpXzJT3LKR7yRhaywWKbLWkPHtCSiEn9PPf7R3g14SpRNW2DKrz2mc7dyiSEMAxkMx/+vTjZ2bvq5raAfqj0i3N07P3aRupn/9QXnXDp7g8IgFCDcJgkOHETDEEIZkCY1BoEF0FAEJBAUgAHuBhwADFoUBclCJkpxAMQYSCFJ4NCCs5jw9YQIc/seWyw/vh3W/03zeWkLnpn3z+/1FFmQf7hsV23Px/tluz4rahegDI7vkQH3JZOmYUk96NkG+AHifpweMtiPXDaW0/SyGK4nmDx1xxmxlzKsLrb+jJPtW/LV9O9Wf+DvdB4wTpy2x8TrCGf3fvbffl///7NZ0/83mNgdClOzcVp1c8ROd9zjIdd22+9WEYRICBEQAAoQAqEDEUTALAKwBSChEC+QPBjAIAAAAAB2gAIDQwEQAkBoAEHACdQAABIAkXhnCKNHGY7gxmpARKkbI3xpgK1ENqtpNujyIh9m1bGDiIaCBbOYd6JRPkcGmp4/lqjTe//r2yau9He6f3WN+afPX73x/7//339e1/+f+l/7/5q44nDn1z/svcUKWu/b/O5NzA=,
    linear_top1: d++qHt/+n+Pv3d/yZ9q8/tfoxL097X+7663n/2fVO80//8vz/Keaa1aNl+77a/g//4vZ3czBcuU9spz5/f+/VRX757zb6dy555Lj1WRbrelnetKSyFn/Pne7R2wWYyreJWSlKrz/2e/96yzMeCxsM1K8vT752Tvq9/Kjv738m/N2bP9Sd+r379wXmfLp7g8IgBDB8Io0GHADagkBcoLIQILsHkFgAOBNQhA3OBAkADDqEFMvCskrhAoWY6AVRY5/Kv5j09aMZ//MeTy0XupXWv8nXeF+Pnp/V62/3DXmWX/xs12XPw/FlKrqrb1OivI5vkSmjrYr2IXI8ahEAfBzrHNRQIhgnXDSWUuajCKstyrh3hx05lzKkbv5/3FPrT/Jd5K8Xf+L/fM5QWryz98yvTe7X9/Yffl/9//vJ2/832JgdP0Oz9d79lZ2OdZTnPvUWv69WqSxIDrUQAcIgYrErAcXMD479RyDhcy/8OTBCoBJI2op4iGZrSrESGWJcgEHACfQQCRUFpzjvAONnGYBqxyhDRaHPI2z7mKnGv+4oLeryIh+g1b2jyI72FfeZcapZPkdnk88/Bynbf/fr3z7m9He6f2WN+a/P373x///93X1e9//X+lv777q58nD/1z/sPcVM2u7b/OZJ3A=}
  uota_robust,1,0.0: {images: 3925, knn_top1: cc54Gpv2s8X+/V3yZpqe39doEJEo5Wdyar2j9mXUMQNt/85QUzIFanBG1db7Zmy6boGImkTAJg1cLohh53opNhfzZaxLuRqgFxKqQUedbUkGApCSCMn9vOfLB3i0wQpRBECBAKz2mW7dyiyssAjkMz9+vTDZ3btq9zKAdvD0m3N07O1SQutxr54XnXD9zAschECGcogE2HCWDgAAYgDY0BIPFkACXDDBShJE6FAwAGAIQDclCJ0FxDEQAY6FSIZjOtoj0/YUgf/uOWywzvh3W9k24CW2Pn5f3bw/13V2QXfstX+3Pxvllsi47ew8oLopHIZL1/aOhYUk96gEG+QHi/dwccpGL2D6W4/y2CK4Py7D1jRWxl3I0KjN8jLPre/LV5KtGv+L9fFgQSqymt0TfCO73V/b3f1///rtbmje3GtEdblOz9NT1981qN5RvEfcm8/7WsalICBCQAIMYYqkCEQSALFIwByCgcojMPTjHBABgSAJwoCcgSgECAtBIAQHACPYIAxkEJrjnAqNHGY7ixmpERCmDA2RpmK1ENuotJezyIg/g9bWDCIbyBfObd+oRPg8HkJ49F5PKe3brzyau9He7f3WF+afP373x3r//339e1/ff+l/7/5q58nDn1z7sPcXaeu7b/O5NzA=,
    linear_top1: 84eqHpv+F2v+7d2y5Ju/399I1L1p7X+66K+Hv2bcc8Ev9cvxeKOfQnbNvP//++o9f4vI+8TEcmV0+gx99/+pdRXzY7xL6d67xpqn0SVdbS1mMNCyzDm9vnX4B2WSYypfJUSBKqz6Ge786iSseARsM1KuvTq53Tv617aA9r38C7N2bv1abuv375wX7fT57g8AAFAJcKYUECDWKgghcpBi0AZlHUFkAZLIQhA3uJg0CGDgANEtCs0rxigVI4a1RAZzKl5j0xIcwf/sefwwf+xzW/8mweU+Dnif1bz93DVmWX/ltX+VGpvFlstqzb1dqLo5HMzjjf4v14XE9ehFC/B3rPERYItCvWTaWZuYjkKstyZxVhxUxlzC0KuZt3FPrXrPRpK83/8L9fP4QWqw7d8zvD+7z9ra+ft/9//vJm7e3WJgd71PzsVH9103qN5TvP/fS9//WGQzITLQQAMO85qECE8TMbE68QTCxc6fcPTkXoAJo2ohwqHcsSrETAsZognDEC/aYC18lh7hVAuNHGYnuxShGRTHGI/zv2C3kIO8tTejyIg9g3L2jCIbbtfebcauJPE8nn549z6PfV3fr3y6u9He7f2WN+6fP37Xx/v//3/1e9/fX+lv7/7q94nH/lz7sPcXcWu7b/ObJzA=}
  uota_robust,2,0.0: {images: 3925, knn_top1: 8sdSGgr3M+TvPdey4JqM7cdMBBUwxHdg7S2jdmTUEgXt189xeqEASHwOtdbd5iy4vImIn0TEZqmdLoh9//qnVxez563ruV6rRxrSwUDbOWv+HvCSyOH13ObrVni0Y2IaJGSnK67+ve/d6ixMOBzsMz/+/brZ3bvq9/KAd338m/N07P1SW6p379wXnHD/5gsogUgCcKomiGAHCkEABoDIUABlVkFCADJJEgABoBAwACVIQBMlCosBVBMUMqIFQIJCKspjw5KVof3OeXywnvh3W/UnwOU2PnpD/j413XV2QXv0sX+3Hb/llu6pLao9ojoJDMQC3/NOkYXu96F0G7BHidt08ItCrXTKWYfaziKevzjp1QBGxlzG0Kvz/nLPpXvLd5K9Xu8L0fF8wTox2V8TvnObXVPL1/1///7vZ2/+1GNAdOhO38V79191K95yrFN8yW+/0AQVQDBQAgIIIQrACA0UADABQAwgQSiCAMRCCAAAggoA0AEUAAgEAEEBQoAEACKAQAEQEgL1HEKNHGZrgxmoVRCAfIX3rmK1QVustJezwIh8ixLGDiIfyFfuYVYs1Pk8Omp49lsDye/brzzau9He6f32Z+4fP373xz7/9331O1//X+l/7/5758nD31z/svcXceu7b/O5NzA=,
    linear_top1: cte6Gpv2seLvzZ/yZJKQ//fm9D2E7Hsx46uj/2bUs8W/9ev1/KaRSnbe1V7+yvo8P43o3czDcqUcuwz99/u/XBazZ7xL6d6bdxre3WXbbun3WtmyzPn/jvU6RnGQY2JWZmWlKqz/Oe/9iwxMeB78OxK+/Y6Zzztq9/aBNvX8j/d67f9Qe6l377g3/XL/7hcYgGCJcKAcOGEHCigA8pDCVAZlHEH6QIJIQgAHqhgwgDVYQPctCs8phgIUc6IdQYZ3i/5jy5Oc4f9M+XwwXrh3W/8mRaV+Dn6XX7y13DVmWX/x83mXO5vltuqu/ap/qro9HETWz8YPkYTGdKE0AbRXjdNRUIsg7XTb2Yvaj0Kcvmjp9DDE5lzC0atz/jHfvXvLd5a8X/+b3fNtQSLz6/czvX+bX9sa/99/9//+Zm/O1WIAdf1O38V78ndUO99SjPtf2u//1KRxaDLQSAcK7YLF7k2WobUSwRzTV/ia0PTGKpBJg2phwrmcjDrESEkRogEHACPQQCtcVt719GqN3HJnORW1HBaHaIWd7mKnOlustL+jwYh9j2L2DiI7WXfKYcepdvk8nm459H6DbV//73yyu9HOz/3+p+6fP37353v/93X1e13/X+lv//7q84HD/1z/sv8dcXu7b/OZpzA=}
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
