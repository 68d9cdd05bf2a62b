"""Draws grey machine parts whose classes differ only by a small defect.

    python dev/labelling/parts.py FOLDER

Their shape, size and lighting vary far more than the defects do, so no cluster follows a class.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

SIDE = 128
SHARES = {"good": 0.4, "scratch": 0.2, "spot": 0.2, "chip": 0.2}


def pixel(point: complex) -> tuple[int, int]:
    return round(point.real), round(point.imag)


def part(defect: str, rng: np.random.Generator) -> np.ndarray:
    centre, radius = complex(*rng.uniform(56, 72, 2)), rng.uniform(40, 54)
    corners = rng.choice([4, 6, 60])
    turn, towards = np.exp(2j * np.pi * rng.random(2))
    outline = centre + radius * turn * np.exp(2j * np.pi * np.arange(corners) / corners)
    ground, metal = rng.uniform(20, 70), rng.uniform(130, 210)
    image, place = np.full((SIDE, SIDE), ground, np.float32), centre + radius * towards / 2
    cv2.fillPoly(image, [np.array(list(map(pixel, outline)))], metal)
    cv2.circle(image, pixel(centre), int(rng.integers(6, 14)), ground, -1)
    if defect == "chip":
        cv2.circle(image, pixel(centre + 0.8 * radius * towards), 10, ground, -1)
    elif defect == "scratch":
        cv2.line(image, pixel(place - 13 * turn), pixel(place + 13 * turn), metal - 70)
    elif defect == "spot":
        cv2.circle(image, pixel(place), 3, metal - 80, -1)
    light = 1 + rng.uniform(-0.2, 0.2) * np.linspace(-1, 1, SIDE)
    return rng.normal(cv2.GaussianBlur(image, (0, 0), 0.7) * light, 3).clip(0, 255).astype(np.uint8)


if __name__ == "__main__":
    rng = np.random.default_rng(1)
    for split, count in (("train", 1200), ("val", 600)):
        for number in range(count):
            name = rng.choice(list(SHARES), p=list(SHARES.values()))
            (folder := Path(sys.argv[1], split, name)).mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(folder / f"{number}.png"), part(name, rng))
