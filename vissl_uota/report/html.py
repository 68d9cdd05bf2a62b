"""Writing a page that opens offline."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from vissl_uota.data.preprocessing import shape_of
from vissl_uota.data.views.crops import Crop, RandomCrop
from vissl_uota.files import write_result


def write_html(template: str, content: Mapping[str, Any], output: Path) -> Path:
    """Fill in a Jinja `template` of this package with `content`, and write it to `output`."""
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, ""), autoescape=True)
    templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
    templates.filters["view_size"] = _view_size
    with write_result(output) as file:
        file.write(templates.get_template(template).render(content).encode(errors="replace"))
    return output


def _view_size(crop: Crop | RandomCrop) -> str:
    height, width = shape_of(crop.size, crop.aspect)
    return f"{height} px" if height == width else f"{width} \N{MULTIPLICATION SIGN} {height} px"
