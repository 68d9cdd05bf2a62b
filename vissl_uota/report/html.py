"""Writing a page that opens offline."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from vissl_uota.files import write_result


def write_html(template: str, content: Mapping[str, Any], output: Path) -> Path:
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, ""), autoescape=True)
    templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
    with write_result(output) as file:
        file.write(templates.get_template(template).render(content).encode(errors="replace"))
    return output
