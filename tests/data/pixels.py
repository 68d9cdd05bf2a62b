"""Reading files as a command does."""

import tifffile

from vissl_uota.data.decoding import open_image
from vissl_uota.data.finding import find_images
from vissl_uota.data.image_stats import ImageStats
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.runs.migrations import upgrade_preprocessing

# As a model of the first format has it stored.
FIRST_FORMAT = upgrade_preprocessing('{"channels": 1, "ranges": [[0, 255]]}')
EXACT = Preprocessing(1, ((0, 255),))  # a level is a value


def decode(path, preprocessing):
    with open_image(path, preprocessing) as photo:
        return photo.pixels()


def chosen(folder):
    stats = ImageStats.collect(find_images(folder), Preprocessing())
    return stats.complete(Preprocessing(stats.network_channels()))


def write_geotiff(path, values, no_data=None, **options):
    """With the tags that GDAL writes."""
    tags = [(33550, "d", 3, (10.0, 10.0, 0.0))]
    tags += [] if no_data is None else [(42113, "s", 0, no_data)]
    tifffile.imwrite(path, values, metadata=None, extratags=tags, **options)
    return path
