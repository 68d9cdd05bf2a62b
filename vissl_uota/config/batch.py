"""How a step's global batch is shared among the ranks, and among each rank's passes.

A pass is one forward and backward over `BATCHSIZE_PER_REPLICA` images a rank. A step adds up the
gradients of `ACCUMULATION_STEPS` passes.
"""

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import UsageError

PER_PASS, PASSES = "DATA.TRAIN.BATCHSIZE_PER_REPLICA", "DATA.TRAIN.ACCUMULATION_STEPS"
PER_NODE = "DISTRIBUTED.NUM_PROC_PER_NODE"


def divisors(number: int, most: int) -> list[int]:
    return [each for each in range(1, min(number, most) + 1) if number % each == 0]


def reaching_global_batch(recipe: Recipe) -> Recipe:
    """Give `GLOBAL_BATCH` the fewest passes, none of them over `BATCHSIZE_PER_REPLICA` a rank."""
    settings = recipe.settings
    batch, most = settings.data.train.global_batch, settings.data.train.batchsize_per_replica
    if batch is None:
        return recipe
    chosen = settings.slurm.use_slurm or recipe.sets(PER_NODE)
    if batch % settings.ranks and not chosen and settings.distributed.num_nodes == 1:
        fewer = divisors(batch, settings.ranks)[-1]
        console.warn(
            f"Using {fewer} of {settings.ranks} GPUs, which is the most that can share a global "
            f"batch of {batch} equally."
        )
        recipe = recipe.changed({PER_NODE: fewer})
    ranks = recipe.settings.ranks
    share = _share(batch, ranks, f"config.DATA.TRAIN.GLOBAL_BATCH is {batch}")
    passes = recipe[PASSES] if recipe.sets(PASSES) else share // divisors(share, most)[-1]
    per_pass, rest = divmod(share, passes)
    if rest or (recipe.sets(PASSES) and recipe.sets(PER_PASS) and per_pass != most):
        raise UsageError(
            f"config.{PASSES} is {passes}, which does not give a global batch of {batch} on "
            f"{ranks} rank(s). Leave it unset, and it follows from the batch."
        )
    if per_pass < 2 <= min(share, most):
        raise UsageError(
            f"A global batch of {batch} gives each rank {share} images, which split only into "
            f"passes of one. Choose a rounder number, or set config.{PER_PASS}={share}."
        )
    return recipe.changed({PER_PASS: per_pass, PASSES: passes})


def keeping_global_batch(recipe: Recipe, before: Recipe) -> Recipe:
    """Share the global batch of the run that is resumed among however many ranks there are now."""
    ranks, asked = recipe.settings.ranks, recipe.settings.data.train.global_batch
    batch = before[PER_PASS] * before[PASSES] * before[PER_NODE] * before["DISTRIBUTED.NUM_NODES"]
    held = f"The run in {recipe.folder} has a global batch of {batch}"
    share = _share(batch, ranks, held)
    if asked is None and recipe.sets(PER_PASS):
        recipe = recipe.unless_set({PASSES: max(1, min(share // recipe[PER_PASS], before[PASSES]))})
    elif asked is None:
        recipe = recipe.unless_set({} if share % before[PASSES] else {PASSES: before[PASSES]})
        recipe = recipe.changed({PER_PASS: max(1, share // recipe[PASSES])})
    if recipe.settings.global_batch != batch:
        raise UsageError(
            f"{held}, not {recipe.settings.global_batch}. On {ranks} rank(s), resume it with "
            f"config.{PER_PASS}={share}, or in smaller passes with "
            f"config.DATA.TRAIN.GLOBAL_BATCH={batch}."
        )
    return recipe


def _share(batch: int, ranks: int, subject: str) -> int:
    if batch % ranks:
        raise UsageError(
            f"{subject}, which {ranks} ranks cannot share. Run it on a number of ranks that "
            f"divides it: {', '.join(map(str, divisors(batch, 64)))}."
        )
    return batch // ranks
