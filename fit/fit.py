"""Fits the numbers of refined to generated scenes, and writes them into core.glsl. scripts/fit runs this."""

import argparse
import re
from pathlib import Path

import jax
import jax.numpy as jnp
import optax
from jax import Array

from patches import Patches, draw_patches
from rule import CLUES, Numbers, errors, glsl, triangles

HINGES = 12
# Each factor that is kept costs a shader eight multiply-adds.
KEPT_FACTORS = 110
SHRINKAGE = 1e-4
BATCH = 4096
LEARNING_RATE = 0.03
FITTED_LINES = re.compile(r"(// Fitted by scripts/fit.*\n)(?s:.*?)( *// End of the fitted)")


def first_guess(key: Array) -> Numbers:
    """A triangle loses by the misses of the taps in line with it, and by its steepness."""
    factors = jax.random.normal(key, (1 + HINGES, len(CLUES))) / len(CLUES) ** 0.5
    own = jnp.array([-0.25 * (clue in ["miss_w", "miss_far_e", "miss_far_se", "steepness"]) for clue in CLUES])
    gains = 0.02 * (-1) ** jnp.arange(HINGES)
    return Numbers(factors.at[0].set(own), jnp.zeros(1 + HINGES), gains, jnp.zeros(len(CLUES)), jnp.zeros(()))


def pruned(numbers: Numbers, progress: Array) -> Numbers:
    """Between a quarter and 70% of the way, ever fewer factors are kept: those that move the score most."""
    effects = jnp.abs(numbers.factors * jnp.append(1, numbers.gains)[:, None])
    spare = (effects.size - KEPT_FACTORS) * (1 - jnp.clip((progress - 0.25) / 0.45, 0, 1)) ** 3
    least = jnp.sort(effects.ravel())[-KEPT_FACTORS - spare.astype(int)]
    return numbers._replace(factors=numbers.factors * (effects >= least))


def for_raw_clues(numbers: Numbers, mean: Array, deviation: Array) -> Numbers:
    """The optimiser's numbers are for clues with a mean of 0 and a deviation of 1."""
    factors, doubt_factors = numbers.factors / deviation, numbers.doubt_factors / deviation
    # A score takes large numbers to tell planes apart, so it moves in larger steps.
    scale = jnp.ones(1 + HINGES).at[0].set(4)
    biases, doubt_bias = numbers.biases - factors @ mean, numbers.doubt_bias - doubt_factors @ mean
    return Numbers(factors * scale[:, None], biases * scale, 4 * numbers.gains, doubt_factors, doubt_bias)


def fit(patches: Patches, seed: int, steps: int) -> Numbers:
    # A few patches of an all but flat view would otherwise outweigh a batch.
    weight = patches.weight.clip(0, jnp.quantile(patches.weight, 0.995).item())
    by_patch = jax.tree.map(jnp.transpose, patches._replace(weight=weight))
    count, weight_scale = len(weight), 1 / (weight.mean() * 10)
    first_key, batch_key = jax.random.split(jax.random.key(seed))

    def batch(by_patch: Patches, step: Array) -> Patches:
        chosen = jax.random.randint(jax.random.fold_in(batch_key, step), (BATCH,), 0, count)
        return Patches(*(array[chosen].T for array in by_patch))

    clues = triangles(batch(by_patch, jnp.array(0)))[1]
    mean, deviation = clues.mean(axis=(1, 2)), clues.std(axis=(1, 2))

    def loss(numbers: Numbers, patches: Patches, progress: Array) -> Array:
        degrees, misjudged = errors(for_raw_clues(pruned(numbers, progress), mean, deviation), patches)
        size = jnp.abs(numbers.factors).sum() + 4 * jnp.sum(numbers.gains**2)
        return jnp.mean(degrees * patches.weight * weight_scale + 0.1 * misjudged) + SHRINKAGE * size * (progress < 0.7)

    schedule = optax.warmup_cosine_decay_schedule(0, LEARNING_RATE, steps // 20, steps, LEARNING_RATE / 300)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adam(schedule, b2=0.99))

    @jax.jit
    def improve(
        numbers: Numbers, state: optax.OptState, by_patch: Patches, step: Array
    ) -> tuple[Numbers, optax.OptState]:
        updates, state = optimiser.update(jax.grad(loss)(numbers, batch(by_patch, step), step / steps), state)
        return optax.apply_updates(numbers, updates), state

    numbers = first_guess(first_key)
    state = optimiser.init(numbers)
    for step in range(steps):
        numbers, state = improve(numbers, state, by_patch, step)
    return for_raw_clues(pruned(numbers, jnp.array(1)), mean, deviation)


def write(numbers: Numbers, core: Path) -> None:
    text, count = FITTED_LINES.subn(lambda lines: lines[1] + glsl(numbers) + lines[2], core.read_text("utf-8"))
    if count != 1:
        raise SystemExit(f"{core} has no place for the fitted lines")
    core.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("binary", type=Path, help="unproject, which draws the scenes")
    parser.add_argument("core", type=Path, help="the file to write the numbers into")
    parser.add_argument("--seed", type=int, default=0, help="of the scenes, the first guess and the batches")
    parser.add_argument("--views", type=int, default=300, help="how many scenes to draw")
    parser.add_argument("--steps", type=int, default=30_000, help=f"how many batches of {BATCH} patches")
    options = parser.parse_args()
    print(f"drawing {options.views} scenes", flush=True)
    patches = draw_patches(options.binary, options.seed, options.views)
    print(f"fitting {len(patches.weight)} patches", flush=True)
    write(fit(patches, options.seed, options.steps), options.core)


if __name__ == "__main__":
    main()
