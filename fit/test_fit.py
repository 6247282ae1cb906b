"""A short fit, judged by the product itself on a scene that it has not seen."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from fit import fit, write
from patches import draw_patches

BINARY = Path("target/debug/unproject")


def error_over_extrapolate(numbers):
    with tempfile.TemporaryDirectory() as folder:
        shaders = shutil.copytree("shaders/glsl/normals", Path(folder, "normals"))
        write(numbers, shaders / "core.glsl")
        command = [BINARY, "accuracy", "curves", "--size=320x180", "--json", "--normals=extrapolate"]
        report = subprocess.check_output([*command, f"--normals={shaders / 'refined.glsl'}"])
    fitted, extrapolate = (row["mean_deg"] for row in json.loads(report)["rows"])
    return fitted / extrapolate


class Fit(unittest.TestCase):
    def test_it_learns(self):
        patches = draw_patches(BINARY, seed=1, views=6)
        before, after = (error_over_extrapolate(fit(patches, seed=1, steps=steps)) for steps in [1, 2000])
        print(f"from {before:.2f} of extrapolate's error to {after:.2f}")
        self.assertLess(after, min(0.9 * before, 0.65))
