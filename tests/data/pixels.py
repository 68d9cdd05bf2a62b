"""Reading files as a command does."""

import tifffile

from vissl_uota.data.decoding import open_photo
from vissl_uota.data.finding import find_images
from vissl_uota.data.reading import Reading
from vissl_uota.data.survey import Survey

# As a model of the first format has it stored.
FIRST_FORMAT = Reading.stored('{"channels": 1, "ranges": [[0, 255]]}')
EXACT = Reading(1, ((0, 255),))  # a level is a value


def decode(path, reading):
    with open_photo(path, reading) as photo:
        return photo.pixels()


def chosen(folder):
    survey = Survey.of(find_images(folder), Reading())
    return survey.completed(Reading(survey.network_channels()))


def write_geotiff(path, values, no_data=None, **options):
    """With the tags that GDAL writes."""
    tags = [(33550, "d", 3, (10.0, 10.0, 0.0))]
    tags += [] if no_data is None else [(42113, "s", 0, no_data)]
    tifffile.imwrite(path, values, metadata=None, extratags=tags, **options)
    return path
