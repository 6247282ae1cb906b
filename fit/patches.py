"""Draws scenes with `unproject render`, and cuts 5x5 patches of depth from them, each with its true normal."""

import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import OpenEXR
import trimesh
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from scenes import Array, log_uniform, scene

# These two are core.glsl's.
CLIFF = 1024
STRAIGHT_STEPS = 2.5

PATCHES_PER_VIEW = 5000
DEPTH_SHARES = {"d32": 0.65, "d24": 0.22, "d16": 0.06, "averaged": 0.07}
# Where the four samples of a pixel lie, as (row, column) in a picture of four times the size.
SAMPLES = [(0, 1), (1, 3), (2, 0), (3, 2)]


class View(NamedTuple):
    """In view space, but with y down the rows."""

    depth: Array
    normal: Array
    projection: Array
    sky_depth: float
    depth_step_terms: Array


class Patches(NamedTuple):
    """Depths are in pixel widths, and grow toward the camera. Each array has a patch in each column."""

    rises: Array  # 25 rows: the taps in reading order, less the middle one
    depth_step: Array
    ray: Array  # x and y of the pixel's ray, at an eye depth of 1
    normal: Array
    weight: Array  # a view's weighted errors add up to their share of extrapolate's error there


def draw(binary: Path, model: Path, options: list[str]) -> View:
    file = model.with_suffix(".exr")
    command = [str(binary), "render", str(model), "--validation=off", f"--output={file}", *options]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    with OpenEXR.File(str(file), separate_channels=True) as image:
        camera = json.loads(image.header()["unproject/camera"])
        depth, *normal = (image.channels()[name].pixels.astype(float) for name in ["Z", "N.X", "N.Y", "N.Z"])
    return View(
        depth,
        np.stack(normal, axis=-1) @ np.reshape(camera["world_from_view"], (3, 3)).T * [1, -1, 1],
        np.reshape(camera["clip_from_view"], (4, 4)).T,
        float(camera["depth"] == "standard"),
        np.array(camera["depth_step"]),
    )


def averaged(view: View) -> View:
    """Depth as some engines resolve MSAA, at a quarter of the size. A pixel has its first sample's normal."""
    depths = np.array([view.depth[row::4, column::4] for row, column in SAMPLES], np.float32)
    depth = np.where(depths[0] == view.sky_depth, view.sky_depth, depths.mean(axis=0))
    return view._replace(depth=depth.astype(float), normal=view.normal[::4, 1::4])


def degrees_off(slope: Array, ray: Array, normal: Array) -> Array:
    estimate = np.vstack([-slope, 1 - np.sum(slope * ray, axis=0)])
    cosine = np.sum(estimate * normal, axis=0) / np.linalg.norm(estimate, axis=0)
    return np.asarray(np.degrees(np.arccos(cosine.clip(-1, 1))))


def cut(random: Generator, view: View) -> Patches:
    """Of the pixels that refined gives to its fan. The harder are chosen more often, and weighted back."""
    (height, width), projection = view.depth.shape, view.projection
    rows, columns = np.nonzero(view.depth != view.sky_depth)
    depth, normal = view.depth[rows, columns], view.normal[rows, columns].T
    pixel_width = (projection[2, 2] - depth * projection[3, 2]) / (projection[0, 0] * width / 2)
    depth_step = np.polyval(view.depth_step_terms[::-1], depth) / np.abs(pixel_width)
    ndc = np.array([(2 * columns + 1) / width, (2 * rows + 1) / height]) - 1
    ray = ndc / np.abs(np.diag(projection)[:2, None]) * -projection[3, 2]
    windows = sliding_window_view(np.pad(view.depth, 2, constant_values=view.sky_depth), (5, 5))

    links = np.diff([windows[rows, columns, 2], windows[rows, columns, :, 2]]) / pixel_width[:, None]
    before, middle, after = np.moveaxis(np.abs(np.diff(links)), -1, 0)
    extrapolated = degrees_off(np.where(before < after, links[..., 1], links[..., 2]), ray, normal)
    is_before, is_middle, is_after = np.array([before, middle, after]) <= STRAIGHT_STEPS * depth_step
    is_straight = np.all((is_before != is_after) | (is_before & is_middle), axis=0)
    hardness = (np.sqrt(extrapolated) + 0.5) * ~is_straight + 1e-9
    chosen = random.choice(len(rows), PATCHES_PER_VIEW, p=hardness / hardness.sum())
    weight = ~is_straight * hardness.sum() / hardness / extrapolated.sum() / PATCHES_PER_VIEW

    taps = windows[rows[chosen], columns[chosen]].reshape(-1, 25).T
    rises = ((taps - depth[chosen]) / pixel_width[chosen]).clip(-CLIFF, CLIFF)
    rises[taps == view.sky_depth] = -CLIFF
    return Patches(rises, depth_step[chosen], ray[:, chosen], normal[:, chosen], weight[chosen])


def random_camera(random: Generator) -> list[str]:
    turn, tilt = random.uniform(0, 2 * np.pi), random.uniform(-0.1, 0.9)
    if random.random() < 0.1:
        turn = random.integers(4) * np.pi / 4  # so that edges run along the rows, as in an isometric game
    height, fov = log_uniform(random, 1.5, 4), random.uniform(25, 75)
    distance = max(height / 2 / np.tan(np.radians(fov / 2)), 1.8)
    x, y, z = distance * np.array([np.cos(tilt) * np.sin(turn), np.sin(tilt), np.cos(tilt) * np.cos(turn)])
    options = [f"--eye={x},{y},{z}", "--target=0,0,0", f"--depth={random.choice(['reversed', 'standard'])}"]
    if random.random() < 0.25:
        return [*options, f"--ortho={height}", "--near=0", f"--far={log_uniform(random, 8, 1000)}"]
    return [*options, f"--fov={fov}", f"--near={distance * log_uniform(random, 0.003, 0.2)}"]


def save_scene(random: Generator, model: Path) -> None:
    corners = scene(random).reshape(-1, 3)
    trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False).export(model)


def random_patches(binary: Path, random: Generator) -> Patches:
    """From one new scene, under one camera."""
    kind = str(random.choice(list(DEPTH_SHARES), p=list(DEPTH_SHARES.values())))
    side = 4 * 180 if kind == "averaged" else int(log_uniform(random, 300, 700))
    options = [*random_camera(random), f"--size={side}x{side}", f"--depth-format={kind.replace('averaged', 'd32')}"]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "scene.glb")
        save_scene(random, model)
        view = draw(binary, model, [*options, "--normals=truth"])
    return cut(random, averaged(view) if kind == "averaged" else view)


def draw_patches(binary: Path, seed: int, views: int) -> Patches:
    with ThreadPoolExecutor() as pool:
        each = list(pool.map(partial(random_patches, binary), np.random.default_rng(seed).spawn(views)))
    return Patches(*(np.hstack(arrays) for arrays in zip(*each, strict=True)))
