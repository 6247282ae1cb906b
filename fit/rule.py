"""The fan of core.glsl in JAX, and the GLSL for its numbers."""

import textwrap
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.lax import stop_gradient
from jax.nn import softmax

from patches import Patches

# These are core.glsl's.
ROUNDING_MISS = 0.3
LEAST_MISS = 1e-6
SIGNED_LIMIT = 4
SCORE_LIMIT = 100

# A sum of taps: each one's factor, by its offset from the pixel.
Stencil = dict[tuple[int, int], int]


def miss(x: int, y: int) -> Stencil:
    """How far a tap is from the plane of the triangle (0, 0), (1, 0), (1, 1)."""
    return {(x, y): 1, (1, 0): y - x, (1, 1): -y}


SIZES: dict[str, Stencil] = {
    "miss_w": miss(-1, 0),
    "miss_far_e": miss(2, 0),
    "miss_ese": miss(2, 1),
    "miss_far_se": miss(2, 2),
    "miss_s": miss(0, 1),
    "miss_n": miss(0, -1),
    "miss_ene": miss(2, -1),
    "miss_wnw": miss(-2, -1),
    "bend_n": {(0, -1): -2, (0, -2): 1},
    "bend_e": {(0, -1): 1, (1, 0): -2, (2, 1): 1},
    "bend_se": {(0, 1): 1, (1, 1): -2, (2, 1): 1},
    "twist_e": {(1, 0): 1, (2, 0): -1, (1, 1): -1, (2, 1): 1},
    "rise_e": {(1, 0): 1},
    "rise_n": {(0, -1): 1},
    "rounding": {},
}
SIGNED: dict[str, Stencil] = {
    "near_e": {(1, 0): 1},
    "near_s": {(0, 1): 1},
    "near_far_se": miss(2, 2),
    "hollow_e": {(1, -1): 1, (1, 0): -2, (1, 1): 1},
}
CLUES = [*SIZES, *SIGNED, "steepness"]
# A triangle and its mirror image have these in common. A sum starts with them, so that a compiler adds them once.
SHARED = ["rounding", "miss_w", "miss_far_e", "rise_e", "near_e", "hollow_e"]

# Each triangle's x and y axes in the image: [8, 2, 2].
AXES = np.array(
    [[(x, y), (-y * mirror, x * mirror)] for x, y in [(1, 0), (0, 1), (-1, 0), (0, -1)] for mirror in (1, -1)]
)


class Numbers(NamedTuple):
    """A row of `factors` and its bias make a sum of the clues. The first sum is the score's own, and the
    size of each other is added to the score, times its gain."""

    factors: Array
    biases: Array
    gains: Array
    doubt_factors: Array
    doubt_bias: Array


def apply(stencils: list[Stencil], rises: Array) -> Array:
    """[stencil, triangle, patch]"""
    matrix = np.zeros((len(stencils), 8, 25), np.float32)
    for index, stencil in enumerate(stencils):
        for offset, factor in stencil.items():
            x, y = (np.array(offset) @ AXES).T
            matrix[index, range(8), 5 * y + x + 12] += factor
    return jnp.tensordot(matrix, rises, 1)


def triangles(patches: Patches) -> tuple[Array, Array]:
    """Their slopes along the image's axes, and their clues: each is [..., triangle, patch]."""
    rises = jnp.asarray(patches.rises)
    own = apply([{(1, 0): 1}, {(1, 1): 1, (1, 0): -1}], rises)
    sizes = jnp.log2(jnp.abs(apply(list(SIZES.values()), rises)) + ROUNDING_MISS * patches.depth_step + LEAST_MISS)
    signed = apply(list(SIGNED.values()), rises).clip(-SIGNED_LIMIT, SIGNED_LIMIT)
    steepness = jnp.log2(jnp.abs(own).sum(axis=0, keepdims=True) + 0.5)
    return own[0] * AXES[:, 0].T[..., None] + own[1] * AXES[:, 1].T[..., None], jnp.vstack([sizes, signed, steepness])


def errors(numbers: Numbers, patches: Patches) -> tuple[Array, Array]:
    """For each patch, the angle to the true normal in degrees; and by how many powers of two the doubt misjudges it."""
    slopes, clues = triangles(patches)
    sums = jnp.tensordot(numbers.factors, clues, 1) + numbers.biases[:, None, None]
    scores = sums[0] + jnp.tensordot(numbers.gains, jnp.abs(sums[1:]), 1)
    weights = softmax(np.log(2) * scores.clip(-SCORE_LIMIT, SCORE_LIMIT), axis=0)
    slope = jnp.sum(weights * slopes, axis=1)
    normal = jnp.vstack([-slope, 1 - jnp.sum(slope * patches.ray, axis=0)])
    sine = jnp.sqrt(jnp.sum(jnp.cross(normal, patches.normal, axis=0) ** 2, axis=0) + 1e-10)
    angle = jnp.arctan2(sine, jnp.sum(normal * patches.normal, axis=0))

    doubts = jnp.tensordot(numbers.doubt_factors, clues, 1) + numbers.doubt_bias
    # The longer a normal is, the less a slope turns it. Under a sixth of a degree, nobody asks how far under.
    deviation = stop_gradient(jnp.maximum(angle, 0.003) * jnp.linalg.norm(normal, axis=0))
    return jnp.degrees(angle), jnp.abs(jnp.sum(stop_gradient(weights) * doubts, axis=0) - jnp.log2(deviation))


def glsl(numbers: Numbers) -> str:
    """The lines that set `score` and `doubt`."""

    def line(form: str, factors: Array, bias: Array) -> str:
        by_clue = dict.fromkeys(SHARED) | dict(zip(CLUES, factors, strict=True))
        terms = [f"{'+-'[int(k < 0)]}~{abs(k):.3f}~*~{clue}" for clue, k in by_clue.items() if k]
        text = form.format(" ".join([f"{bias:.3f}", *terms]))
        return textwrap.fill(text, 120, initial_indent=" " * 4, subsequent_indent=" " * 8).replace("~", " ") + "\n"

    lines = line("float score = {};", numbers.factors[0], numbers.biases[0])
    for gain, factors, bias in zip(numbers.gains, numbers.factors[1:], numbers.biases[1:], strict=True):
        # A hinge that pruning has left with next to nothing adds the same to every triangle's score.
        if jnp.count_nonzero(factors) > 2:
            lines += line(f"score {'+-'[int(gain < 0)]}= abs({{}});", gain * factors, gain * bias)
    return lines + line("float doubt = {};", numbers.doubt_factors, numbers.doubt_bias)
