"""UOTA in a plain PyTorch loop, without VISSL: python examples/plain_loop.py IMAGE_FOLDER"""

import sys
from pathlib import Path

import torch
import torch.nn.functional as F
from PIL import Image, ImageOps
from torchvision import models
from torchvision import transforms as T
from torchvision.datasets.folder import IMG_EXTENSIONS

from vissl_uota import view_weights

VIEWS, DIM, EPOCHS = 4, 64, 2
augment = T.Compose([T.RandomResizedCrop(32), T.ColorJitter(0.4, 0.4, 0.4, 0.1), T.ToTensor()])


def views_of(paths: list[Path]) -> torch.Tensor:
    """`[views, images, 3, 32, 32]`"""
    images = [ImageOps.exif_transpose(Image.open(path)).convert("RGB") for path in paths]
    return torch.stack([torch.stack([augment(image) for image in images]) for _ in range(VIEWS)])


folder = Path(sys.argv[1])
paths = sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in IMG_EXTENSIONS)
if len(paths) < 2:
    sys.exit(f"This takes at least 2 images, and {folder} holds {len(paths)}.")
loader = torch.utils.data.DataLoader(
    paths, min(16, len(paths)), shuffle=True, collate_fn=views_of, drop_last=True
)
network = models.resnet18(num_classes=DIM)
optimizer = torch.optim.AdamW(network.parameters(), lr=1e-3)

for epoch in range(EPOCHS):
    for views in loader:
        z = F.normalize(network(views.flatten(0, 1))).view(VIEWS, -1, DIM)
        # Any loss for each view will do. Here each must pick out its own image's next view.
        logits = z @ z.roll(1, dims=0).detach().mT / 0.2
        losses = -logits.log_softmax(-1).diagonal(dim1=1, dim2=2)  # [views, images]
        weights = torch.ones_like(losses)
        if epoch >= EPOCHS // 2:
            weights = view_weights(z)
        loss = (weights * losses).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch}: loss {loss:.3f}, weights {weights.min():.2f} to {weights.max():.2f}")
