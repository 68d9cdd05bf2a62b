#!/usr/bin/env bash
# Pretrain, evaluate and export a model: examples/command_line.sh DATA OUTPUT
#
# DATA holds train/ and val/, each with one folder a class. The run is tiny, so that 48 images do.
# For a useful model, leave out epochs= and batch=.
set -euo pipefail
data=${1:?Name the folder of images.}
run=${2:?Name the folder for the run.}

vissl-uota train config=pretrain/swav_uota_small data="$data" output="$run" \
    epochs=2 batch=12 config.UOTA.TAU=32
vissl-uota eval "$run" --data "$data"
vissl-uota embed "$run" --data "$data/val" -o "$run/features.npz"
vissl-uota classify "$run" --data "$data" -o "$run/sorter.safetensors"
vissl-uota predict "$run/sorter.safetensors" --data "$data/val" -o "$run/said.csv"
vissl-uota report "$run"
vissl-uota export "$run" --format safetensors -o "$run/backbone.safetensors"
