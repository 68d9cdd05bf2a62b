"""The methods. Importing this package registers each as a VISSL loss."""

from vissl_uota.losses.base import UotaLoss, loss_class
from vissl_uota.losses.byol import ByolUotaLoss
from vissl_uota.losses.moco import MocoUotaLoss
from vissl_uota.losses.swav import SwavUotaLoss

__all__ = ["ByolUotaLoss", "MocoUotaLoss", "SwavUotaLoss", "UotaLoss", "loss_class"]
