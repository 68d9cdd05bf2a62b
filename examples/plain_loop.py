"""UOTA in a plain PyTorch loop, without VISSL: python examples/plain_loop.py IMAGE_FOLDER"""

import sys

import torch
import torch.nn.functional as F
from torchvision import datasets, models
from torchvision import transforms as T

from vissl_uota import RunningCovariance, view_weights

VIEWS, DIM, EPOCHS = 4, 64, 2
augment = T.Compose([T.RandomResizedCrop(32), T.ColorJitter(0.4, 0.4, 0.4, 0.1), T.ToTensor()])
images = datasets.ImageFolder(
    sys.argv[1], lambda x: torch.stack([augment(x) for _ in range(VIEWS)])
)
loader = torch.utils.data.DataLoader(images, batch_size=16, shuffle=True, drop_last=True)
network = models.resnet18(num_classes=DIM)
optimizer = torch.optim.AdamW(network.parameters(), lr=1e-3)
covariance = RunningCovariance(DIM)  # 16 images alone are too few for a 64 x 64 covariance

for epoch in range(EPOCHS):
    for views, _ in loader:
        z = F.normalize(network(views.transpose(0, 1).flatten(0, 1))).view(VIEWS, -1, DIM)
        # Any loss for each view will do. Here each must pick out its own image's next view.
        logits = z @ z.roll(1, dims=0).detach().mT / 0.2
        losses = -logits.log_softmax(-1).diagonal(dim1=1, dim2=2)  # [views, images]
        weights = torch.ones_like(losses)
        if epoch >= EPOCHS // 2:
            weights = view_weights(z, tau=DIM, shrinkage=0.5, running=covariance)
        loss = (weights * losses).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch}: loss {loss:.3f}, weights {weights.min():.2f} to {weights.max():.2f}")
