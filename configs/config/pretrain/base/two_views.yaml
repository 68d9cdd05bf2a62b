# @package _global_
# Two views cannot outvote each other, and give too few residuals for a batch's own covariance.
config:
  UOTA:
    CENTER: clean
    SHRINKAGE: 0.5
    COVARIANCE_MOMENTUM: 0.9
