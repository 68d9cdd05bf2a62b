# @package _global_
# MoCo-v2+UOTA for a laptop. Each view is a query for the other.
# In a short run the embeddings tend to stay in few directions. The batch norm after the projector
# spreads them, and the small batch, queue, momentum and rate let the keys keep up with the queries.
defaults:
  - /config/pretrain/base/small_two_views
  - _self_

config:
  DATA:
    TRAIN:
      BATCHSIZE_PER_REPLICA: 64
  MODEL:
    HEAD:
      PARAMS:
        - [mlp, {dims: [null, 512, 64], use_bn: true, use_relu: true}]
        - [standardize, {dims: [null]}]
  LOSS:
    name: moco_uota_loss
    moco_uota_loss:
      crops_for_query: [0, 1]
      crops_for_key: [0, 1]
      queue_size: 512
      momentum: 0.9
  OPTIMIZER:
    num_epochs: 20
    param_schedulers:
      lr:
        start_value: 0.002
        auto_lr_scaling: {base_value: 0.002, base_lr_batch_size: 64}
