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
    CHECKPOINT.DIR: moco/min_crop=0.5
    CHECKPOINT.KEEP: 1
    DATA.TRAIN.BATCHSIZE_PER_REPLICA: 64
    DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
    DATA.TRAIN.DATA_SOURCES: [image_folder]
    DATA.TRAIN.DROP_LAST: true
    DATA.TRAIN.LABEL_TYPE: sample_index
    DATA.TRAIN.TRANSFORMS:
    - crop_scales:
      - [0.5, 1.0]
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
  baseline,0,0.0: {warmup_loss: 3.0155928832333103}
  baseline,1,0.0: {warmup_loss: 3.0491675989968434}
  baseline,2,0.0: {warmup_loss: 3.031828700279703}
  paper,0,0.0: {warmup_loss: 3.0155928832333103, weight_ess: 0.9881}
  paper,1,0.0: {warmup_loss: 3.0491675989968434, weight_ess: 0.9883}
  paper,2,0.0: {warmup_loss: 3.031828700279703, weight_ess: 0.9884}
  shrunk,0,0.0: {warmup_loss: 3.0155928832333103, weight_ess: 0.8755}
  shrunk,1,0.0: {warmup_loss: 3.0491675989968434, weight_ess: 0.8763}
  shrunk,2,0.0: {warmup_loss: 3.031828700279703, weight_ess: 0.8759}
  uota_robust,0,0.0: {warmup_loss: 3.0155928832333103, weight_ess: 0.9999}
  uota_robust,1,0.0: {warmup_loss: 3.0491675989968434, weight_ess: 1.0}
  uota_robust,2,0.0: {warmup_loss: 3.031828700279703, weight_ess: 0.9999}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: NMd7Hxv0G07+vV3o59u/3ufpjJZl+CQyqiiV/ufEM4en/8p3eLOc235Xldb6fuv5n4non8zFNmX9/gh9v/8r9he25f1L6dyq3ZSv3mWvbej/T9MTydv/3Hfvh3wX61rBZWalIqz+me79aiSMOA58Mw+8/Tn437uu5/+A9vz8/zN27LzSS+l1750XvPL7xhxYARiA4pIU+XARCAsIAhC9AgEtFEBAAIIBSxABKpBECDKEADOBqpyHBDnVUyhHIwdXGopjy5AX4+/OGey2G/h1ncMmeeE+L/hpVi083DHmyf/Ys3vDKjf3lv/svbz/qPopPkTTxRIYieGtseJ0VfAEubuQYItQh3ZKW+/SgGOovv/TxxRgplyOEMnpthIOpX/JZoCtG++LxfUSRTZinB8zvIa7z9uZZP8/f/vtbi/e/WtAcDFO3d1r/l9yrdZTnJvPy/6dGgJyISASAgQAgRIECE0RIWASgBgCBCiTVOAUChQAhkAhggEFMAxCUwkJAAYDggqwQCQAEgop2CaNHS45uhFJHRiGTQyT50I1EAjotJdjzQh0g1MGFyIbYFf+Yf6oJLg0DEhw9htP7W3/r306utHe7f3WN+Q/PX73R/7//n31O93/bmlv7/5+45nB313/8v+Pe+u9b/OZNiA=,
    linear_top1: cIcrHxvmGeLu/dnw49q8Vsbg1Dbg6X8x4riH///U84fzd0l32KeUWkZHld7/2us534+43czFN2W10h39/v+j/RW/5/xb6dyffZTv331/be1va9KW39u/nvf7h20WY3rEJWSlIqz6Ge71eiTNeBZ8Iz68vXu4y7m+x/+B9939T7NmbL7a++t3750eyfL5zh0QwDCLYKgWuDQTCCoJNhDPSAJEPAvmIIINQBAjqr2EAAWQUHMtKl3tFBvWY6YHIw9HCvpjylOH6+/MebgwGPxf3NMmUaE+LvnvV40/3jXmXf/zt3uXKr/11+5vrb3/qDopnkkflZIgGQVo8bJ4ANACrfNQdItCFXRCU+vuoEOghvtJ5hBk5lTikCpBuBIDvVPBR5Ds2++q1fNRQTLgzdcztB6739/abf+/f///Lm++zWphcb0P3cdr1l12q5pTnR/Py/65mrJyASDUSAQOyJoOoEwWMaMDsBSCAeiSUeSGOpYJg3gBkgCMowiWQkkpJgVDkwu6QCQJElwjXioNHGI1uhWZFRgGBK/zp2K1MLqwtjdjyAk0w/NkDyI7YHPaYfKKJrg8jg509h4vbW//q36729Dez/3WN+0fP/735///93X1M13/f2lv7/7644Hj313/svcecWu/b/O/NzA=}
  baseline,1,0.0: {images: 3925, knn_top1: dMd7X5rUW47+nV3k49u+3udrhJft/C0yq6nR/u6UEwUv38t3WLEOXnRHtcbsZ++4n4nIm0zDFmXd5ol5/+4r/Be35f3Locy7zdbu1iW7benvY/KXyMv/rHfoR3wU61rRZSCFIqzmGW/5KiwsMASMMB4m/TD5n7s+5/qAdtT0nzMy7KlaWull750XvXJ5xjhKgRAAI4gEuGARGCsB0hC1BCQERMAgUBBBABALMpCUADAcAHcFKhgDDhmQCSQFYwdyGopjy9JF4+3OGWzwGfl1HYMmfGU8LtrN1g083HF2Sf/Qs3vDPb/1lv+s5bj9qv4rbkDXkxIIieWttbJcUfEGmbuAIK5ArWZCW+uaiGOsljb5w5T05lzOUOnJ+jIPnW/JFpAtGW+LxfVYQSZinB8zvCe729+QbX8//dlOamve2WphcCFO3ddr/l9SPdJTlINP2O6NGoowIyCEAAQIg5IAAEURIaAAwRwChGCTEOAACpQIgRApgAEFEQwAWEkBAAYDgIOAQCEAggg52CaFHCY5ixUJGRqGTSmX5yK1EFrotttjyYl0A1JEAiKbYFPeUd6qZvg0Dk54thtPbWz/r33amtHe7f3WN+SfP373R/7/9331e93/bulv7/5a45nBn137sv+Heeu5b/OZNiA=,
    linear_top1: d8crH5/0GWLuvdv459q82sZBxL7w/X8w46kH3+bU88Wzfkl32KefWlZH9d76S+s934363czHNz09kh39/X+j/RW/4/3b6dy/dZTm3217TO1natOV3Fu/rHerB20WYzvQJWWlIqz+Ge717iSMOAJsIlK8vTu435u+x3qBd9/8izN2bLhS++t375gU2fL9zhgKwDCCoagiuAjTCioIdFBvCQJObAlkFIIMYBAvKpkEADSQePMtCh2tBAnSQ6YHIyZ2it5jylOPw+/KuTwwevxXHMcm1aC+Lv2vVh3/3HVmWf/3tXvXOr/Vl+9v7b3fqropHkyemRqgmYVoNbJwAvAkiLtRcItAlTRqUcO6oAOglurpVhpU5l1mEXhJ+zNPvXvJQ5Cs2f+L9fFRQTbwwdczPD67z9vybP+/993uL0+e3WphdP0Oz8dr9lxyuZpznJ9Pm/6d2nAzYTHWSEAIwZKAiE0VISIKAAzAEeiS0OyEOpQJAyIhgImMoQiGcE0JJgFDiymYQCVREhijWAIFHGY3uxUpERgGRI+T62C1GM+wtnd7yAk0w1PkCyIbYHfaeNaIZPk8jg49tl4vbW//q3z6m9He7f3WN+6/P373x3//93XxM9//T+ln7/7K48Hjn03/sPcXeeu7b/ObNzA=}
  baseline,2,0.0: {images: 3925, knn_top1: NMd6H5v2M6bm3V+859u+1uZrhBco7GU5qKmX/6aUM4Ur38t3ebMcSnZnldbwb8qxn8mI3czHNGX8/gl9/W+r3BS35f1b6dyfz9au1m2/bOrna9CTycv/nHevB3gUY2rVZSSlIqz6me/9qiQOOBo4Mw+k/Tr5n6su5/uQ9nT8mzN2zL3SW+tl75wX3HL/xgxYARWCIbAUmCARCCoJshAdQgAMVcBgEICBEhoCKpAUCDQACHcRKoQHBCmUSiAFYYVDGtpjy5JXx+/qMHx0Hfh1HaEnnWc8Pvjl1j083jF2SXZQtV73Pb/1nP/s9az5ovopPkTXjQMKiaTs9aZ4UfEmubuwMO9Aj/fCWe+2kmO8n/LRxwBkplzG0u39fjaft3/JdpKvGe+LxfVOQTZim58zvDez39+Z7/8///nJbiv++WtAcGBO3d179ldSP95z3oNOm++fGsIyMSBCAgEEgAIBQAeVQWACQBwiBUCTHKQ0CpQBgUAhggEEMAxmSUEBgAYDAIGAICFQkgzt3CaNHAUxuRVpDRuGXQy1xyK1EQrotpdjyIl0g8JEC2K7aFf6Q9yIZPg8Dip49hsvTW3/q366utHezf3WN+wfPX7X5/7/9n31e93/fulv7/5645nB313/sv8HY2u9b/OZtzA=,
    linear_top1: c8cqH5P+k+bu7d/w59qe18ZAlD+AbW0x6qnH/+fUs8Xj/0tz+KeYWlZXtd762+o938753c3ndyU10xz9f3ez/RSu5fxb6dyffZTm3n1/bu13Y9Kc19utjPc/B2wWY1vFJWUlIq/+Gf/9+ySuOAJ4Ix+k+T64zbk+5/+Tdvz8r7927P3Qe6on77gW3XD9zBkIhDCDYao0mzQLCioIdpAvWAJEPUnmFIAKQhgHurjECBa0ePMtChnvBDrUa6AXQwZjSv5j2pHf4+/r+bywfrhXXN8m1ac/L3h/V72/3jXmWd70s1q1Oz/Xne9vrazfovopnk1HtIoCkcXo9bB0A/AnqFtSMItCvTLKW4+6mUK+hnjpxZhQ5kxGkyvx7jbfvXvpc5asH/+r5fNZRT5izdcyvB67296Re/+/9//+b2u+nWtgcfxP3cdL913yu5pT339PHv+dGPAyabDzQAWMQRKABEc9ESkLZRwjAezyYuRkGpSJgwaJgqiMqQyQUUFJlgFBGwmAYCVYElzz+iYP3EY3qxWhERyGTI2372C3GY/4trdzyAl0g1PkD6IbYFfKY96IRPk9ji589h5tbW3/63z6m1Hfzf3Wt+yfP//353//9339c9//f+lv7/7754HD31z/sn8XeWu/b/ObhzA=}
  paper,0,0.0: {images: 3925, knn_top1: NMd7Hxv0G0b+vV3o59u/3ufrjJZh+GQyqjjV/ufEM4Wn/8p1erOc225Xldb6f+v5n4vq3czHNmX9/gl9v/8r9hf35f1r6dy63ZSv3mWvbezva9MTydv/3HXvh3wX61rBZWSlMqz+me79aiSMOA58Ix+s/Tn437Ou5/uAtnz8/zN2bL5SS+l1750XnXL7xhxYARiCopIUuHARCCoIBhCtAgEtFEBAQIIDQRABapBECDCEADNBqp6HDDvVUyBHIwdXGopzy5IX4e/OOey0Gfh1ncMmeeE+L/hp1i883HHmSf9Ys3/DKjf1lv/svbz/qHo5PkDTxRIIgeWtteB8VfAEubswYKtCh/ZCW+/SoGOoHrfTxxRgplyOEM3pmAYOpf/Jb4CtG++L1fUTRTZinB8zvKa7/9+ZZP8/f/vtbi/+/WpBcLFO3d1r/l9yvdZTnJvP2/6dmgJyASASAgQEwRIASE0RYWISgBAKBCiTVOAEChQAhEABggENMAxCUwkJAAYDgguQQCQQEgop2C6NHC45uhVJHRjGTQyT50I9EAq4tpdjzYg0g9oGFyIbaFfeYf6sJLg8DExw9hpP7W3/r306utHe7f3WN+wfPX73R/7//n31O93/bmlv//7a453B313/8v+Oe+u9b/ObNjA=,
    linear_top1: docrHxvmGeLu/dnw49u81sbg1Dbg6X0x4rjH///Uc4fzd0lz2KeUWlZXld7+2us534243czHM2W10h19/X+j/RW/5/xb6dyffZTv331/be9va9KW39u/nvfrh2wWY3rEJWSlIqz6Ge71eiSNeA58Iz68vXu4y7m+x/+B9939T7NmbL7a++t375keyfL5zh0QwDCLIKgWuDRXCCoJthBvTAJEPAnmIJJNQBAhqr2EAAWQUHMtKlGtFBvWY6YHI49HCvpjylOH6+/MebgwWfxf3NMmUaE+LvnvVo0/3jHmXf/3t3uXOr/V189vrb3/qDopnk0fmYIgGAVo8aJ4ANACrfNSdItCFXRKU+uuoUOgFvNJ5hBk5lzikCpBuBILvVPDR5Hs2++q1fNTQTLgzdcztA6739+abf+/f/3vLm++zWphcb0P3ddr9lV2q5pTnV/Py+65mvJyASDUSAQOyJoM4EwWMaEDMBQCAeiSUeSGOpSJg2ghsgANowCWQkEpJgVDEwu6QCQZEl4jXioNHGI1uhWJERgGDK/zp2K1MLqwtjdzyAk0w/J2HyI7YHfaYfKKJPg9jg509h4vbW//q36729Dez/3WN+0/P/735///93X1M13/f2lv7/7644Hj313/svcecWu/b/O/NzA=}
  paper,1,0.0: {images: 3925, knn_top1: dMd7X5v0E8b+vV3g5fu+3udrhJf9/H04q6nR/ueUEwUv38t3eKEOXnRHtcboZ+/4n4nIm8zDFmX95ol9/+4r/Be34f3Locy7zdbu1iW/bevnY9AXyMv/rHfoh3wU41rRZWCFIqzOGW/5aiwsIAAMMh4k/Tj4n7s+x/uAftT0nzMy7KlSWulF750XnXJ5xjwKgRACIogAuGAQCCsJ0hC1ACAERMAgEJBBABAKMIAUADQUEHcFKhwDBjmUGSQVYwdyGopjy9JFw+3OGWzwHfh1ncMmfGU2LlpN1g083HF2SffQs3vDOLf1lv+u5fj9qv4rbkBXkRIIicWtsaB8UfAmmLuQIK5AjWdCW++aiGusljbxwgRU5lzuEOnJ2jIfpW/JFoAtGe+LxfVYQTZilB8zPCe729/QbX8//dnMamnemWthcGFO3d1r/l9SPZZznJtP2M6NGIoyIyCEAAAKwJIAAEUQIaAAgBwCBGCTEeAACpAAgRAJgAEFEQ8AWUgBAAYBgIuAQCEIkggp2CaFHCY5qxUJGRqGXSmX5wK1UEqotttjyYn0A1JEAgKbYFPeQ96qJvg0Lk54thpPbWz7r33autHe7f3WN+Sff37/R/7/9331e93/bulv7/5a85nBn13/sv+Haeu9b/OZNjA=,
    linear_top1: 98crX5/2GeLuvdvg59q13sZhxL7w/X8w46kH3+bU88ezfEt32KeXWlZH99b6Sms934/63czHd709kh399Hej/RW/5f1b6dy/dJTm3217bu13avOc3Fu9jnerB20WYzPUJUWlIqz+Ge70biyMGApsKlK8vTu535t+x3qBN9/8j7N2bKhy+6t175gWjfL9zBgIwDCCoagisgjTDioIdBBrCQJOPklkVYJOcBAvKrnEADSQeLMtKhWdBAn2Y+YXIyZ2it5j2lON4+/KObwwerxXHM8mVaC+Lv0vVh3/3HXmWf/3s3vXOr/Vl+Zv7b3forotHkye2RqomYVoNbJwAvAkiPtRcIlAFyTqUcO6oAOglurpVppV9hxmETxJ+jNPtXvJQpCumf+LtfFRQT7wxdczPB6b39uybf+/993uLk+e2WphdP0Oz8Vr0l1yu5tzvJ9PWv6V2vAzYTHWyEAMwZKAqEUXISAKUAxAEeiT0OyEOpQJAzIBggCMoAiGeEUJJgEDCyGYQCVREhyj2gIFHGQ1uxUhARkGRI+T6yC1GM+wtld7yAk0w1PkCyI7YHfaaEaoZPk8jg58tl4tbW//63z6u9Ha7f3WN+4/P37353//93XxM9//X+ln7/7K49vjn0z/sPceeWu7b/ObNzA=}
  paper,2,0.0: {images: 3925, knn_top1: tMd6X5v2OybunV+k59u+3sZrjB8h7GU56rmX/6aUM4Uj38t3erMcS/Znlcbwb8qxn8mI3ezHNmX8/gl9/e+r3BS35fx76d6bz9au1m2/bOrna9CTzcu/nHevB3AU48rRZWSlAq76me/56iQOOBo4Mg8k/Tv5n7su5/uQ9nT8uzN2zL3SW/tl75wX/HD/xixIAQSCIbAUmHARCCoJshEtQgQMVMBgEICJAxgCqpAUGDAgCHcRKoQHBCgUQ6AnYYdGGtpzy5JXx+/KMHR0Hfh1HYE/nWc2Pvj9Vj083jF2SXZQtd73Lb/xnP/s1bz5qvo5PkCHrYMCmaTs9aR4UfAmuLtyMO9Aj3dCWe6u0mOcP3jRxwBkplzG0u/93jafv3/JdhKvH++LxfVOQTZimZ8zvCez2d6Z7/8///jpbiv+/WpAcGBO3d179ldSP9533JNem++fGIIyMSBGAAAGgQIDAAWVAWAAQBwiBUCTHKQUCJQBoUAhggEEMAxmWEEBgA4DAIOAICEUkgzt3CaNHAQxqRUpDRuGfQy1xyK1EArotpdjyIh0g8NEC2I7aFf6YtyoZPg8Dgp49hovbW3/q376utHezf3WN+wfPX7/x/7/9n39e93/fulv7/5a49nD31378v4Hc2u9b/OZtzA=,
    linear_top1: c8crT5P+k+bu7d3w59qe18dBlL6A7W0x6rnH/+bUs8Xj90tz+KeYelZVt9762+o538753c3ndyU90x39fXez/RTu5fxb6dyfbZTm3n1/bu1na9CU19utjPc/D2wWY1PFJWWlKq3+Gf/9+iSsOAJ4Ix+k+Tq4zak+5/+Tdvz8r79+7P3Se6on77gW3XD9zBkIhDCCoas02zQLCioIdhAvWAJEPUnmFIIKQhgGuqnEBDa0ePMlChn/hDr8Y6QXawdjSv5j2tHf4u/r+bywfrhXXNcn1aM/L/h/V52/3jHmGd70s1q1O7/Xne5vrazforopnkUPtIoCkcfo9bB0E/AnictSMItCvTLKWa86mUK+pnjpTRhU5kxOkyvR7jbdvXvpc5asH/+r5fNbRT5izdczvB67296Qe/+/9//+b2v+mWthcfxP3cd79lXyu9pTX19PHv6dkGAyabDTwAWIwRKAEEc9ESkbZRwrAezy4uRkGpQLgwaJgqiMqwyAWUFBlgFBmymAYCXYElzz+CIP3EQXqxWgERyGTI2372K/CEu8trdTyAl0g1PkDyIbYFfKY96oRPg9ji599h4tbW3/q2z6m1Hfzf3Wt+yfP//353//9331c9//f+lv7/7754HD31z/Mn8XOWu/b/OZlzA=}
  shrunk,0,0.0: {images: 3925, knn_top1: Ncd7X5v0m0bu/V3449u+3sbpjBbBuDQxqriV/rfEM4cj/8p1+LOc23ZXldb6f+vpn4/q38zHNmV99gl9//8r9Be25/1r6cy6ztQv3uWnbezve9MT2dv//HXuxzwX61rCZGWlMq3qGe79aiSMOA58Ig+8vT/4j7O+x/uBtnz8/TNm7L7SS+t179kT3fb7xhxIARiCopIU+HABCisIBhGtAgAsVEBAEIILRBAIKpBUDDCkADVBqoyFBDvFAyAHIQdHGopjy7KXxO/OMez0Efh5mcMmeeEyL1hpVC083BBmSf9YtX5HJrP1lv/o9bz/qHopPkAbxRIAicSttaB4VfAGmbsyYIhAj3ZCW+vSsGG4HjLr5xBwplyOEszxECYOte/JV5CtGe+L1fUWQTZinJ8zvIa739/bLP8//9vsbi/+/UpJcHRO3d1r9l/yvdbTnJvP2u6dmAJ6ISGCAgAAwRIAAE0QIWATBBwCASCTWKAEChwAhhABggEFMAAAWQkJAgYDggeQYgQQEgop3C6MHDs5uhUJHRjGTQyT5wA1UAi4Pp9jyQg0g1oGHwIbYHfeY/6MJro0DEx45hpv7W//r306utHe7f3WN+w/PX73R////nn1O9//bmlv7/76853h313/8v8Oc+u9b/ubNjA=,
    linear_top1: duc7H5vmGebu/dn469u8Vtbg1DYw6X0xprjH///UM4fzd0lz2KeUXlZ31d7+2us534/63czHN2W11h299Pej/Re/5/xb6dyffJTv3317fO1va9KVndudvPfrB2wXIxnAJWWlIqn6Ge71ejSMeAxsIz68vXq4y7m+x/+B9979b7NubL7a8+t379keifL5zh0IwRKDJbg2+nRSCCoJthBPTAZkvEHmEZJNQBEhOrWkAB+wUHMtqk3vhDnUY6aHI4dXCupjyvaP6+/MebwwG7hf3MMmUaU/rvnvVp123jHmXf/2t3uHPr/1189v/a39qD4pnk1eDIIgGA1o1aJ4QdAD7fNSZAtCHXRJU+G6gUOsljNJ7hhkghzjUKpByAIKvVPLRpDM3u8q1fMbQT7gzNcztA6738/7bP+//93/bm+ezWphcr0K38dr0tR2uZpTnN/Pj+6b0tJyUSDUQEQOiBoM4EwUISETMByCAeyaUewGKJaJA2gBkgCNIwCCQkEppwFDEQuyQCAJEh6rfioNHGIVuh0pARgGHK7zp2KtEruwvpfzyQk0w/J2HyI7YHfaaNaOJvg9jg589h4tbW//q367+8Hez/3WN+6/P/735///93X1M93/f+lv7/7644Xj313/svcecWu/b/O7NzA=}
  shrunk,1,0.0: {images: 3925, knn_top1: 9MV7X5v0087uvV3s59u+3tZphBZs/H0w67nR/i+EMwcr38r3eKEOXnRXtcb6buvxn4mo3szBNmV89o19/38v/RW34f3Locy735au/iWvbe3nY/AX6Nu/rPesh3wW41rFJSWFMKzaGW79aiysKAYMMx6k/Si4nrM+x/uBdlj0rzNy7OnSW+h1750TnXJ5xhxKARACIoIAsGAACioINlCVACAEVMAgEIDDQBosIrB0ELSEADcFKh8FjDrUWyAVYwdGGopjy9JXxenOGWTwGfB1ncNmfGU6L34N1i083HFmSXfSt3rHKDP3lv+u1fj9qHorTkGfsRKCyaStdbB8EfAkmLuQMIhAj+dA2+ea6Gu4tjLBxgTUpkzOEOnZiiYOt//JVoCtHe+L1fESQTZilB8zPCa7+1/Q7P8//dnJakneyWtgcCRO3dFr/l9yuZZTzJtPWs6NGoJyaSDCAAAAgZIEAEUAIaAAwBwCBUCTEKAAGpQAgVAJggAEMAYgWEoBAAYDAQuAAAAQEgop2CaMHC4xqxUJGRqGTSiX5wA1Ukjotv9jyAl0g9ImHgIbaHPWYv6qJvg0Lk54thpvbUz7r32autHe7f32J+aff373Q/7//331e93/bulv7/7a45nBn13/8v8Haeu5b/ubNjA=,
    linear_top1: d8cqX5/2GeLu/dvw59OZ3tZhzLZg/X0w46mn/27U84ez/Enz+KOfWlZH9db6Wus938363czHc/U9kx399n+z/Ra/5f1b6dy/fJTu3217bOtnavKU3Nu9rHOrB20WQzPUpWWlIq36Ge70aiyMOApsIxK8vTu525m+x1qB/9/8i7N2bLzSe+o379wWifL9zhgKgTCCsakmsAxSGioI9BBLAANEbknkcYIMYBEvKLVEADSQcPMlKhWpJAH2Y6ZHKy73ut5j2lONw+/LOTwweuhXnM8mVaC/Lv0vVp3v3HXmWf/xt3uWOp/1l88v7bzfojotHkifGVqoicXoNbBwQfAhmPtRMInQlibKccu+oAOk1urpRp5F5hxmET4ZyjNPvXvJQhCsn/+L9fFRQT/w19czPDab29viaX+/f93ubk+e2WphdPwOz8Xv0lVyuZpznB9P2v6d2tgzYTPUSEEMwZIMhEWXISIKUBxAEeqa0OyFOpQJA2IBggCMsAiGe0UpAiEDGy2YYKV5EhizWgKNnGY1uxUhERmWTI6T6yCVEs+wtndzyAk0g1K0C6IbYHdaYMaqZPk8jg58tl4tfW//63z6m9Hazf3WN+6/P373x///93X1O9//X+ln7/7K48PDn0z/sPcWaWu7b/O5N3A=}
  shrunk,2,0.0: {images: 3925, knn_top1: tcdrX5v2GwbunV/s49u+3sbLhBdA7GU36rjX/76UM4dj38t3eLOcWu53tdbQ/8qhn83q3szPNmX89gl9/f+r3RS/4fx76d6/T9eu1m2/berna9AT/du/nHOvB3AU49rXZWQlIi7ama/9aiQMOBo4Mw8k/Dm5nbMq5/uA9lT8uzN0TP9SW/pl75gTvXD/xixIARSCpYAUmSCECCsIshA9QgAMVEBgEIKJARoAKJAUFDCAAHdVqoQHBChUS6AXYQVnGpJjy5BX48/OMHRwH/h1HcEnCec2P/h91j08zDB2SVJUtVrTKL/zlP7s9bz5qvo5PkDXvYMC2aTs9bR4UfEmubsAMO9AjPdCWe66kWO8t7rxxwBkhlzG0uv53zSPv3vpc5KtHe+rRfUOQTZim98zPGez2deZ7/8///3pbi9+/WtIdGhO3d179t9QP55z3NPf2++dmgIiMSBCAAAOgQIAQEUVAGADRBwgAUCTXOAkCJQBwUEhAgEEMAziWEFBhQRBgIukICAQkgztXCaOHAUxuRVpDRqGXYyVxyI1UgjoNrdjyEl0g9JECwIbaFfq4t2IZLg8Dgh45hotZW//q366u9Hezf3WN+y/fX7/5/7//n39O93/fulv7/76553B3137cv4Hc2u/b/uZtzA=,
    linear_top1: d8crX5P+E+Lu/Z3w59qe38ZBlLyQ7W0w6rnX/+bUs8fj/0tzeKecekZXtd7622o538753c3Hdy090x39/3ez3RX+5fzb6d6fbZTm3n3/fu1nS/KU3/utjPc/jywWY3vVJWSlKq36Ge71eiSsOAJ4Ix+k+Tq4zak+5/+D9tz8r7t27PzSW/on77gU/XL9zD0IhBGDoYk08yQPCisI8hAvSYJMPUn2VAJLQhgCurFEBDqUePMlGpn/AHj0a6ZVYwdjCv5j2tHHwu/q+bTwfjhfXNcn1aE/L/h/Vx0/3iXmGd70s1q3O7/Vne5trKzfgropHkWP9YICkYPo9bR8E2AHqctQMMtCnTLKWae6kUC+pnjpTxDk5lxOEztR7jLNv3vpc5SsH++r9fNbQTZgzdczvA67X96Qe/+//93+b2v+3WtgcPxP3cdb9lXSq5pTXV9PG/6dkEAyaTHSQAUIwRIAkE8dASEbYBgLBezyYKxkGpaJgwqJkqmcqgzBW0FBFgFBmy+IYCHZEhzj2CYNnEQ3uxWpGRyGbI+z72CtCV+4tLcTyAlwg1P0D6IbclPaY16oBPg9ji599h4tbW3/q2z6u1Hez/3Wt+6fP//3537/9131M9//f+ln7/7b58HDn13/Mn8XMWu/b+OZNzA=}
  uota_robust,0,0.0: {images: 3925, knn_top1: NMdrHxv0G07+vV3o59u/3ufrjJZw/CQyqiiR/ufUM4en/8p3eLOc2n5Hldbqf+v5n4uInczFNmX9/gB9v+8r9he35f1r6dyq3ZSu3mWvbejvT9MTydv/3Hfvh3wX61rBZWSlIqz+me79aiSMOA58Iw+8/Tn437uu5/uA9vz8/zN2bLzSW+l1750XvPL7xhxYARiC4pIU+XARCAsIBhC5AgEtlEBAAJIBWhABSpBEADKEADOFqp6DBDnFUyBXIwdXGopjy5AXY+/OOez2G/h3ncMmeeE+L9hp1i083DHmSf/Ys3vDKjf3lv/stbz/qPopPkSTxRIYieWtteB0VfAEubuwYItQh3ZKW+/SoGOovv/RxxRgplyOEM3ptAYepX/JZoCtG++LxfVTRTZinB8zvIa7z9uZZP8/f/vtbm/e/WpAcDFO3d1r/l9yvdZTlJPPy/6dmgJyISAQAgQAgRIECE0RISASgBwCBCiTVOAEChQAhkAhggEFMAxCWwkJAAYDggqwQCAAEgop2CaNXC45uhFJHRiGTQyT50I1EAr4tpdjzQh0g9MGHwIbaFf+Yf6sJLg8DEhw9htP7W3/r306utHe7f3WN+Q/PX73R/7//n31O93/bmlv7/5645nB313/8v+Oe+u9b/uZNiA=,
    linear_top1: cIcrHx/mGeLu/dvw49q81sbg1Dbg6X8x4rjH///Uc4fzf0l32KeUWlZHld7/2us534+43czFM2W10h39//+j/RW/5/xb6dyffZTu331/be9va9KU39u/nvf7h20WY1rEJWSlIqz6Ge71eiTMeA58Iz68vXu4y7m+x/+Bd939T7NmbP7ae+t375keyfL5zh0QwDSLYKgWuDQXCCoJNhDPSAJMPAvmJIJNQBAjKr2EAAWQUHMtKl3tFBvWY6YHI49HCvpjynOH6+/MebwwGPxf3NMmUaE+LvnvVo2/3jXmXf/3t3qXKp/1l89vrb3/qDopnkkfnZIgmAVo8aJ4ANAiqftQdItCFXRCU+vuoUOglvNJ5hBk5lRikCpBuBIDvVPBR5Ds2++K1fNRQTLizdc7tB6739/abf+/f/3vLm++zWphcb0P3cdr1l12q5pbnV/Py+65mvJyASDUSAQOyJoOoEwWMaEDsBQCAeyaUeSGOpQJg2gBkgCNowiWQE0pJgFDEwu4QCQYElwjXioNHGI1uhWZARgGBK/zp2C1MLqwtjdjyAk0w/NkDyI7YHfaYfKKJLg8jg509h4vbW//q36729Dez/2WN+0fP/735///93X1M13/f2lv7/7644Hj313/svcecWu/b/O/NzA=}
  uota_robust,1,0.0: {images: 3925, knn_top1: dMd6X5rUG47+vV3g49u+3udrhJft/C0yq6nR/u6UEwUv38t3eLEOWnRHtcbsZ++4n4nIn0zDFmXd5ol5/24r/Bc35fzLocy7zdbu1iW7benvY/CXyMv/rHfoR3wU61rRZSCFIqzuGW75KiQuMASMMB4m/TD5n7sux/qAdtT0mzMy7KlaWull750XvXJ5xjhKgRAAI4gAuGAQGCoB4hC1BCAERMAkUJBBABAKMpAUADAMEHcFKhgDDjmQGSQlYwdyGopjy9JF4+/KGWzwGfh1HYMmfGU2LtrN1g083HF2SffQs3vDfb/1lv+s5bj9qP4rbkDXkxoIieWttbJ8UfEkmfuQIK9ArWdCU++aiEOsljbxx5RU5lzOUOjJ9jYPjW/JFpAtGe+LxfFaQSZinB8zPC+729+QbX8//dlOamvemWthcCFO3ddr/l9yPdJT1INP2O6dGIowIyCEAAQAgZIAAEURIaAAgFwChGCTEeQACpQAgRABgAEFEQwgWEkBAAYDgIOAACEAkggp2CaFHCY5ixUJGRqGTSmX5yK1UFrotttjyYl0A1JEAiKbaFPcUd6qZvg8Dk54thtP7Uz/r33amtHe7f3WN+SfP373R/7/9331e93/fulv7/5a45nB313/sv+Heeu5b/ObNiA=,
    linear_top1: 98crX5/0GeLuvdvw59q03sZhxL7w/X8w46kH3+bU88ezfEl3WKeXWlZH99z6S2s934/63czHd709kh399X+j/RW/4/1b6dy/dZTm3y17Tu13avOU3Fu9jnerB20WYzPUJUWlIqz+Ge71biyMGApsIlK8vTu435t+x3qBN9/8i7N2bKhy++t375gWyfL9zBgIwTDCoagwuAjTCioIdBBvCQJGPElkFIIMcBAvqrlEADCQeLctKh2NBAvWQ+IHI6Zmit5j2lON4+/KOTwwerx3HNcm1aC+Lv0vVh3/3HXmWf/1s3vXOr/Vl+5v7b3forotHkyemZ6omYVoJbJwAPAkiPtRcItQFzTqUcO+oAKglmrpVBpV5l1mEXxJ+zNPtXvJQpCOmf+L9fFRQT7wwd8zPB6/39vybP+/993uL0+e3WphdP0Pz81r0l1yu5pznJ9P2v6V2nAzYTFWSEAIwJKAoE0VISICEARAAeiT0OwlOpQJAzIRgAGMqAqGeEUJJgFDCymYYCVREhij2AIFHGQ1uxUhARkGRI+T6yC1GM+wthd7yAk0g1PkCyAbYHfaaEaoZPk8jg48tl4tbW//63z6u9He7f3WN+4/P37353//93XxM9//X+ln7/7K48Hj30z/sPceeWu7b/ObNzA=}
  uota_robust,2,0.0: {images: 3925, knn_top1: NMd6H5v2M6bunV+859u+3uZrhBcA7GU5qqmX/6aEM4Wr38t3eLMcS/Znldbwb8qxn8mI3czHNmX8/gl9/e+r3BQ35f176dyfzdau1m2/bOrna9CTycv/nHevB3gU42rVZSWlAqzqme/9KiQMOBo4Mw8k/Tj5n6su5/uA9nT8uzN2zL3SW+tl75wX3HD/xixYARSCIbAUmHAQCCoJshAdQAAMVUBgEICBEhoCqpAUCDQgCHcRKoQHBCmVSyAFYYdTGvpjy5JXw+/uMHz0Hfh1XaEnnWc8Pnjl1j083jF2SXZQtV73LT/xnP/s9bz5qvopPkTHnQMKmaTs9aZ4UfEmubvwMO9AjffCWe+mkmO8n3bRxwBkhlyG0u39fjafv3/JfpKtGe+LxfVOQTZin58zvDex3d6Z7/8///3pbiv+/WtAcGBO3d179ldQP95z3INOm++fGoIwMSBCAgEEgAIBQAWVQWAAQBwiBUCTHKQ0CpQBgUAhggEEMAxmSEEBgA4DAIGEICEUkgzt3CaNHAUxqRUpHRuGXQy1xyK1EQrotpdjyIl0g8JEA2KbaFf6Q9yIZPg8Dip49hsPTW3/q37+utHe7f3WN+wfPX7X5/7/9n31e93/fulv7/5645nB313/8v8HY2u9b/OZtzA=,
    linear_top1: c8eqH5P+EWbu7d/w59q+18ZIlL6A6W0x6qnH/+fUs8XjX0tz+KeYWlZXtd762+o938b53c3HNiU90xz9/2ez/RS/5fxb6dyfbZSmz31/bu1nY9CU1tuvjPcvB2wWYVvFJWSlIq/+Ge/9+iSMOAJ4Ix+k/Xq4zbs+5/+Dd/z8r79+7P3aW6sn77gW3XL9zBkIgDCCIak0mzQPCioIdhAtWIJEPUn2FIJKQhgGurnEADK0ePMlChnvBDjUa6QXaQZjSv5j2tPf4+/K+fzwOrhXXNcn0ac/L/h/V72/3jFmSd70s1q1Or/Xlf9vrazfqropnk0PlIoCkYXo9bJ4E/AnqNtTMItCvXJKWY+6kUO+lnnpxRjQ5lxOEypR7jLPvXvpY5KtH/+q5fNbRTZgzdcyvB67396Ybf+/9///b2v+3WthcfxP3cdL9lXyu5pTXd9PG/+dkHAyabDTQAWM4ZKElE8dESkL5RwjBcjy4uRFGpQJgwaJgqiMqwyAUUFBlgFFi6GAYiVYElzz+CIP3EI3qxWhERiGTI2T72C/CAusprdzyAlkg1PkDyIbYHPKY96IRPg9jg489hxtbWz/q2z6m1Hez/3WN+y/P//353//9331M9//X+lv7/7654HD31z/sP8XeWu/b/OZhzA=}
scored_on: whole
shared:
  DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
  DATA.TRAIN.DATA_SOURCES: [image_folder]
  DATA.TRAIN.DROP_LAST: true
  DATA.TRAIN.LABEL_TYPE: sample_index
  DATA.TRAIN.TRANSFORMS:
  - crop_scales:
    - [0.5, 1.0]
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
