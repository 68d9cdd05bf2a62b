"""The papers' formulas in float64, one term at a time. Nothing here uses the package."""

from functools import reduce
from itertools import permutations

import numpy as np
import torch
from safetensors.torch import load_file
from scipy.linalg import sqrtm
from scipy.stats import norm


def weights(z, tau, center_views=None, center=None, covariance="global", shrinkage=0.0):
    z = np.asarray(z, np.float64)
    views, images, dim = z.shape
    mu = z[:center_views].mean(0) if center is None else np.asarray(center, np.float64)
    outer = [
        [np.outer(z[j, i] - mu[i], z[j, i] - mu[i]) for j in range(views)] for i in range(images)
    ]
    overall = np.mean(outer, axis=(0, 1))
    sphere = np.trace(overall) / dim * np.eye(dim)
    result = np.empty((views, images))
    for i in range(images):
        sigma = {
            "global": (1 - shrinkage) * overall + shrinkage * sphere,
            "identity": sphere,
            "per_image": np.diag(np.diag(np.mean(outer[i], axis=0))),
        }[covariance] + 1e-8 * np.eye(dim)
        for j in range(views):
            r = z[j, i] - mu[i]
            result[j, i] = np.exp(-r @ np.linalg.solve(tau * sigma, r))
    return result / result.sum() * result.size


def robust_shares(z, sizes):
    z = np.asarray(z, np.float64)
    views, images, dim = z.shape
    centred = np.array([view - view.mean(0) for view in z])
    sigma = np.cov(centred.reshape(-1, dim).T, bias=True)
    root = sqrtm(np.linalg.inv((sigma + np.trace(sigma) / dim * np.eye(dim)) / 2))
    unit = [[root @ row / np.linalg.norm(root @ row) for row in view] for view in centred]
    result = np.empty((views, images))
    for j in range(views):
        sums = [sum(sizes[k] * unit[k][i] for k in range(views) if k != j) for i in range(images)]
        for i in range(images):
            cosines = [unit[j][i] @ each / np.linalg.norm(each) for each in sums]
            result[j, i] = norm.cdf(cosines[i], np.mean(cosines), np.std(cosines))
    return result


def swav_codes(scores, epsilon, iterations):
    q = np.exp(np.asarray(scores, np.float64) / epsilon).T
    prototypes, images = q.shape
    for _ in range(iterations):
        q = q / q.sum(1, keepdims=True) / prototypes
        q = q / q.sum(0, keepdims=True) / images
    return torch.tensor((q * images).T)


def swav_loss(scores, w, assigning=(0, 1), temperature=0.1, epsilon=0.05):
    views, images, _ = scores.shape
    terms = []
    for a in assigning:
        codes = swav_codes(scores[a].detach(), epsilon, 3)
        for v in set(range(views)) - {a}:
            for i in range(images):
                p = (scores[v, i] / temperature).exp()
                terms.append(-w[v, i] * (codes[i] * (p / p.sum()).log()).sum())
    return torch.stack(terms).mean()


def moco_loss(queries, keys, queue, w, temperature, objective):
    """`queries`, `keys` and `w` map a view's number to its rows."""
    terms = []
    for v, rows in queries.items():
        for i, row in enumerate(rows):
            q = row / row.norm()
            negatives = (queue @ q / temperature).exp()
            positives = [(keys[k][i] @ q / temperature).exp() for k in keys if k != v]
            for positive in positives:
                p = positive / (positive + negatives.sum())
                if objective == "debiased":
                    g = (negatives.mean() - 0.1 * positive) / (1 - 0.1)
                    g = g.clamp_min(np.exp(-1 / temperature))
                    loss = -(positive / (positive + len(queue) * g)).log()
                elif objective == "mil_nce":
                    loss = -(sum(positives) / (sum(positives) + negatives.sum())).log()
                else:
                    loss = {
                        "info_nce": -p.log(),
                        "focal": -((1 - p) ** 2) * p.log(),
                        "gce": (1 - p**0.7) / 0.7,
                    }[objective]
                terms.append(w[v][i] * loss)
    return torch.stack(terms).mean()


def byol_loss(predictions, targets, w):
    total = 0
    for v, rows in enumerate(predictions):
        for i, row in enumerate(rows):
            total = total + w[v, i] * (row / row.norm() - targets[1 - v, i]).square().sum()
    return total / predictions.shape[1]


def dino_loss(scores, taught, center, w, teacher_temperature):
    """The teacher saw the first views."""
    terms = []
    for t, rows in enumerate(taught):
        for v in set(range(len(scores))) - {t}:
            for i, row in enumerate(rows):
                q, p = ((row - center) / teacher_temperature).exp(), (scores[v, i] / 0.1).exp()
                terms.append(-w[v, i] * (q / q.sum() * (p / p.sum()).log()).sum())
    return torch.stack(terms).mean()


def simclr_loss(outputs, w, temperature):
    z, terms = outputs / outputs.norm(dim=-1, keepdim=True), []
    views, images, _ = z.shape
    for v, k in permutations(range(views), 2):
        for i in range(images):
            positive = (z[v, i] @ z[k, i] / temperature).exp()
            others = [(z[:, j] @ z[v, i] / temperature).exp() for j in range(images) if j != i]
            terms.append(-w[v, i] * (positive / (positive + sum(others).sum())).log())
    return torch.stack(terms).mean()


def unit_vectors(seed, *shape):
    x = torch.randn(*shape, dtype=torch.float64, generator=torch.Generator().manual_seed(seed))
    return x / x.norm(dim=-1, keepdim=True)


def as_dinov2_publishes(folder):
    """The weights in a DINOv2's folder for transformers, under the names of its authors' files."""
    names = {
        "embeddings.patch_embeddings.projection": "patch_embed.proj",
        "embeddings.position_embeddings": "pos_embed",
        "embeddings.": "",
        "encoder.layer": "blocks",
        "attention.output.dense": "attn.proj",
        "attention.attention.query": "attn.qkv",
        "layer_scale": "ls",
        "lambda1": "gamma",
        "layernorm": "norm",
    }
    theirs, weights = load_file(folder / "model.safetensors"), {}
    for key, value in theirs.items():
        if ".query." in key:
            value = torch.cat([theirs[key.replace("query", x)] for x in ("query", "key", "value")])
        if ".key." not in key and ".value." not in key:
            weights[reduce(lambda k, pair: k.replace(*pair), names.items(), key)] = value
    return weights
