# @package _global_
# What every pretraining recipe shares. The views are SwAV's eight crops.
config:
  TEST_MODEL: false
  LOG_FREQUENCY: 20
  UOTA:
    ENABLED: true
  DATA:
    TRAIN:
      DATA_SOURCES: [image_folder]
      DATASET_NAMES: [imagenet1k_folder]
      LABEL_TYPE: sample_index
      DROP_LAST: true
      COLLATE_FUNCTION: multicrop_collator
      TRANSFORMS:
        - name: ImgPilToMultiCrop
          num_crops: [2, 6]
          size_crops: [224, 96]
          crop_scales: [[0.14, 1.0], [0.05, 0.14]]
        - {name: RandomHorizontalFlip, p: 0.5}
        - {name: ImgPilColorDistortion, strength: 1.0}
        - {name: ImgPilGaussianBlur, p: 0.5, radius_min: 0.1, radius_max: 2.0}
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  MODEL:
    BASE_MODEL_NAME: uota_model
    CHANNELS_LAST: true
    TRUNK:
      NAME: timm
    AMP_PARAMS:
      USE_AMP: true
    SYNC_BN_CONFIG:
      CONVERT_BN_TO_SYNC_BN: true
      GROUP_SIZE: 0  # all ranks
  OPTIMIZER:
    num_epochs: 200
    regularize_bn: true
    param_schedulers:
      lr:
        name: cosine
        update_interval: step
        auto_lr_scaling:
          auto_scale: true
  DISTRIBUTED:
    NUM_PROC_PER_NODE: 1
  SLURM:
    NAME: vissl-uota
