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
    CHECKPOINT.DIR: moco/min_crop=0.01
    CHECKPOINT.KEEP: 1
    DATA.TRAIN.BATCHSIZE_PER_REPLICA: 64
    DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
    DATA.TRAIN.DATA_SOURCES: [image_folder]
    DATA.TRAIN.DROP_LAST: true
    DATA.TRAIN.LABEL_TYPE: sample_index
    DATA.TRAIN.TRANSFORMS:
    - crop_scales:
      - [0.01, 1.0]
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
  baseline,0,0.0: {warmup_loss: 4.723575789912218}
  baseline,1,0.0: {warmup_loss: 4.723205280952713}
  baseline,2,0.0: {warmup_loss: 4.7382236662365145}
  baseline,3,0.0: {warmup_loss: 4.638289149926633}
  paper,0,0.0: {warmup_loss: 4.723575789912218, weight_ess: 0.9891}
  paper,1,0.0: {warmup_loss: 4.723205280952713, weight_ess: 0.9894}
  paper,2,0.0: {warmup_loss: 4.7382236662365145, weight_ess: 0.9894}
  shrunk,0,0.0: {warmup_loss: 4.723575789912218, weight_ess: 0.9508}
  shrunk,1,0.0: {warmup_loss: 4.723205280952713, weight_ess: 0.9489}
  shrunk,2,0.0: {warmup_loss: 4.7382236662365145, weight_ess: 0.9486}
  uota_robust,0,0.0: {warmup_loss: 4.723575789912218, weight_ess: 0.9821}
  uota_robust,1,0.0: {warmup_loss: 4.723205280952713, weight_ess: 0.9839}
  uota_robust,2,0.0: {warmup_loss: 4.7382236662365145, weight_ess: 0.9834}
  uota_robust,3,0.0: {warmup_loss: 4.638289149926633, weight_ess: 0.9846}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: MscSGpj9O4HuvV3y45++3tdERJUY7mJwja2j1CTVAIGp98zR+aMASnxHldL5a+6YrQ0Im0TRdEmcJoBpv2qLVheT5TnLqUiqFhKSwACJeWmu4vGyiGH1HObrQzg3Y25VJGWFIpz+me7d6iSMuBZsMqP8/Xq5zbr65nfAXv3cm/N+7flSS+k3794XuXDr7C8IhECHc4gk2CEADkgIUgCcUApJVmRgKBgJUgAFuBAUkDFQUFcNCogBBAsQYyAFaIJCOs5jw8IVo7/KeWzwHvh3W9knxmUmPnpW972/9nRmQXrYsXyXPTvlluo4ZYp+oLILjATDlhdIyYW097JkGeQGiN9w2AtGvXTqWY+yoCKMvyrBxpjGxlzK8Cvl+zKfpXvL8/a9D/8bkfB4QSZxnt8zpgm9fV/a3f1/ffvvZ2nfxmFAdxkP78Nz9081oN9xjBfc2u6zXGATIDDQAAgsIhjACAs3AIkSQAiBwWCSoLTgCIBAAQAhxgGMCAgkUUtBoCEGECbIACNQFCThnAKFHHZxox2pFRImbI295mK1EPmppNPjyIh9g1qEBiAfSFPIYfaswLk8Hko47lyH6W/7r2zau9HO7f32d+afP37/x/v//l39P9//ful/7/5754nH31z/sPcVceu7b/O7NzA=,
    linear_top1: c++6HpP/m+P2/d/w59u+3tdmVL3x6H8wqu2nn3ZUMsW7981x+KeZSnbFl/7bSPo7/YWpnUzBdKVVsRzp9+671BfXZbxb6dycH5qO0WVTfOlvaPG6yLv/jHerRy0WY6KUZWWlIr36me717iSMOB5sIgI8vTuZ3bni537BNn38i7NubP5Q++rn754W7XD77i8KhXCDcYo0GXQfCmgARgLgEA5nHnxiQOJMUhAGOBA0EDdgMHMhCon5FEvUY6olQYZSqs5j25MUY//sOWy0fuxXWt0mReV+P35T1L291X1G03/xsXrXOxvllupuJa5+iKI7Pszin5YonYXU9fglU/BnhXNh0IJAjXTaUU/SrGOsturpZxjUxlzGkap7uvLLvXvDd5e+2/8b2fBxSTJy/d8ztg67X3uKff9/d//vZm/ezeNBdrkP38cz9lYXup7QrPve2+6532TzKDLRCAUO6ZqN6Ak1EKly4Ayjl+iXsfTgCoDJA8ApxqmcrRzkQGMRQgEFkCbYQAd9FB7hXEqNnXQzuxWpSRoGGI2T62K1NPeopL/j2Iw8y3b0DiA/eFPcZfaodrk8nm48/xxHSX//r3zbu1He7f3Wd+6fP373x3///131O1/+X+lv7/7674vD/9z7sPcdcWu7b/OZJ3A=}
  baseline,1,0.0: {images: 3925, knn_top1: csd6npn3M+H2nV+wZpu+3+fEVLEp7XJwgL0j9uXVEQAt3851+rSJS1jGt8TIL+67NYUImwSBNA1cJoFh/W+nVJYz5aXrqxb7RhLSwSCTfQmGgpWSiGn/nOLJBzg0Y27QJCeNI7z+me797ESMuB74MwO8vfqY3bv65/+B9v3cm7d87P/Sa+t379wXvfb/7i8JhUCGc4gkmGQQCkgAUkrIUAhNVkFQKDAEEgAAqhA0AjEAADUFCoghVBiQKyI1aAdCispj24OVoc/uOOww3vh3W98m0bGmPm5X1Py3l3XEUVrgsX+HfZ91lul8DYx4gLornsSDgjcP3YQs/6JgWuCGlP9Q8cpWr/TeWc+y4SLI3mLL1hDEhtzK8yr9+zaPuXPL1/CMS/eL1fZswSpz790zvgu935vL399/ff9PZm/6zWtgdzkO18dz/1e16dZzvPfO22c7WiIVYCzSAAAKoRrECEkXACETQByDA2COo+SmCoBFAyAgxgCcNAgEGEoBUiWHkCJSQA1Qlh7rnC6NGGRzgxmpFRKELI355mK1EPmphJOjwIg/E8KGBiIbCRPIYF6pxvg8nm44hn4HCX3fr3yau9He7f02d+YfP37f5///f139P1//f+lv7/5746nH/93/sPeVaWu/b/G7N7A=,
    linear_top1: c2cqnpv/u+ru7V/w55ue3tfk1LVJ7X86oqsHn3XUcsb7/2lx2LaTQ1zfl///6/p9v4G43EyBdDVA8o359f6tVRWbYb3bqV65+pqO2SQTLenvcPG7kdv/nnCqA20WY+LXJGWlM7z+Ge79bmTM+B9kMxK8v/6427n69/+D8v78C7N+7P3QX+p1754ezfL/7g0IhFATcYg8m2CeSggAdh7EUAptH1Vg4BKFQBI0OBg0CjYYEHctit1pJAqfYeIlQIfiqn5j25eUp//sufyw3rx/WtcuWaH/L35zVL23nG3m23rx8X+nP59Flu1ujax8qLY/Pkznj/Yp2YUs9Kg0U+AHvJ9QeYsC/XTKWWu64WOs9ujJ0xh0xlzCsardoXMfvX6JdpCeX/+7+fZ8SSqj7dc7vwK739uK+9//f///Zm/6zWtgdjkP38dr93QXqfpZ/v/92+66W3HzaDrTSAcKJZrOLEO/EbkrcASj1+yes+TkKpQJI+jtyqGcuTpkWW+Rci1nkCpKQh99th77vIuNHHQzqxmhBRqHPo2f7GKlsO+4pJ/iyIw+y1L0HqKbeFPcbNqpRPs8nm485l4PTX3fr3z6m1Hezf2WN+6fP37Xx3//9131O1//b+lv777a46nDf1z/sPcVYWu/b/OZJzA=}
  baseline,2,0.0: {images: 3925, knn_top1: 8cdqGpv3s+bmPVXwY5u+3+dkFBQZ7HNxiK2z/ifVEYWr/871+DcBSvz/ldT9Lmz4rAnIk0zAZG1cLIFl93qLl4cS5Q3rGUqwQhL2wWDRLQlqgLGSiOn1TGDKVjzVo8YBJWekKrz+me/96gSM+B78MhO+vbqZ3bP6x/cA9n38u7N87f/aS+g3r/6XvPzv7isBgUAEcYoEmDASCkEAwgLIEAhJFmACBKAIUhAEqBgQkAGIEEUlCowpFBCUU6IlQoNiqtpj30M1Je/uOWwyXvh1W/1nUeE2PnpW/T01/HVGQVv08X+Xf69llujqLYz+qLKpLoRDh5MMwYUkdaBgGuAHoNNQ8YlQpXDiWYvwrWKonibh1hBUxlzC8CrjujAftSuLd7adW/+L1fR9wSKzzf8zLgi93VvB//5/3f3tZm//zWJgd/gO38d79191Id97nO/+2++73uajZDgQQQIOwYrkCEmVAGkS4ByiA2CCgOAGKJABogAJ1rG4sBhEGElFcgWHECKSQBEwli7jBEOFHHZzC1mpHRqkfIz3zyK1EHmphJNjyIh+hwK2BiIeyBPMYN6M4Pg8Hm44Pl7nSW/fr2z6u9He7f22F+6fP37X53r/d339O9//f+l/7/764+HH31z/svcVYWu7b/O7NzA=,
    linear_top1: 9cc7HpPvs8Lu7dby49Oc3tfilD1N7Hc7qqqn3zbUg0nr319x/aebS37U1d7/6vm/vYu4nVzANOxF4pD99/urFLWT4bxLqc4whppP3WURLalrGPOSyPH3zHXqVy0VY8oYJGWlKrz+Ge/1bkTM+B5sOxqtvbu43bn6x/7Dtt39y/Nu7P/a+6t3754XrfL/7i8AAEAEcYoEG3CKCGkJhhrKAAZJHAFwQOJJQhAFLjiUmCeiUFcNCo0/BBuUY+6lAgZmq94j29EUZe3sOXww/u5XW/cnWeH+P3531a293GXGmdv1u3v2Pb9Flox+rS1dqLYtvkQHn6It3IXgdOB8EvA3hPMR+AtG/3DK02/Yr2Kcvujh1jhQ5l3C8eqzr/FfvTrLf5a82/8b1fdtQSJj798zPw6/3/OCf/5/df3/Jm/+zWNAd7gP38d79lw1KNt5vr/fT6+/3ufzaTrTSAWK7ZrkiEsXIbsjcgziR/6OoeSmCJBJooiphqe8vR7ESGkT8wFjlC5SQBxFFh/xJCuFHXZ2+12pCVKGWI2372K1kOuYpLui2Yh+x1L0DiC7fdPcZd6MdPk8nm48/j6vbc3f73z6m1Hez/3WN+6fP373537/93X9M1//f+l/7/7a54jj31z/sPcdaeu7b/OZJ3A=}
  baseline,3,0.0: {images: 3925, knn_top1: c8cjHpr1O8fmvd+6Y96+39dkVr0I7HtzzGmj/GTUEQS5989V+bEJS3bv1fb/Lm65/I2Ym0TBdAV8Jonx//+BFpaz5TXL6UyrRhr2wGRRfWivIpGSiEl1nOfrA3g2Y0aXNGetIrz+ne797yCM+h98MkO8vfq437vq53/hvnnc+/d8bf7YW+s3794Xvfbvzi8LhHAAcYg0mCAQCkgAYgLMSA5NFkRAACYFUBAEqRA0iAUAAGNlCooJTBAUE+ClCQZiKsoj09IVBf/sOeww3vh3W3skwSG2PmoG3b0/1HRG0Xv5sXmHP7dllun4L41+orIrngzLlncOjYU9/qJwGuAGgZ9QcE5WJfjqWY+oyGqItjrBRDjEhlzGsljl+jKPtbPLd7K9X+8b1fE0QSKyjt8zvAu7/9/a/98/Xf/vZm3cxWJkd70O/8dB98d1Jd55vOfO2e65XCYjYSjASAIIgRqkCMkXIalSQAyCFWiCgvSGKoAJggAh1iGcqThEGEgVkC0GESLQQCxAEm7zHGKEHGZzixiJFRKmLEXz/2C1EPm5ppPzyIg/gtrGFqKbyVPIYfaoQLg8Hix47l6nzX3br3z6u1De+/22N+cfP373x////931e1//f+l/7/5646nD31z7sPYVceu7b/G7NzA=,
    linear_top1: cu+qHprumWfs7Z+w49q/39fqxT1JbXsy6vlzn3bUMwSz980UWbWfSn7/ld3/b/ovv4m432zHdmV15px59f6zFBS35bT76dy5ipruzWxT/G8vUvG62Hv/3PXqB2xVY2KVJWWtIqf6Ge797mjMeA98MlK8vb6537n+5/9B+Pv8m/NubP4Ye+v3754ezfL/zi0KhHABcYo0mwBWKkoAdprKCCZoFltGRLIMQBAHOAkUADdoUHGtCscJAALca6SlQ4f2q95j21MdZf/svfywWn5fX99iQaG/NnoD3q2/3HVm2d/xsXuXP79lluvqrb5+iD4vHk1i3fYOmYVO9PNxE/A3j/tQcApWXXDqWQ+66EKstqhxV7jAxl3Gsap9q/NLvxPPdpKu3/+b2/MxQSri/tczPIq739+Kff9/f///Jm/azWNgd7kO3cdr91U2oZvxvLvP2/+a3Xe7KTrSSAsI4brnykk3Ebtj8AyK1e6GgfTsKsQJs6ipgqOerzrkWEtX4ilHkCrQQi5UFh/jHCONnHY6+x+pCRKGPI2z72K18O+4tbfjyIg+i1LED6K76FPcYcKobrg9nm587kynbX3/q236m1He6/2Wd+YPP373x3//9131O1//f+lv7/5644nD31z/sPeXceu7b/G7J3A=}
  paper,0,0.0: {images: 3925, knn_top1: MscSGp79O4HmvV/w556+38dARJUZ7GJxjLmj1KTVAIGp98zR+6MASnhGl9b5ee65rQ0Im0TBNEmcLoBpv2qrVheTpTnLqUzoFhKWwACJfWmv4vESiGn1HOarQzg3YWpVJGWFIoz+me7d6iSMuBbsMiP8/Xr53br65nLAXv3cm/N+7f3Te+k179wXvXT77C8JhECXc4gkmCECDkkAUgCcUApAVmRwKBgJEgAFuBAUABFgUFctCogBBAsQYyAFYIZCOspjw8IVp6/KeGzwXvh3W9knxWUmPnpW972/1nR2QXrYsXyXPTPllupw5Zp+oLILnATDljdIwYW096JgGeQGqN9w8IpEvXTKWY+ioCKsvirB1hjWxlzK8Cul+zKfpXvLc/a9T/8bkfB4QSZxnt8zpgm9fV/b3f1/ffvvZ2nfxmFAdxkOz9Nj9081oN/xjBfc2m6zXGITICDAEAoMIhjADAk1AAkSQAihwWiS4LBgCABAAQAhxgGMAggkUUtBgCEGECbYQCBQliThnAKFHHYzoxmpFRImfI295mK1EPmppNPjyIh8g1qEDiAfSFPIYfes4LkcHk447lyH6X/br2zau9HO6f32d+a/P37/x/v//l39P9//ful/7/5758nH31z/sPcVcXu7b/O7NzA=,
    linear_top1: c++6H5v/m+P2vd/w59u+3tdmVL3R6H8wqu0nl3bUMsG5981x+LeZSnbFl/77y/o7/YWrnUzBdKVdsBzp9+671BeX5b5b6dycD5qO0WVTbekvaPG6yNn/jHfrQywWY6qEJWWlIr37me717iSMuB5sIgI8uTuZ3bnq537BNn38i7N2bPxQ++pn754W7XD77i8IhXCDcYo0GTQXAikAZhLgEA7nHnxiQOLMUhAGOBA0GDdAMHOlCon5FAvUY64lQYZSq85j25MUY//sOXy0fux3Wt8mRaV+P3pT1L2/1XVm03/xsXqXOxvFlupuLa9+iKI5PoxCn5YonYXU9fglU/BnhHNhUIpAn3TKWU/SrWO8turpZxjUxlzG0ep7u/FPvXvLd5e/2v8byfJxQTJw/f8zvw6733uaff9/d//vZm/ez2NBdr0P38cz9lYXu57QrPPO2+6532SyKDLTSAUO6ZrP6Bk1EKty8Azrl+iXsPTgCpDJA+ApxqmcrZzkQGsZYiEFkSbYQCd9FB7hXEqNnXQzux25SRoGGI2T62K9NP+opJ9zyIg8y3KUDiA/eBPcZfaoZrk8nm48/hzHTX//r3zbu1He7f3Wd+6fP373x3///131M1/+f+lv7/7654vD/9z7sPcdcfu7b/ObJ3A=}
  paper,1,0.0: {images: 3925, knn_top1: csd6npn3M+P2nV+wZpu+3efkVLVp7HNygLkj/uXVEQCt3871+rSJS9jGt9TIL+65PY0Jm0SBNA1cJoEh/2+jVJaz5aXrq1TrRhLSwSCRfQmmgpESiG3/nOPJBjg040rQJCeNI7z+me79bESMuB74MgO8vfq43bv69/+B9v3cm/d87P/Sa+t379wXvfb/7i8JhECXc4gkmCQQCggAckLIUAhMXkFgCDgOEAAAqhg0AjMAADdBCpohRAiQSyY1aAdCispj24MVod/qOOww3nh3W98mULGmPn5X1L633XXG0Vrg8X+HaZtllul4DYh4gLIrHsSDgDcP2YQs/6JgXuCGkP9Q8epWr3TuWc+w4Sqo/mLL1hDEhl3C8qr9+zaPvXPL1/CcS/eL1fZoyS5z7/Uzvgu935vL/d9/ff9vbm/6zW9gdbkPxcdT/1c1qdZzvPfO22c7WiJXYS7SAAoKoRrECEgXADETQBSDA2COouSmKoBFAiBg1iGcMCoEWAoBUiWHkCJSQA9Alg7/nC6FHGYzgxipFRCELI355mK1Evm5lJOjyIg+E9KWBiIbCRPIYN6pxvg8nm44hn4nCX3/r3zbu9He7f02d+YfP37f5///f339P1//f+lv7/5744nH/93/sPeVaWu/b/G7N7A=,
    linear_top1: 8m8qnpv+u+vu7V/w59uf3tfk1L1p7X+yoqsHn3fUcsI732lx2LafS17fl///7/p9vYG43EyDNDVB8oj59f6vVBSbYbxbqV65+prO2SQTLemvcPGzgdv/nHCqB20WY+rXNGWlM7z+Ge79biTM+B9kMxK8v36427n69/+D8v78G7N+7P3QW+t375oezfL/7g0IhFATcYgsmjCWSggAdx7EQAJtHlVgoFKFQBI2OBg0CjYYEHctit17JAqfY+IlQIfiqn5j2xOUp//8ufyw3rx3W9cu2aP/L35XVb23nHXmW3rx8X+nPp9Flu1uja1+qLI9PkTvj/Yp2YWs9Kg0UuAHvJ9QeIoC/XTaWWuazWOs9urJ0hhU5lzO8ardqXMfvXaJdpCeX/8r2fY9QSqz7NczvwK739uK+9//f/3/Zm/6z2tgdjkP38dr93QXqPpZ/vvd266b23HzaTrSSAcKIRrObEufEbkrcASr1+yeo+DkKpRJI+jtyqGcszrkWUuRcylnkCpKQh99th7zvI6NHHRzox2hBRqGPo2f7mKlsO+wpLfiyIw+2xL0HqKbeFPdbfqpRvs8nm485l4vTX3fr3z6m1Hezf2GJ+6fP37Xx3//9131O1//b+lv7/7a46nDf1z/sPcVYWu/b+OZJ7A=}
  paper,2,0.0: {images: 3925, knn_top1: 88dqnpv98+bmfd3wY9+83+dkFJQZ7HNxqK2z/ifVASWr/871/DcFSvy+tdT9Lm75rQnIk0zAdG0dLoFh93uLl4cS5S3LmUqgQhC2wWDRLQnqmFGSiOn1DGLqBnzV40ZAJWelKrz+me/96gSM+Br8MxO+vbqZ3bP6x/cA9n38u7N8bf/aa+k3r96XvPT/7icAgMAEcYoEmDACCkEI0gLIEAhJFmAgJKIIUhAEqlgQgAGIUEVlCogBFBKUU6IlQoNiqtpj20N1Je/ueWwyXvhXW/lnU2E2PnpW9bw9/HVGSXv0sX+Xf69lluj6LYz+qLKpLoQDh5cOwYUk9aBgWuAHoNtQ8YtArfDiWYvQrWq4niLh1hBUxlzC0CrDujIftfsLV5adW/+L1fV9xSLy3f+zrwi/3VvDv/5/3f3tZm//zWNAd/hO39d79l9zKd/7nO/+2++/3gajZDgQQAIOw4rkCEmVAGkS4AyiA2CCgOAGKJABogAJxrG4tBhEWEkFcgUDECeSQBEQlBzjBEuFHXZrCxmpHRqkfI33zyK1EHkphJNDyIh+hwK2BiIayBPMYd6M5Pg8Hm44vl7nSW/fr2z6u9He7f32F+6fP37X537/d339O9//f+l/7/564+HD31z/sveVYWu7b/O7NzA=,
    linear_top1: 9+c7HpPus8ru3Zby49uc3tfi1T1HbHc7qqKn3zbUgsnr315x/aeTS3zU1d7/6ut/nYu8n0zANuRF4pj99/qrlbWTobxLqc6whppP3WQRrKlrGPOSyPn33HPqR21XY0pYJGWlKrz6Ce/1bmDM+B5sOxqtvbu43Tn65//Dtt39y/Nu7P/a+6s379oXjfL/7j8AAFAFcaoEGXCKCCkJhlLKAA5JHAVgQOJJQhAFPhCUGDWqMFMNCok/BBqUY+4lIoZmq94j35EUZe3seXwwvv5XW/cnWeH2P35n1q293WXmGdv1u3/3PT/Floh6LS1dqLY9vkQHj4Iv3IXgdOB8EvA3jPER+AtW/3DKU2vYrmKcvujh9jDSxlzG8eq3r5NfvTrLV5a42/+71/dtQSIz798zvwy/3/OCf/5/9f3/Jm/6zWJAd7gP38d78lw3ON95vL/fz6+/3ubzYTrTSEWK7ZrsqEsXIbsrcAzmR/6OoeTuCJBJooipnqO8vT7ESGkT8wFjlC/SQBxFFh/zJCuFHXZ+u12pDVKGWI+X72C1kOuYpLvi2Yh+z1L0DiC7fdPcZd6M9Pk8nm48/j4nbe3fr3z6m1He7/32N+6fP373x3//91X9M1//f+l/7/7a56jj31z/sPcdaeu7b/OZJ3A=}
  shrunk,0,0.0: {images: 3925, knn_top1: s8caGpr9K8HmvV2w55q+38dEVJUJ7HZ5jT2j/uTdEIGp987V+bMASnhGl/b4beq5rY0Ym0TANE2cJoFp/yqrVheTpT1LqUzrFhqSwAHJfWmv4rASiGn1XO7rQzi3YWpRJGeFIpz+me7d6iSMuB7sMmP8/Xr5zbr65nbAXv3dm3N+7PnSW+g1794XvXT77g8JhECHM5gk2CECDEkAcgCMUApFVmRAKBgIUgAFmBAUEDFgUBdtCogpBBMRcyBlYIZCOqpjw8IR4+/qeWzwXvh3W903RGUuPnpW9r0/1HR2wXrQsXyXPbPlluhw5Zx+oLILngRDhjdIgYWs9qIgGuQGqN9w8IpEvXTKWY+ioCKsvirBxhhExlzC8Cm18zCPpXvLc/a9D/8bkfB4QSZxnt8zpgm/fVuT3f1/dbttZ2nfzmNAdRkP38Mj9081ot+xjBfc2+azXGAXYCDQEAosIhjAiIo3AAkSwAyhgmCWoLRgCBBEAQAhxgGMAghkWUlB4AEGECbIACVQFiThnmKFHHYzoxmpFRImfI3/5mK1EPmppNfjyIh8g1rEDiIfyFPMYfesxLkcHm447lyn7X/br2zbu9HO7f32d+afP37/x////139P9//ful/7/5754nH31z7sPcXceu7b/O5N3A=,
    linear_top1: c+/6X5vvm+P2/dfw59u+3tdG1L1ZbH8wqu0nl3bUMsG79015+LeZSnZFl/77yPo7/4mrn8zAdKVdsBTp/+6L1BWX5b5b6dyYDZqe0WVTbekvaPGaSNn9jHfrQy0WY6qEJWelIqX6me717iTMOB5sMwO8+XuZ3Tv6537BNnz8irNmbP9QW+rn754W7XD7ri8ChXCPcYowGTQeKikBZhLgAA7vHG1iYKLMQpAmOBA0EDVAEGOlCom5FArUY64lQ45Sq+pj25MUZ//MOXy0Xux3Wt8mRKV+Pn5T1L291XXmk3/xsXrXOxvFlupuba9+iKI5vIxCn5YonYXU9bglU/BnhHNhUIpAnzTKWW/RrGOsvmrpdxjUxlzO8at7s/NfvXvLd5e/3/8byfJxQTJy3f8zvg6/X1uaff9/9//vZm/ez2NBdbkP38cz9lY3ut7Yvp/O2+6532TzKDLRSK0O6ZrP6Fk1MPty8gyql+iXofTgKpDJA+ApxqGcvRzkWGsRYiEFES7YQCd1FD7pHEqNnHQzuxWpSRoGGI2T62K9NP+gpJ/jyIg8y3bUDyC/fBPcZfaoZvk8nm48/hzPbX//r3zb+1He7f3WN+6fP373x////1X1O1/+X+lv7/7674vD/9z7sPcdceu7b/ObJzA=}
  shrunk,1,0.0: {images: 3925, knn_top1: 8sd6Hpv3E+v3nV+4ZJ++3efEVLUp7XJygL0D/uXVEYIp3051+LQJS9jGt8TMLu67vY05nkTBNA0cJoEh/2+rVJez5a3LuxSjRhLiwSGDfQmmgpASiHn3vOXJBzg240rQJCetI7z+me79bESMuB78MgO8/fq42bv69/+Btv3cWzd87P3Sa+t379wXvfD/7i8JhECTc6gkmCQQCEkAUkLIUAhMXkFgLCAMEgAAKhgQCjEgADclCIotBAiQCyCVaIdCmopj24MVo8/uueww3vh3W98nQLG2Pn5H1L63n3VGwVrgsX+naZtllul4DYh4gLorHszDkDZrycUk/6JgXuCGsN9Q8e5Wr3T2WY+w4Sqo/nLL1BDEhlzK8Kr92mKPvXPL1/CcSveb1/Z8yS5z/vUzvgu931uL/99/ff9PZi/6xWtAdRkPx8dj33c1qNdxvNfe2Wc7WCLXYSjQAAoKoRrECEEXAKETQBSDA2COouSGCoBFIiAhxiGcMCgEGAoBEiGFkCJSQA0Alg7vnCONGGYzgxmpFRAkLI3Z4mK1EvmptJPjyIg+E1KWHiIbCRPsYPqo1Pg8nm445n4naX/fr3z6+9He7f02N+YfP37X5////339P1//f+lv7/7744nH/93/sveVaWu/b/O7N7A=,
    linear_top1: 8m8qnpv+u+vu/dvw55uf3tfk1DVpbX+yqqsn33fVcsI732hx2KcfS1zXl///bfo9vYm5/VyDNjVJ8pD59f+vVRWbYbhbqd65+prO2SQTLOmvcdGzgdv/vHCoA2UWY+rXNGWlM77+Ge/9bgTM+B9kMxK8v36427n65/8D8vz8i7d+bP3Qe+p375oezfL/7h8IhACbcYgsmiSWSgoAdhbEQAJJHlVkoBKNQBIGehg0AjYQEHctipM7JAqfY+IlQIfiqv5j25eE5//sufww3r53W9cuUaP/L35bVb233XXmW3rx8X+3P59Flu1uja18iLItPkTnj/452YWs1Lg0UqADvN9AWKoA3XTaWWu6yWOo9ujJ1xh05l3C8erdq3MfvXaJdpCcX/870fY9QSqz7N8zvxK739uK+9//d///Zm/6zetAdjkf38dr93Q3qNpZ/vvd266a23dzaTrTSAcK5RrOLEu/MbkrcASr1+6eo+CmKpRJI+DtyqGcszrkWUuV8ylnkCtIQB9tth77PI6NPHQ34x2hDR60Po2f72KlsO+4pJfjyIg+03L2HqKfeFHcbdqpZvk8nm485l4vTXzfr3z7m1He7f2WN+6fP373x3//91X1O1//b+lv7/7a46nD/1z/sPc1YWu/b+OZJ7A=}
  shrunk,2,0.0: {images: 3925, knn_top1: 8cdKnpv18+LmHV3w49uc3+NkBBQZ7GNxiK6z/ifVAQkr/071/DUFSvyuldT9buy4vAnIk0zAdG1dLoFh93urlocS5Q3LmU6hApK2wWDRbQlqilCSiGn1zGLrBnSV40ZAIWelKrz+me/9aiSM+B78MxO8vbiZzbH6x/cAtn38u7N87f3ST+h3r96XrP7/7i8AgUAEYKokmCACCAEIAgLIEAhJFmAAAKAIUgQEqlAQkAGIUFElCIgBlBCVU6YlQINiKtpj20JVRe3uOGwyXvhVW/kn0WG2Pnpe9T09/HVGUXr0sX+Xf69llujqLYz+qLKpLoRDx7cOwYUk9aFoWuAHoJtQ8ItAvXDCWYvQpWqoniLh1hBUxlzA8KrFujIPt3uLV5adS/+L3fV8xSLy3f8zrgi/3VvD//5/3f3vZm//zWNAd/hO38dr9l93Kd/xnO/82+873IazZDiQQAIOwwrkCEuVAHkS4AyiA2CCgOAGKJABoiAJxqG4vBhEGAlFcgUDkAKSQBAQlAzjDEuFHXZjIxmpERqEfIz3zyK1EHmphJNHyIh8j1KmBgIeyBPcYd6M5Pg8Hm44vl6nXW/fr2z6u9He7f32N+6fP37f537/d339O9//f+lv7/5646XH31z/sveVYWu7b/O7NzA=,
    linear_top1: 8+c7Hpvms8ru3d7645uc3tfi1T1F7He7qq4n3zbUgW3rn09x/KeTS/7d1d7/6ur/nYuYnUzANuxl4pD59/u7FLWTo7xLqc6wpppP3WQRralrOPOSyPm33HbqBy1WYwpGJGWlKr76Ce/1bmTM+BxsOxqtvbu43bn65//Dtv39yrNu7P/a+6t375oXjfL/7j8AAFAdMaoUGXCKCCkJplrOQA7JHAUgQOJJQhAFLgCUEDeqMFMtC4m3BBuUY+qlCAZmq94j25EUZe/seXww3u5XW/cmWeH+P35H16293WRmW/v1u3/3PT9Floh6L61dqL49vgQGj4IvnIXgdKB8E/A3hPER+ItE/3DKU2pYrWKcnqjh9hjSxl3C8aq3r/NftTrLX5a42/879/dtQSZi7d8zPw6/39uCf/5/9f3/Jm/6zWpAdbhP38d791x2MN95vD/+y6+/3ufzaTrTSAWK7ZrsqEsXIbsjcgyuR/6OouTuKpRJooip3qO8vD7ESGkT8wlDtC/SQFXFNh/zZGuFHXZ+sx2pGRKGeI+X72K9kOu4pLPi2Ig+z3L0DiC7bVPcZd6M9Pk8nm489j6nbe3fr3z6m1He7/3WN+6fP37353//91X9M1//f+lv777a56jj/1z/sPcdYWu7b/OZJzA=}
  uota_robust,0,0.0: {images: 3925, knn_top1: MscSGpr9O4PmvV3w55q+38dARJUI7GJ5jKmj1iTVAIGp187R+6MASnhHldb5a+6Z7Y0Im0TFJEmcJoFpv2qLVheTpTlLqU6qBhKywACJeWmu4vESiGH1HObrQ3g3YWpVJGWFIoz+ne7d6iSMuB7sMmP8/Xr5zbr65nLAXv3cm3N+7PHSW+k3794XvXD/7C8JhECXc4gkmDECDkgAcgCMUApIVmRgKBgIUgAFuBAUGBFwEFclCogBBBsQYyAHYIJSOspjw8IVp6/KOWzwXvh3W90nzWUmPnpW972/1nR2QXrYsXyXPbvllupgZZp+oLILnATHlhdIwYW097JlGOQHoN9w+IpErXTiWY+ioCKMvyrR1pjWxlzC8iu1+zKfpXvLU9a9D+8bkfRwQSZxnt8ztgm9fV+b3f1/df/vb2nfxmNAdxkPz8Nj9081oN9xzBfc2+6zXGYTYCDQEAoMIhjADAk3AAESRAihw2CSoLTgCBBAAQAhxgGMAggkWUlBgCEGECbaACBQliThnAKFHHZxoxmpFRImbI395mK1EPmppNPjyIg8g1qEBiAfSFPIYfeMxLkcHk447lyH7W/7r2zau9HO7f32d+afP37/x/v//l39P9//ful/7/5754nH31z/sPcXcWu7b/O7NzA=,
    linear_top1: c+/6Hpv+m+P2vd/w59u+3tdGVLVx6H8wqu0nl3ZUMsG5901x+KeYSnbFl/77Sfo7/Y2pnUzAdKVVsRTp/+671BeX5b5b6dycDJKO0WVTbelvaPO6SPv9jHfrQywWY6KEJWWlIq37me717iTMOB5sIwK8+T+Z3bnq537Bdn38i7NmbP4Q++rn754W7XD7ri8IhXCLcYo0GTQXAgkAZhrgEA7vHn1iQOLMQhAGOBA0EDdIMHOhCom5FGvUY64lQ4ZSq+pj25MUY//uOXy0fuxXWt8mRaV+P3pT1L2/1XXG03/xsXjXOxvFlupqLa9+iKI7PsxCn5YonYXU9fglU/RnhHNhUIJAn3TKWU/SrGOstmrpZ5jUxlzC8ap7u/FfvXvLd5e/3/8b+fZ1QTJw/d8zvg67X3uaff9/d//vZm/azWNBd7kP38cz9lYXut74vr/e2+6532TyKDLTSIUO6ZrP6Al1MLty8Azjl+iWsPTgCpDJA+ApxqmcrRzkSGMRYiEFkS7YQCd9FB7pHEqNnHQzux2pSRoGHI2T62K9NP+opP/jyIg8y3b0DyC/eBPcZfaodrk8nm48/lzHSX//r3zbu1He7f3WN+6fP373x3///131M1//f+lv7/7654vD/9z/sPcdcXu7b/ObJzA=}
  uota_robust,1,0.0: {images: 3925, knn_top1: csd6npn3E+v2nV+4Zpu+3cfEVLVp7HJwgL0j9uXVEQCt3841+rQJS9iGt9TML+65NY0JmkSBNA1cJoEh/W+jVJaz5aHrq0TzRhLSwSCRfQmmgpUSiG3/vOLJBzg0Y+7QJCeNI7z+me79bESMuB74MgO8vbqY2bv69/+B9v3cm7d87P/yS+t379wXvfT/7i8JhECHc4gkmCQQCEgAdkroUApNVkFQKLAEEAAAqhg0CjMAACEhCogpRAiQKyI1aAdCispj24MVod/uOOww3nh3Wt8mwbGmPn5X1P63nHVG0VrgsX+HeZ9llul4LYh4gLIrHkSDiDcPzYUs/6JgW+CC8N9Q8epWr/T2Wc+w4SqI3mLL1BDEhlzC8Sr9+naPvXPL19GMS/eL1/Z8wSpz7/czvgu931vL/99//f9vbm/6zWtgdZkOxcdz31c1qdZzvPfO22c7WiJXYSzSAAgKoRrECEkXACETQByDA2COouSmKoBFAiBgxqGcMAgEWAoBUiWHkCJSQA9Alh7rnCaNGGYzgxmpFRCELI3Z5mK1EvmtlJOjyIg/E8KWDqIbCRPIYN6pRvg8nm44xn4nCX3/r3z7u9He/f02d+YfP37f5///f339P1//f+lv7/5744nH/93/sPeVaWu/b/G7N7A=,
    linear_top1: ck8qnpv+uevu7d/y55uf39fk1LVp7X+6qqsnn3bUcsK731lx2LaXS17fl///7/p9v4G5/EyDdDVB8p359e6vVRWbYbxbqV65+pqO2SQTLenvcNGzgdv/vHCoB2UWY+rXNGWlM7z+Ge79biTM+B9kMxK8v/y527n69/+D8v3cC7N+7PzQX+t375oejfL97g0IhFATcYgsmiCeSggAdhrEUAJNHhFgoFKFQBIieBi0ijYQEHctitt7JAqfY6IlQIfiqv5j2xeUp//sufyw3rx/W9cu2aH/L35zVb23nH3mW1rxsX+nP59Flu1ujax+qLI9PkTnj/4p2YWs9Lg0UuAHvN9QWasC/XTKWWu64GOs9mjJ1xh0xl3K8ardoXMfvXbJdpCOX/+7yfZ8SSqz798zvxq739uK+9//f///Jm/6z2tgdjkP38dr93Q3qNpZ/v/V266b2/XzaDrSSAcKoZrGLEu/EbkrcASj1+6es+SmKpRJI+DtSqGcsTrkWU+RcilnkCpIQB9tlh77vI6NHHR3oxmhARqmPo2f7GKlsO+wpJfjyIw+y3L0HqKfeFPcbPqpZPk8nm485l4vTX3fr3z6m1Hezf2GN+4fP37Xx////131O1//b+lv777646nD/1z/sPcVYWu/b+OZJzA=}
  uota_robust,2,0.0: {images: 3925, knn_top1: 88dqmpv9s+bmfdXwY5u83+dkBBYZ7HNzqKyz/ifVASWr/871+DEBSvy+tdT9bm74vAnIk0zAdG1dLIFh93qrl4cS5S3LmUqgQhC2wWDVLQlqiLCSiOn1TGLqFnyV40YAJWelKrz+me/96gSM+B78MxO8vbqZ3bP6x/cAtn38u7N8bf/aS+g3r96XvPzv7i8BgUAEUYokmDACCkEI0gLIEAhBHuABJCAIUhAEqlAQkAFIQEVlCIwBFBCQU6IlQoNiqtpj21J1Je3uOWwwXvhXW/8nUWF2PnpW/z01/HVGQXv0sX+Xf69llujqLYz+qLKpLoQDx5MMwYUk9aBgGuADoNtQ8ItArXDiWYvQrWq4niLh1hBUxlzC8LrjunIftWvLV5adW/+L1fV8xSLyzf8zrgi93dvDv/5/3f3vZm//zWJgd/hOz9d79l91Kd/5nO/+2e+73qaTZDiQQAIOwYrkCEmVAGkS4AyiA2CCgOCGKoABogAJxqG4vBhEWAlFcgWDECKQQBAwlgzjBEOFHXZrAxmpHRqkfIz3zyK1EHk5lJNDyIh+hwK0BiIeyBPMYN6M4Pg8Hm44vl7nWW/fr2z6u9He7f32F+6fP37f537/d339O9//f+l/7/764+XH31z/sveVYWu7b/O7NzA=,
    linear_top1: 98c6Hpvvs8Lu3dby45uc39filT1N7Hczqqon3zbUkk3r305x/aebS37U1d7/6vn/nYm4nUzANuVlYpD59/qrFbWTpbxLqc6wpppP3WRRrKlrGPKSyNn33HHqVy0XY0pIJHWlKr7+Ce/1bmTM+B5sOxqtvbu43Tn65/+Dtt39y/N+bP/a+6t379oXjfL/7i8AAFBFcaoEG3CKCCkJglLKAA5JHAlwQOJJQhAFKhC0GCWuMFcNCok/JBqUY+IlAgZmq94z35EUZe3seXgw/v5XW/cmWeG+P37j16293GXmWfv1u3v3Pb9FlsxyrS1dqL49vgUHj4Iv3IXgdeB8EvA3jPMReAtC/XDKUUrarmKcnqjhdhjS5lzD8ar3r/FfvTrLd5a82/+b1fdtwSJi798zvy6/39OCf/5/9f3/Jm/6zWJAd7hP38d78lw1IN95vL/ey6+/3uazaTrTSAWK7ZrkqEsXIbsjcgyuR/6Oo+TuCJBJsoip1qe8/J7ETGkT8wFjlC9SQB1FFh/xJKuFHXZ2+1+pGVKGeI+372C1kOuYpLvi2Yh+x1L0DiC7XdPcZdaM9Pk8nm48/j6nbe3fr3z6m1He7/32N+6fP37353//91X9M1//f+l/7/7a56jj31z/sPcdaWu7b/OZJ3A=}
  uota_robust,3,0.0: {images: 3925, knn_top1: d8crnpr1O8f/vV+yY9u+39dgVr0I7HtzzDmj/uTEAQS5999V+bEJS3b31fb+Lu45/I2Ym0TBdAV8Johx9/+hFpaz5aXL6UyrRhr2yGRBfWivIpESiEl/nGfrA3g0YUKSNGetIrzune797yCM+B98MkO8vfq437vq53/hvnnY2/d8bf7aW+s3794Xvfbvzi8JhGAAcYg0mCASCkgAYgLMQA5NFkRQICYFUBAEyRA0iBUgAGFlCooJVBAUE+ClSQZGKsoj09IVBf/uOWww3vh3W3smwWm2PmpG3b0/1HRG0TvxsXmHL5dllsn6L41+grIrngTKljcOjYU89qJwEuAHiZ/QcG5WJ/DqWY+o2mKINjrBVDhEhlzCs1jl+nKPtfPLVrKdW+8b1fE0QSKijt8zvAq7/9/K/98/Xf/vZm/cxUNkd70Ox8dB9091Jd95rO/O2e67XmYjYSrQSAoOoRqsCEkXIatSYAyClWiGgvSGKoAJoiAh1iGcIThEGEgVkC0CECLQQCxAEi7jHGKMHGZzgxiJERKmPE3z/2C1EHm5ppfzyIg/glrGFqIbSVPMYeaoRLg8Hmx47l6nzf3br2z6u1De6/22J+YfP373x////931e9//f+l/7/5646nD31zrsPYVceu/b/G7NzA=,
    linear_top1: c++qHprum+Ps7d+w49q/39bqxz1JbXsy4vkz33bUMgS7980U+bWfQn7/1d//b+o/v4m432yHdiV15ph59f6jFBT35bT76dy7gp7uzWxT/G8v0vG62Hv/3PXqB2xWY2KVJWWtIrf6Ge797mTMeA98MlK8vb6437n65/9B9Nv8m/NubP4Ye+u375oezfL+zi0KhHABcYo0mwBWCkoAdtrKCCZoFFtGVLKMQBAHuBkUgDdYcHGtCscZFALca+SlQ4fyq94j25ENZf/sufywWn5fX99iQaW/NnsK162/3HVm29fxsXuXP/tFlu/ur6x+iD4rHkxin3YOmYVO9PNVU/A3r/9QUApGTXDKWQ+6yAKMtqhJd7jAx13Gsapdq/NLv1PPdpKu3/+b2/MxQSry/tczPYq7z9+Kff9/f///Jm/6zWNgdjkO3cdr91U2oZtZvPvf2/+S32ezKTrSSAsM5brnykk3Ebtz8gyK1e6GgfTsesQJs6ipxqO+rzrkWEtTYilXkCpSQi5VFh/jPCONnHY68x+pCRKGPI2z7WK18O+4p7fjyYg+i1LkD6K7bFPcYcaqZrg8nm587k6nbU3/q236m1Df6/3Wd+YPP373x///9131O1//f+lv7/7644HD31z/sPaXceu7b/G5J3A=}
scored_on: whole
shared:
  DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
  DATA.TRAIN.DATA_SOURCES: [image_folder]
  DATA.TRAIN.DROP_LAST: true
  DATA.TRAIN.LABEL_TYPE: sample_index
  DATA.TRAIN.TRANSFORMS:
  - crop_scales:
    - [0.01, 1.0]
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
