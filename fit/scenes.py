"""Random scenes, made of what modellers make: turned and extruded parts, tubes, sheets, bodies and foliage."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.float64]


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def count(random: Generator, low: int, high: int) -> int:
    return int(log_uniform(random, low, high + 1))


def rotation(random: Generator) -> Array:
    return np.linalg.qr(random.normal(size=(3, 3)))[0]


def turn_about_y(angle: float) -> Array:
    return np.array([[np.cos(angle), 0, np.sin(angle)], [0, 1, 0], [-np.sin(angle), 0, np.cos(angle)]])


def waves(random: Generator, points: Array, frequency: float) -> Array:
    """A smooth random displacement of each point, with a deviation of about 1."""
    phases = points @ random.normal(size=(3, 8)) * frequency + random.uniform(0, 2 * np.pi, 8)
    return np.asarray(np.sin(phases) @ random.normal(size=(8, 3)) / 2)


def triangles(grid: Array) -> Array:
    """From a grid of points, [rows, columns, 3], to its triangles, [count, 3, 3]."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def lathe(radii: Array, heights: Array, sides: int) -> Array:
    angles = (np.arange(sides + 1) + 0.5) * 2 * np.pi / sides
    x, z = np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles))
    return np.stack([x, np.broadcast_to(heights[:, None], x.shape), z], axis=-1)


def box(random: Generator) -> Array:
    """A block, a plank or a beam, which may have bevelled edges."""
    size = np.array([1, log_uniform(random, 0.02, 1), log_uniform(random, 0.02, 1)])[random.permutation(3)]
    bevel = size.min() * log_uniform(random, 0.03, 0.4) * (random.random() < 0.5)
    signs = np.array([[1, 1], [1, 1], [-1, 1], [-1, 1], [-1, -1], [-1, -1], [1, -1], [1, -1], [1, 1]])
    cuts = np.array([[0, 1], [1, 0], [1, 0], [0, 1]] * 2 + [[0, 1]])
    rim, cap = signs * (size[::2] - bevel * cuts), signs * (size[::2] - bevel)
    heights = np.array([-1, -1, -1, 1, 1, 1]) * (size[1] - bevel * np.array([0, 0, 1, 1, 0, 0]))
    rings = [np.insert(ring, 1, y, axis=1) for ring, y in zip([0 * cap, cap, rim, rim, cap, 0 * cap], heights)]
    return triangles(np.stack(rings))


def profile(random: Generator) -> tuple[Array, Array]:
    """The radii and heights of a moulding: flats, steps, slopes and arcs."""
    moves = []
    for _ in range(count(random, 1, 12)):
        depth, height = random.normal() * log_uniform(random, 0.03, 0.3), log_uniform(random, 0.05, 1)
        arc = np.linspace(0, np.pi * random.choice([0.5, 1]), count(random, 2, 8) + 1)
        bead = np.diff([depth * np.sin(arc), height * (1 - np.cos(arc)) / 2]).T
        moves += [[(depth, 0), (0, height)], [(depth, height)], list(bead)][random.integers(3)]
    radii, heights = np.cumsum([(1, 0), *moves], axis=0).T
    return np.pad(np.abs(radii) / np.abs(radii).max(), 1), np.pad(2 * heights / heights[-1] - 1, 1, "edge")


def turned(random: Generator) -> Array:
    """Anything from a plate to a wire. With four sides, it is a plinth or a post."""
    radii, heights = profile(random)
    sides = 4 if random.random() < 0.25 else count(random, 6, 48)
    slenderness = log_uniform(random, 0.15, 40)
    return triangles(lathe(radii / max(slenderness, 1), heights * min(slenderness, 1), sides))


def tube(random: Generator) -> Array:
    """A ring, a hose or a branch."""
    along = np.linspace(0, random.uniform(1, 2 * np.pi), count(random, 6, 64))
    path = np.stack([np.cos(along), 0 * along, np.sin(along)], axis=-1)
    path += waves(random, path, 1) * random.choice([0, 0.3])
    outward = np.cross(np.gradient(path, axis=0), [0, 1, 0])
    outward /= np.linalg.norm(outward, axis=-1, keepdims=True)
    around = np.linspace(0, 2 * np.pi, count(random, 4, 20) + 1)[:, None]
    section = outward[:, None] * np.cos(around) + np.sin(around) * [0, log_uniform(random, 0.4, 2.5), 0]
    return triangles(path[:, None] + section * log_uniform(random, 0.015, 0.3))


def sculpted(random: Generator, grid: Array) -> Array:
    """Bends a grid, spaces its points unevenly, and gives it bumps and ridges."""
    grid = grid + waves(random, grid, 1.2) * random.uniform(0, 0.3)
    frequency = log_uniform(random, 2, 10)
    relief = waves(random, grid, frequency)
    relief = [relief, np.abs(relief), np.tanh(4 * relief)][random.integers(3)]
    return triangles(grid + relief * log_uniform(random, 0.03, 0.5) / frequency)


def body(random: Generator) -> Array:
    rows = count(random, 6, 64)
    latitudes = np.linspace(0, np.pi, rows)
    ball = lathe(np.sin(latitudes), np.cos(latitudes), int(rows * random.uniform(1, 2)))
    return sculpted(random, ball * random.uniform(0.3, 1, 3))


def sheet(random: Generator) -> Array:
    x, z = np.meshgrid(np.linspace(-1, 1, count(random, 3, 48)), np.linspace(-1, 1, count(random, 3, 48)))
    return sculpted(random, np.stack([x, 0 * x, z * log_uniform(random, 0.1, 1)], axis=-1))


def foliage(random: Generator) -> Array:
    leaf = triangles(np.array([[[-1, 0, 0], [0, 0.1, 0.5]], [[0, 0.1, -0.5], [1, 0, 0]]]))
    leaf *= log_uniform(random, 0.03, 0.2) * np.array([1, 1, log_uniform(random, 0.15, 1.5)])
    places = random.normal(size=(count(random, 10, 200), 3)) * 0.4
    return np.concatenate([leaf @ rotation(random) + place for place in places])


SHAPES: dict[Callable[[Generator], Array], float] = {box: 3, turned: 3, tube: 1, body: 2, sheet: 1, foliage: 0.3}


def repeated(random: Generator, part: Array) -> Array:
    """Copies in a row or in a grid, as in stairs, railings and roofs."""
    copies = count(random, 3, 16)
    part = part * log_uniform(random, 1, 6) / copies
    extent = np.ptp(part, axis=(0, 1))
    for axis in np.argsort(extent)[: random.integers(1, 3)]:
        stride = np.eye(3)[axis] * extent[axis] * random.uniform(0.9, 2.5)
        stride += np.eye(3)[random.integers(3)] * extent[axis] * random.choice([0, 0, 0.5])
        copies = min(copies, 20_000 // len(part) + 1)
        part = np.concatenate([part + stride * (index - copies / 2) for index in range(copies)])
    return part


def scene(random: Generator) -> Array:
    """Triangles that lie mostly within 1 of the origin. Each scene favours a few kinds of shape."""
    shares = random.dirichlet(np.array(list(SHAPES.values())) / 3)
    parts = count(random, 3, 60)
    upright_share = random.random()
    meshes = []
    for kind in random.choice(len(SHAPES), parts, p=shares):
        part = list(SHAPES)[kind](random)
        if random.random() < 0.25:
            part = repeated(random, part)
        is_upright = random.random() < upright_share
        part = part @ (turn_about_y(random.integers(4) * np.pi / 2) if is_upright else rotation(random))
        meshes.append(part * log_uniform(random, 0.5, 2) / parts**0.4 + random.uniform(-0.7, 0.7, 3))
    if random.random() < 0.4:
        meshes.append(triangles(np.array([[[x, -0.6, z] for x in (-3, 3)] for z in (-3, 3)])))
    return np.concatenate(meshes)
