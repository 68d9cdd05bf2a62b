# @package _global_
# The linear protocol of the paper's Table 6. Name the model as MODEL.WEIGHTS_INIT.PARAMS_FILE;
# the trunk, the image size and the normalisation follow it.
config:
  TEST_MODEL: true
  LOG_FREQUENCY: 20
  DATA:
    TRAIN:
      DATA_SOURCES: [disk_folder]
      LABEL_SOURCES: [disk_folder]
      DATASET_NAMES: [imagenet1k_folder]
      BATCHSIZE_PER_REPLICA: 64
      TRANSFORMS:
        - {name: RandomResizedCrop, size: 224}
        - {name: RandomHorizontalFlip, p: 0.5}
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
    TEST:
      DATA_SOURCES: [disk_folder]
      LABEL_SOURCES: [disk_folder]
      DATASET_NAMES: [imagenet1k_folder]
      BATCHSIZE_PER_REPLICA: 64
      TRANSFORMS:
        - {name: Resize, size: 256}
        - {name: CenterCrop, size: 224}
        - {name: ToTensor}
        - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  METERS:
    name: accuracy_list_meter
    enable_training_meter: false
    accuracy_list_meter:
      topk_values: [1, 5]
  MODEL:
    BASE_MODEL_NAME: uota_model
    CHANNELS_LAST: true
    WEIGHTS_INIT:
      FOLLOW: true
    FEATURE_EVAL_SETTINGS:
      EVAL_MODE_ON: true
      FREEZE_TRUNK_ONLY: true
      LINEAR_EVAL_FEAT_POOL_OPS_MAP: [[flatten, [Identity, []]]]
    HEAD:
      PARAMS: [[mlp, {dims: [null, null]}]]  # the trunk's width, the number of classes
  LOSS:
    name: cross_entropy_multiple_output_single_target
  OPTIMIZER:
    name: sgd
    num_epochs: 100
    weight_decay: 1.0e-6
    param_schedulers:
      lr:
        name: cosine
        update_interval: epoch
        start_value: 1.2
        end_value: 0.0
        auto_lr_scaling: {auto_scale: true, base_value: 1.2, base_lr_batch_size: 256}
  DISTRIBUTED:
    NUM_PROC_PER_NODE: 4
  SLURM:
    NAME: vissl-uota
