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
    CHECKPOINT.DIR: distillation/min_crop=0.5
    CHECKPOINT.KEEP: 1
    DATA.TRAIN.BATCHSIZE_PER_REPLICA: 128
    DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
    DATA.TRAIN.DATA_SOURCES: [image_folder]
    DATA.TRAIN.DROP_LAST: true
    DATA.TRAIN.LABEL_TYPE: sample_index
    DATA.TRAIN.TRANSFORMS:
    - crop_scales:
      - [0.5, 1.0]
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
  baseline,0,0.0: {warmup_loss: 1.295744587297309}
  baseline,1,0.0: {warmup_loss: 1.285433682676864}
  baseline,2,0.0: {warmup_loss: 1.2845618904453435}
  paper,0,0.0: {warmup_loss: 1.295744587297309, weight_ess: 0.9958}
  paper,1,0.0: {warmup_loss: 1.285433682676864, weight_ess: 0.9958}
  paper,2,0.0: {warmup_loss: 1.2845618904453435, weight_ess: 0.9958}
  shrunk,0,0.0: {warmup_loss: 1.295744587297309, weight_ess: 0.8736}
  shrunk,1,0.0: {warmup_loss: 1.285433682676864, weight_ess: 0.8741}
  shrunk,2,0.0: {warmup_loss: 1.2845618904453435, weight_ess: 0.8755}
  uota_robust,0,0.0: {warmup_loss: 1.295744587297309, weight_ess: 0.9999}
  uota_robust,1,0.0: {warmup_loss: 1.285433682676864, weight_ess: 0.9999}
  uota_robust,2,0.0: {warmup_loss: 1.2845618904453435, weight_ess: 0.9999}
format_version: 2
hits:
  baseline,0,0.0: {images: 3925, knn_top1: 9+9735//u3///9/w2/uf9/fv3r+d7H/57//X///3u8e///tx+/+ey37v9d7+6rr//8/53VzHcrX1tpz91++//1f/Z73b69zf797+2Xf7be9r+/udzf3/vnf/V3+243vfJWe8Ir3/2X/v7yzO/A94IzL9v/q/3b/69nuw/vz82fN26f9Wd//37/8f/fb/7gafyXDC96qmjhCcSKuJJi/Pwgb3fz3lRPON4hM+qrkUjrL0VCdTGp4plbfX76qtewdvy25n25Ie4//sefy0//rX3/0l36XvL/ta/92933T2e//Z+d33P3/11s3/7f/fqTo9voHvp79/u5/e9nxx3eFCvffUeP/aLfTaWffSj0vOv/7Z87jw1nzPE/vz//fLv3PL/5a//36/tfV9bTbj79//v0+/f9/b+///9//v52v+3Wthff+L/ddv139zo9t7vv/v2++/3GX3KT7TwEEK5aqH5tsXAHnbcxT7V/i2s+TuCpRLo2BuzrH+u770WEnS0ykDky7AIi9sFw/v/GePn3B/qx+rHRCWfP+3+iCt3Pe8ttorwYh+m3P2njK7+Pf+7e6p5vmcv+c4987v7X777337u9LO6/3+9+7fP3+37///9/31P93/7+lv7/5688vHfl3/uvffcfu7b/G5N3A=,
    linear_top1: 9+97X5//v///3d/wy/u///Pv3r+d7H376//X///3u+fr/9t5/7+eynz39d/+y7v//8v52V/Hc7X1s5z99++1/Vf/57xb69z7757v32V77O9r+/Od3f2+rnf7x3+2Y3vfNUe8Ir3/+f/v6yXO/A94IzL9v/693Tv693uxvv78mfN26f9ec/u37/8f/fb57hbf1fKK9aq2jzWeSmrLNg/P1Ab3f2X3XrLuwht+67iknrJs9HfzOp+v+Zff7+/9Oxd/y35n35IcY//seXy0//rf3/8vX+W/L/tf/8293/fme/vZ8V33P3/1nu3//f9/qL49vo3j7/+/u5Pe9vl03eFDvffQaO7WOeRaWf+SjkOet/jx97rgxjzLM+v3/rfbv3LJ/5b9/X67//V9aTbj7987vU+7e9/bf///d//v52/+3WthfLuL3dcv1n9zo/t7nvfPy++92+X3aTrTwEsI56qP5svXkWnbcxS7V/6+s+XvGpRLs2E/3qP+s7bkWEva8ytDty7CMi94FT/nfG+df3D/ux+pHRCWfL/3/yCl/v/8tr6r7Zh/n3P2njK/+vf+be6r5Pkcnv88/0/vyX/77337mtLe6///N+6fP/+35/////39P93//+n/7/5694vPfl7/uvdfeXu7b/G9N3A=}
  baseline,1,0.0: {images: 3925, knn_top1: 9e97Xp//u+/+3d/U/9qf//fn1red73/5773X///VO8d7/99z+b/cW37H9d/++vr9/9/5316Fcj33v57///+9/1f35/3b+9zf/57/239b/a9v+/Kf2f//vnf/V3628zvWJ+WsM7/ume/t63zs/B/4MxP9//u927/653+z/vze2bd2bP9ac/s3798e/fD/7o/djdbCd4qUvzXMCAsJpkOMQAJnfj1yfHfNwAB3qjEAGLDkOGcBGxmJBZffe6I9eQPr+95n35Yc4//svfyw/vr3W/8l3+X/Pnv//t393bXm28/68Xn3v3/93svu7dbfqb4tfoXqv/8/v5f+9/p1n/FCvf/WO+7OvfDf2+2SDUPut//9/7r1/n3P0/v//v9/v3PL/5e+f/+73fF9STbz7/93v3+/X9/7+///f/fv5m/+3WNkf7tb/9dP/39zq/97vv9P2/+93af3OTvy6AMq1ZrP7lEfILhbdR2rF/6+s/TvGpRJk2A5SrG+u77kHc+T0ylPky/GYjnklg7j/m+NG2d/ux+hHRK2fL+/6yCv9v+4tt4ryYx+n2b2nrL/+rf+bd6t7vmcvu8o/99v6f//7z/6msbO6/3+d+6fP3735/r/9/31P93/7+nv//5+84vDflz/undXafs7b/G5NzA=,
    linear_top1: 9e97Xpv/u+/+39/w/9q//vfn3red7X+5w73X/3/1O8d3/99z/L/fW37X1d//+/r//8v63V6HMrX3v5z9//+1/Ff/Z/zb69zbf97/3397/a/n+/O3+f/fvnf/R2Y2czvWJ2ekN73/ue/t72zM/B98IxP9v/69+6v65n+3vvzcm792bP5ae+u3798e/fb/7p/ehXabdcqWvTXMyknBNg2PVyLn/5/3eJLPQ0J/rjWwOrZwcOclO90LjN/fe6d/Pzfvq3pn3hdc6//8ufyw/v7XW/8l2+X/b3///t393fXme8vq8Xn1vy/9nsvu7fffqLqtPo7qv/8+l5fu9/h1jfFjvbdSMOpOsfDf2+3SDUHet2r1/7r0tlzLc7v37vcLv3LL9oe5//473fF9WT7z7993vT+/X9/7e///f/Xv5m/u3WtgdjsL/9dP9393q39TnP9Py++936X/OTvSysMK9brP7skfoatbdx27l/7+s+TvGpXJo2A9SqO+u770PU3T8ylPEy/Gcu/ElT7j/m+NP3Z/ux/heRK1fL+3+2Ct/s+4tt+r8Yh7n3/2TrL/+vf+bd6t7vmcnuYs/9/v6f//7337mtLO6/3+N+6fP3+35/7/9/X1P9//7+3///5644vDflz/sndfafu7b/G5JzA=}
  baseline,2,0.0: {images: 3925, knn_top1: 9f97X5//u2//39/0+9qf9/fv1r+V73+167XX//+1O4V9/+tz+b/9235f9d7/+/r9f8v53V6Hc7X/d53997+9/9f/5/3769z//9f/339ff69z+/K/3f//vnf7V30187vXJ3e+u7//3e/t62ys/B/4IhO///q937vq5n/T/v793fN26f/ee/t375+e//T/7itdjXDCdZoXvxCMSMkJJsbf0AbPXw/XUKLNUAFXojAUGKagODcFGhw9lU9X++tVeRb3v95n275f8//9+f6w/v73W/8n3+X/L/tb/v21/bf2e9v/8X33u3/1nuvs//5fqP89/o3vv/+/v5ff9/h1W+VDvd9SOe9av/Ta2ffSjyGuv+7137r0/1zvM+v3/7/fvzfL/5/+/3+//fF9/Tby7/+zv3+//9/ae///9ffv52/+/WNoff9P399v3n/3q/9brv/O2/+/2qX3aTrT4oMI9brP7NEfcfxbNhS7x+7+o/SvGpAJk+Bvyr2fs7bmXG/Z0wlDky7KQO9kFj7z/m+Nm3F/qx+hHRi2fb+16iCvv/f8stYy0Yh7j3bWniKb+tf+7e6tZP2cvq8o988v7c/f7zz+m9fO6/3+5+6fP3+35///9931O9//7+l/7/5q48/Pflz/8vdfc/u/b/G5N3A=,
    linear_top1: 9f97X5//v+//39/069qf9/fv1r+V73+567XX///1u4dz/8tzfL/f315X9d7++/p9f8n53V6HMzX/N53/97+9/Vf/p/zL696bb9f/339b769je/K93f+/vnf/13w2c7vHJ2W8N73/We/v72Ts/B/8IxP9v/q9/7vq5ntTvv/dmrd2af/ae/s37/+e/f7/7y/fzXTK9foWvRycykkJturv0ab//8n21OLPAztHqzO1Gre8fHeHmpy/+F9e++dtex5nq/5j2h9cY//9+f6w/vr3W/8vX+X/7ntb/v393ffme9v98333O//1nuv8//RPqP89vg3jr/+fv5/O9/n1xeFDvNdWOe5KvfDe2d3ajyO+t/7117r09xz5M+v377+vv3LL/9b8/367//F9eT7y7/8zvX+7f9/ae////dfv52/+/WPgdT5P399v/n33q/9br//uy/+/2u3/aTrTwssI5b7P7tFXsf1b9wz75/72s/TvGpSNk+gvzqW+v7bkfGtb8wlLMz7Cci9kFz/z/m+NOzL/ux/jPVi2fb+9+mCv//+9tv8r0Zh7n37WnqOf+Nf+7e6tZP2cnj8o/4/vbc/f7zz/m9fO6/3+5+6fP3+35///9/39e9////l/7/5q94/Pflz/stdfc/u/b/O5N3A=}
  paper,0,0.0: {images: 3925, knn_top1: 9+9735//u3//39/w2/u/9/fv3r+d7H/57//X///3+8e///tx+/+ey37f9d7+6rr//+v53VzHcrX1tpz91++//lf/Z73L69zf79z+2Xfbfe9r+/udzf3/vnf/V3++43vfJWe8Ir3/2f/v7yzO/A94IzL9v/q/2b/69nuw/vT82fN27f9Wd/v37/8f/fL77gafyfTK56qmrhCcyKuJpi/PQgZ3fzX1FPOt4hI+qrkUnrL0VCdTGp4plbfXv6qleQdvy25n25Ie4//sefy0//rX3/0l36XvL/9a/92933X2e//Z+d33P3/13s3/7f/fqTo9voDvt78/v5/e9nlx3eFC/f/WeP/aLfT6Wf/Sj0vOv/7597jw1nzLE7vz/7fLv3PL/5a//36/tfV9bTbj79//v0+/f9/bf///9//v52v+3Wthf7+L/ddv139zo9t7vv/v2++93CX3KT7TwEEK5aqH5tsXAHnbcxT7V/i2s+TuCpBLo2BuzrH+u77kWE/S0ykDky7AIi/sFY/v/GeNn3B/ux+rHRCWfP+3+iCt2Pe8tt4rwYh+m3P2njK7+Pf+be6p5vmcn+c4/87v7X777337m9LO6/3+9+7fP3+37///9/39P93/7+lv7/5+88vHfl3/uvffcXu7b/G5N3A=,
    linear_top1: 9+97X5//v///3d/0y/u///Pn3r6d7H376//X///3u+fr/9t5/7+eynzn9d/+y7v//4v52V3HcrX1s5z99++1/Vf/57xb69z7757v3+V77O9r+/Od3f2+rnf7x3+2Y3vfJUe8Ir3/+f/v6yXO/A94IzL9v/693Tv693uxvv78mPN26f9ec/u37/8f/fL57hbf0faKtaq2jzWeTmrLNg/P1Abnf0X3XvLOwhtu67iklrJsdDfzOp+v+Zff7+79Oxd/y35n35IcY//s+Xy0//rf2/8nX+W/L/tf/8293/fme/vZ8X33P3/1nu3//f9fqL49voXj7/+/u5fe9vl03eFDvf/QeO7WOeTaWf+SjkOet/jx97qg1j3LM+v3/rfbv3LJ/5b9/X67//V9aTbj7987vU+7e9/bf///d//v52/+3SthfLuL39cv1n9To/t73vfP2++92+X3aTrTwEMI56qP7tvXkWnbcxS7V/6+s+XvGpRLs2E/zqP+s7bkWEPa8ytDty7CMi94FT/nfG+df3D/ux+pHRCWfL+3/2Cl/v/8tv4r7Zh/n3P2njK/+vf+be6r5Pkcnv88/03vyX/77327mtLe6///N+6fP/+35/////39P93//+n/7/5694vPfl7/uvdfeXu7b/G9N3A=}
  paper,1,0.0: {images: 3925, knn_top1: 9e97Xp//u2/+3d/U/9qf//fn1rfd73/5773X//+VO8d7/99z+b/cW37H9d//+vr//9v5216FMj33v57/9/+9/1f35/3b+9zf/57/239b/a9v+/K/2f//vnf7V3638zvWJ+WsM7/+me/t62zs/B/4MxP9//u92b/65n+z/vze2bd2bP9ac/s3798e/fD/7o/djVbCd4qUvTHMiAsJLkOMUALnfj1yfHbNwAB3rjEAGLL0PGcBOxmJBZffe6I/aQNr+95n35Yc4//svfyw/vr3W/813+X/Pnv//t393bXm28/68Xn3v3/93svu7fbfqb49foXqv/++v5fu9/j1n/FC/f/WO+7OvfDf2++SDUPut//9/7r1/nzP0/v//v9//3PL/5e+//+73fV9STbz7/93v3+/X9/7+///f/fv5m/+3WNgfbtL/9dv/39Tq/97vv9P2/+936f3OTvy6AMq1ZrP7lEfILhbdx2rF/6+s/SvGpRJk2A7SrG+s77kHc+S0ylPky/Gajnklg7j/m+PG2d/ux+hHRK2fL+/6yCv9v+4tt4ryYx+m2f2nrP/+rf+7d6t7vmcvu8o/99v6f//7336msbO6/3+d+6fP3735/7/9/31P93/7+nv//5+84vHflz/unfXafs7b/G5NzA=,
    linear_top1: 9e97Xpv/u+/+39/w7dq//vfn3red7X+5w73X/3/1O8d3/99z/L/fWn7X1d//+/r//4v53V6HMrX3v5z9//+1/Vf/5/zb69zbf97/3397/a/n+/O3+f/fvnf/R2Y2czvWJ2ekN73/ue/t72zM/B/8IxP9v/69+6v653+3vv7cm792bP5af+u3/98e/fb/7r/elXabdcqWvTXMiknBNg2PUyLn/5/3eJLPQ0J/rjWwOrNwcPclO90LjN/fe6d/fzfnq3pn3hdc4//8ufyw/v7XW/8l2+X/b3///t393fXme8vq8Xn1vy/9nsvu7fPfqLqtPo7qv/8+k5fu9/B1jfFDvbdSMOpOsfDe2+3SDUHet2r1/7r0tlzPc7v37vcLv3LL1oe9//473fF1WT7z7993vT+/X9/7e///f/Xv5m/u3WtgdjsL/9dP9393q39TnP9Py++936X/OTvSysMK1ZrP7skfoatbdx27l/72s/TvGpXJo2A/SqO+u7b2PU3T8ylPEy/Gcu/ElT7j/m+NH3Z/ux/heRK3fL+362Ct/t+5tt+r8Yh7n3/2TrL/+vf+bd6t7vmcnuYs/9/v6f//7337mtLO6/3+N+6fP3+35/7/9/X1P9//7+3///5684vDflz/sndfafu7b/G5JzA=}
  paper,2,0.0: {images: 3925, knn_top1: 9f97X9//u2//39/0+9qf//fv1r+d73+167XX//+1O4V9/+tz+b/9235f9d7/+/r9f8v53X6Hc7X/953/97+//1f/5/3769z//9f9339ff69z+/K/3f//vnf/V30187vXJ3e+O7//3e/v62ys/B/4IhO///q937vq5n/z/vr93fN26f/ee/t379+e//T77itdjXDC9ZoWvxCMSMkJJkbPwAbPXivXUKPNUgFXojAUGKbgODcBGhw9lU9X++9NeR73/95n275f8//9+f6w/v73W/8n3+X/L/tb/v21/bf2e9v/8X33u3/1nuvs//5PqP89/o3vv/+/v5ff9/l1W+UDvN9WOe9ev/Ta2ffSj2Guv/7137r0/3zvM+v3/7/f/zfL/5/+/3+//fF9/Xbz7/+zv3+//9/a+///9ffv52/+/WNoff9P399v/3/3q/97rv/O2/+/2uX3aTvT4oMI9brP7NEfcPxbNgS71+7+o/SvGpAJk+Bv2r2fs7blXG/Z1ylDkz7KQG9llj/z/m+Nm3F/qx/pHRi2fb+94mCv///8stYi0Yh7j3bWniKb+tf+7e6tZP2cvq8o988v7c/f7z3+m9fO+/3+5+6fP3635///9931O9//7+l/7/5q84/Pflz/8vdfc/u/b/m5N3A=,
    linear_top1: 9f97X5//v+//39/069qf9/fv1r+V73+567XX///1u4dz/8tzfL//315X9d7++7p9f8n53V6HM7X/N539/7+9/Vf/p/zL696bb9f/339b769je/K93f+/vnf/13w2c7vHJ2W8P73/We/v72Ts/B/8IxP9v/q9/7vq53tTvv/9mrd2af/ae/s375+e/f7/7y/fzXbK9foWvRycykkJturv0ab//8n31OLPAztPqzO1Gre8cHeHmpy/8F9f++dtex5nq/5j2h5cY//9+f6w/vr3W/8vX+X/7nt7/v293ffme9v98333O//1nuv8//ZPqP89vg3jr/+fv5/O9/n1xfFDvNdWOepKvfDeWd3ajyO+t/7117r09xz5M+v377+vv3LL/9b8/3679fF9eT7y7/8zvX+7f9/ae////ffv52/+/WPgdX5P399v/n33q/9br//uy/+/2u3/aTrTwssI5b7P7sFfsf1b9wz75/62s/TvGpSNk+kvzqW+u7bkfGvZ8wlLMz7Cci9kFz/z/m+NOzL/ux/jPVi2fb+9+mCv//+9tv8r0Zh7n37WnqOf+Nf+7e6tZP2cnj8o/47v6c/f7zz/m9fO6/3+5+6fP3+35///9/39e9////1/7/5q94/Pflz/stdfc/u/b/G5N3A=}
  shrunk,0,0.0: {images: 3925, knn_top1: 9+9735//u3//39/w//uf9/fn3r+d7H/57//X///3u8f///tx+/+ey37/9d7+6rr/f8/53VzHcrX0tpz91++3/lf/57/L69zf75y+2Xdbba9r+/u9zf3/vnf7V3++43vfNWe8Ir3+2f/v7yzO/A94IzL9v/q/2b/q9nuw/vz82fN27f9Wb//37/8f/fL77gafyfDK56qmjgGcyKuJhm/PQgZ3fz/FRPON4BA+qrEUnrL0dDdRGh4LlbfX/6qteQfvy25n25Jea//sufy0//rX2/0l36XvL/ta/9293zX2e//d+d33P3/13s3/7f9fqTo9voHvt78fv7/e9nlx3eFCvf/QOP/arfTaWffSj0vOv/7Z97rw1nzOE/vz//fLv3PL/5a9/36/tfV9bTbj79+/v0+/e9/be///9//v52v+3WthffuL39dv139To9t7vv/v2/+/2CXzKTrTwUEM5aqH5tkfAGnbcxT7V/i2s+TuCpBLg2BuzqH+s7bkWEva0wkDky7AIi/sF4/v/GeNn3B/ux+rHRCWfL+3+iCt3Pe8tt4rwYh+m3P2njK7+Pf+be6r5vmcn+c4/87v7X777337m9LO6/3+9+7fP3+37///9/31P93/7+lv7/5+88vHflz/uvffcXu7b/G5N3A=,
    linear_top1: 9+97X5//v3//3d/0y/u///Pn3r6d7H376//X///3u+fr/9tx+r+eynzn9d/+y7r//4v52V3HcrX1spz99++1/Vf/57xb69zb75/v3+V77O9r+/Od3f2+rnf71382Y3vfNUe8Ir3/+f/v6yXO/A94IzL9v/693Tv693O1vv78mvN+6f9ec/u37/8e/fL57hbP2fKKtaq2jzWeSmrLNg/P1Abnf0X3XvLPwhtu67mklrIsdDfzOp+v+Tff7+b9Oxd/y35n3pIcY//sufy0//rX2/0n3+W/Lvtf/8293/Xme/vZ8X33P3/1ns3//f9fqL49vo3j7/+/u5Pe9vl0XbFDvf/QOO7WOeTaWd+SjkOOt/jx97jg1j3KM+v3/vfbv3LJ/5b9+X67//V9aTbj7987v0+7e9/bf///d//v52/+3UthfLuL39cv1n9zo/t7nv/P2++92+X3aTrTwEMI54qP5ttXgW3bcxy7V/6+s+TvGpRLs2F/zqP+s7bkWEPa8ysDsy7AMi98FT/nfG+df3D/ux+pHRCWfL/3+2Cl/9/8tv4rzZh/m3P2njK/+vf+be6r5Pkcnv88/83v6X//7337mtbe6///N+6fP/+35/////31P93//+n/7/5+94vPfl7/uvdfeXu/b/G9N3A=}
  shrunk,1,0.0: {images: 3925, knn_top1: 9e97Xp//u+/+3d/U79qf//fn3rfd7X+5573H//9VO8f//9tz+b/cW37P9d/++/r//9v5316Fcj33/5z/9/+9/1f35/3b+9zf/57/339b/a/v+/Ob3f//vnf7V3438zvWJ+WsM7/ume/t6nzs/B/4MxP9//u92bv65n+z/vzembd2bP9ac/s3798e/fT/7o/cjdrCd4qUvyHMiAsJjkOMUALn/x9yfHfNwgD3rjEgGrLkPGcBCxmJHCPfe6c/aQtru15n35Yc4//svfyw/v73W/813+X/Lnv//t3/3bXm28/68Xn1v3/93svu7fLfqbwtfofqv/8+u5fu9/j1n/FD/f/WOe/OvfDf2++SDUPut371/7r1/nzPs/v3/v8//3PL/5e8f/+73fV9STbz7/93v3+/X9/7e///f/fv5m/+3WtgfbtL/9dv/39zq997vvtP2/+93aX3OTvy6AMK1ZrP5NEfILhbVx2rl/6+s/TvGpRJg2A7SrG+v77kGU+T0ylHky/GYrnslx7z/m+Nm2d/ux+xHRK2fL+/62Cv8v+4tt4ryYx/m3b2nrK/+rf+bd6t7vmcvuYo/99v6f//7z/6msbO6/3+d+6fP3735/7/9/31P93/7+n///5+84vHflz/undXafs/b/G5NzA=,
    linear_top1: 9e97Xpv/u+/+39/w7dqf/vfn3red7X+5w73X/3/1O8d3/99z+L/dWn731d//+/r//4u53V6HMrX1/5z///+1/Ff/Z/zb69zbf97/3397/a/n+/O3+f/fvnf/R2Y2czvWJ2ekN73/ue/t72yM/B98IxP9v/69+6v65n+3vvzcm792bP5ae+u3/98e/fb/7p/ehXaLdcqWvTXMiEnDti2PUyLv/4/3eJbPQ0J/rzW0OrJ0ePclG92LjP/fe6c/Nzbnq3pn3xNc6//8vfyw/v7XW/8l2+X/f3///t393fXme8vq8Xn1vy/9ntvu7fffqLqtPo7qv/8+k5fu9/B1DfFDvbdSMOpOsfTb2+2SDUG+t2r1/7r0tlzPM7v37vcLv3LL1oe9f/47/fF1WT7z7993vT+/X9/7e///f/Xv5k/+3WtgdjsL/9dP/393q39TnP9Py/6936X/OTvSykMK1ZrP7skfoatbdx27l/72s/TvGpXJs2A/SqO+u770PU/T8ylPEy/Gcq/slT7j/m+NH3b/ux+peRK2fL+3+2Ct/t+4tv6r+Yh7n3/2TrL/+vf+bf6t7vmcnuYs/9/v6f//7337mtbO6/3+N+6fP3/35/7/9/X1P9//7+3///5684vDflz/sndfafu7b/G7JzA=}
  shrunk,2,0.0: {images: 3925, knn_top1: 9f97Xt//u2//39/0+9qf//fn1r+V73+167XX//+1O4V9/+tz+b+9235f9d7/+/r9f+v53X6Hc7X/953/97+//9f/5/z769z/79f/3X9ff69j+/K/3f//vnf7V302+7vXJ3e+O7//3f/t62ys/B/5IhO9//q937vq5ntT/vr92fN26P/ee/t379+e//T/7itdzVDK9dgWvxCMSMkJJubPwAbPXi/XUKLNUgFXozAUGKagOTcRGhw9lc9X++NleR53v95n2pZf8//9+f62/v73W/8n3+X/L3tb/r21/bf2e9v/8X33O3/9nuvs7/5PqPs9/o3nv/+/v5ff9/l1W+EDvN9WOf9av/Ta2f+SjyG+v/7117r03z3tM+v3/7///3fL/57+//+//fF97Tby7/+zv3+//9/ae///9ffv52/+/WNodf9P/99v3n/3q/9bvv/u2++/2qf3aTrT4sMI9brP5tEfcfxbNhS71+7+o+SvGpAJk+Brzq0fs7bkXG/b0wlDky7KQu9kFj/z/m+Nm2F/qx+pHRi2fb/14iCvv9/8stcz0Yh7j3bWnqKb+vf+7e6tZP2cvq8o984v7c/f7z3+m9fO+/3+5+6fP3+35///9/31O9//7+l/7/5q84/Pflz/8vdfcfu/b/G5N3A=,
    linear_top1: 9f97X5//v+/+39/069qf9/fv1r+V73+567XX//f1u4dz/8tzfL//315X1d7/+rp9f8n53V6HMzX/N539/7+9/Vf/p/zL69ybb9f/339bb69j+/K93f+/vnf/13w2Y7vHJ2W8O73/Xe/v72Ts/B/8IxP9//q9/7vq53tTvv/cmrd2af/ae/s379+e/e7/7y/fzXTK9foWvRycykkJtuvv0ab//8n30OJPAzpHqzO1Gra8cHcnGpw/8F9f++dtex5nq/5j2h5cY//9+f6w/vr3W/8vX+X/7ntb/vy93Pfme9v98333O//1nuv8//ZPqP89vg3jr/+fv5/O9/l1xeFDvNdWOO5KvfTeWc3ajyO+t/7117r0/xzpM+v377+vv3LL/tb8/36b9fN9eT7y7/8zvX+7f99ae/////fv52/+/WPgdf7P399v/n33q/9br//uy/+/2u3/aTvTwssI5b7P7sFXsf9b9wz75/6+s/SvGpTNk+kvzqW+u7bkXGvb8wlLMy7Cci9lFz/z/m+NGzL/ux+rPVi2fb+9+mCv//+9tv8r0Yh7n37WnqOfeNf+7e6tZP2cnr8o/4/v6c/f7zz7m9fO6/3+5+6fP3+35///9/39e9////1/7/5q943Pflz/svdfc/u/b/G5N3A=}
  uota_robust,0,0.0: {images: 3925, knn_top1: 9+97X5//u3//39/w2/u/9/fv3r+d7H/57//X///3u8e///tz+/+ey37/9d/+6rr/f+/53VzHcrX1tpz91+++/lf/Z73b69zf797+2Wdbfa9r+/udzf3/rnf7V3++43vfNWe8Ir3/2X/v7yzu/A94IzL9v/q/2b/69nuw/vT82fN26f9Wd/v37/8f/fL/7gafyXDC96qmjhWcSKuJpifPQgb3fzXlRPONwBI+qrkUnrL0XCdTGp4plbfX76qtewdvz25n25Ie4//sefy0//rX3/0l36XvL/ta/92933X2e//Z+d33P3/13s3/7fffqTo9voDvt78/v7/e9nh13eFC3ffWeP7aLfT6WfeSj0uOv/7Z97jw1nzOE/vz/7fLv3PL/5a//36/tfV9bTbj79//v0+/f9/bf///9//v52v+/W9hf/+L/dcv939zo9t7vv/v2++/3CX3KTrT4UEI56qH5tsXAHnbcxT7V/i2s+TuCpRLo2BqzqH+u77kWE3S0ykDky7AIi/sFw/vfGePn3B/ux+rHRCWfP+3+iCt2Pe8ttorwYh+m3P2njK7+Pf+7e6r5vkcn+c498zv7X777337m9LO6/3+9+7fP3637///9/31P93/7+lv7/5688vHfl3/uvffcfu7b/G5N3A=,
    linear_top1: 9+97X5//v///3d/wy/u///Pv3r6d7H376//X///3u8fr/9t7/7+eynz39d/+y7v//8v52V/Hc7X1s5z99++1/Vf/57xb69zb757v32V77O9r+/Od3f2+rnf7x3+2Y3vfJUe8Ir3/+f/v6yXO/A94IzL9v/693Tv693uxvv78mPN26f9ec/u37/8f/fL77hbf1fKK9bq0jzWeSmrLNg/P1Abnf0f3XrLvwht+q7iklrJs9HfzOp+v+Zff7+/9Oxd/y35n35IcY//s+Xy0//rf3/8vX+W/L/tf/8293/fme/vZ8V33P3/1nu3//f9fqb49vo3j7/+/u5Pe9/l13eFDvffQeO7WOeTaWf+SjkOet/jR97rgxjzLM+v3/rfbv3LJ/5b9/X67//V9aTbj7987v0+7e9/bf///d//v52/+3WthfLuL3dcv1n9To/t73vfP2++92+X3aTrTwEsI56qP7svXkWnbcwS7V/q+s+XvGpRLs2E7zqP+s7bkWEva8ytDty7CMi94FT/nfG+df3D/ux+pHRCWfL/3/yCl/v/8tv6r7Zh/n3P2njK/+vf+be6r5Pkcnv88/03vyX/77327mtLe6///t+6fP/+35/////31P93//+n/7/5694vPflz/uvdfeXu7b/G9N3A=}
  uota_robust,1,0.0: {images: 3925, knn_top1: 9e97Xp//u+/+3d/U/9qf//fn1red7X/5573H//+VO8d7/99z+b/cW37H9d//+vr9/9v5316Vcz33v57///+9/1f/5/3b+9zf/57/239b/a/v+/Of2f//vnf7V3638zvWJ+WsM7/ume/t62zs/B/4MxP9//q927/653+z/vze2bd2bP9ac/s3798e/fD/7o/dzdbCd4qUvSHMiAsJLkOMQAJnfj1yfHbNwAD3qjEAGLL0PGcBOwmNBRPfa6I1eQNr+95n35Yc4//svfyw/vr3W/8l3+X/Pnv//t393bXm28/68Xn3v3/93svu7fbfqb4tfoXqv/8/v5f+9/h1n/FCvf/WO+7OtfDf2+2SDUPut//1/7r1/n3P0/v//v9/v3PL/5e+f/+73fV9WTbz7/93v3+/X9/7//////fv5m/+3WtgfbtL/9dP/39zq/97vv9P2/+93af3OTvy6AMq1ZrP7tEfILhbdx2rF/6+s+SvGpRJk2A5SrG+v77kHU+S0ylPky/Gajnkli7j/m+PG2d/ux+hHRK2fL+/6yCv9v+4tt4ryYx+m2b2nrL/+rf+bd6t7vmcvuco/99v6f//7z36msbO6/3+d+6fP3735/r/9/31P93/7+nu//5+84vHflz/snffafs7b/G5NzA=,
    linear_top1: 9e97Xpv/u+/+39/w79qf/vfn3red7X+5w73X/3/1O8d3/99z/L/fW37X1d//+/r//8v63V6HMrX3v5z9//+1/Ff/Z/zb69zbf97/3397/a/n+/O3+f//vnf/R2Y2czvWJ2ekN73/ue/t72zM/B98IxP9v/69+6v65n+3vvzcm792bP5ae+u3/98e/fb/7p/exXabdcqWvTXcyknBNg2PV6Lv/5/3eJLPQ0L/rjWwOrdwcPchO90LjN/fe6c/Pzfvq3pn3hdc6//8ufyw/v7XW/8l2+X/f3///t393fXme8vq8Xn1vy/9nsvu7fffqLqtPo7qv/8+k5fu9/B1jfFjvbdSMOpOsfDf2+2SDUHet2r1/7r0tlzPc7v37vcLv3LL1oe9//473fF9WT7z7993vT+/X9/7e///f/Xv5m/u3WtgdjsL/9dP9393q39TnP9Py/+936X/OTvSykMK1brP7skfoatbdx27l/72s+TvGpXJo2A9SqO+u770PU3T8ylPEy/Gcu/ElT7j/m+NH3Z/ux/peRK1fL+362Ct/t+5tt+r8Zh7n3/2TrL/+vf+bd6t7vmcnuYs/9/v6f//7337mtLO6/3+N+6fP3+35/7/9/X1P9//7+3///5644vDflz/sndfafu7b/G5JzA=}
  uota_robust,2,0.0: {images: 3925, knn_top1: 9f97X5//u2//39/029qf//fv1r+V73+167XX//+1O4V9/+tz+b+9235f9d7/+/r9f8v53V6Hc7X3953997+//9f/5/3769z//9f/339ff69z+/K/3f//vnf7V30187vXJ3e+O7//3e/t62ys/B/4IhO///q937vq5nvT/vr93fN26f/ee/t377+e//T/7itdjXDCddoWvxCMyMkJJsbPwAbPfx/VUKLNEABXojAUGKagODcFGhw9lU9X++vNeR73/95j277f8//9+f6w/v73W/8n3+X/L/tb/v21/bf2e9v/8X33u3/1nuvs//5PqP89/o3nv/+/v5ff9/h1W+VDvd9SOe9av/Ta2ffSjyGuv+7x37r0/3zvM+v3/7/fvzfL/5/+//+//fF9/Tby7/+zv3+//9/ae///9ffv52/+/WNoff9P39dv/3/3q/97rv/O2/+/2qX3aTvT4oMI9brP7NEfMPxbNhS7x+7+o/SvGpQJk+BryqUfs7bmXG/Z1ylDky7KQG9klj7z/m+Nm3F/qx+hHRq2fb+14iCv///9stYi0Yh/j3bWniKb+tf+7e6tZv2cvq8o984v7c/f7z3+m9fO+/3+5+6fP3+35///9931O93/7+l/7/5q84/Pflz/8vdfc/u/b/G5N3A=,
    linear_top1: 9e97X5//u+/+39/069qf9/fv1r+V73+567XX///1u4dz/8tzfL//315X9d7++/p9f8n53V6HMzX/N53//7+9/Vf/p/zL696bb9f/339b769je/K93f+/vnf/13Q2c7vHJ2W8P73/We/v72Ts/B/8IhP9v/q9/7vq53tTvv/9urd2af/ae/s37/+e/f7/7y/fzXbK9foWvxycykkJturv0ab//8n21OLPAztHqzO9Gre8eHejmpw/8F9e++dtex5nq/5j2h9cY//9+f6w/vr3W/8vX+X/7ntb/v393ffme9v98333O//1nuv8//ZPqP89vg3jr/+fv5/O9/n1xeFDvNdWOe5KvfDa2d3ajyO+t/7117r09xz5M+v377+vv3LL/9b8/36b//F9eT7y7/8zvX+7f9/be////ffv52/+/WPgdT7P399v/n33q/9br//uy/+/2u3/aTrTwssI5b7P7tFfsf1b9wz75/72s/TvGpSNk+gvzqW+v7bkXGvZ8wlLMz7Cci9kFz/z/m+NOzL/ux/jPVi2fb+9+mCv//+9tv8r0Zh7n37WnqOf+Nf+7e6tZP2cni8o/4/vbc/f7zz/m9fO6/3+5+6fP3+35///9/39e9////l/7/5q94/Pflz/stdfc/u/b/G5N3A=}
scored_on: whole
shared:
  DATA.TRAIN.COLLATE_FUNCTION: multicrop_collator
  DATA.TRAIN.DATA_SOURCES: [image_folder]
  DATA.TRAIN.DROP_LAST: true
  DATA.TRAIN.LABEL_TYPE: sample_index
  DATA.TRAIN.TRANSFORMS:
  - crop_scales:
    - [0.5, 1.0]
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
