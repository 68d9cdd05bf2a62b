"""The last figures of each model in `eval`: how large it is, and how fast."""

from collections.abc import Sequence

from vissl_uota.data.listing import ImageList
from vissl_uota.tasks.task_model import source_of
from vissl_uota.tasks.workflow import EvalOptions, Row, Scored


def with_costs(
    rows: list[Row], models: Sequence[Scored], images: ImageList, options: EvalOptions
) -> list[Row]:
    """Add each model's size and parameters to its row, and `options.costs` on the test images."""
    costs = options.costs(models, images) if options.costs else [{}] * len(models)
    return [
        row | {"size": source.preprocessing.size, "parameters": source.parameters} | cost
        for row, source, cost in zip(rows, map(source_of, models), costs, strict=True)
    ]
