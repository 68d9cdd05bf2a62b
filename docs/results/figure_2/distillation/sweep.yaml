format_version: 2
setting: min_crop
values:
  min_crop=0.01: 0.01
  min_crop=0.16: 0.16
  min_crop=0.5: 0.5
