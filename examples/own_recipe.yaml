# The laptop's SwAV recipe, with a ResNet-18 on larger views and the robust estimator:
#   vissl-uota train config=examples/own_recipe.yaml data=DATA output=OUTPUT
defaults: [/config/pretrain/swav_uota_small, _self_]  # _self_ comes last, so that this file wins

config:
  DATA:
    SIZE: 64  # the small views follow, from 16 pixels to 32
    TRAIN:
      BATCHSIZE_PER_REPLICA: 32
  MODEL:
    TRUNK:
      TIMM: {NAME: resnet18}
  OPTIMIZER:
    num_epochs: 10
  UOTA:
    ESTIMATOR: robust
