//! Least-squares planes over the readings in square windows of an image, at several sizes.

use glam::{DMat3, DVec2, DVec3, dvec3};

use crate::depth_image::DepthImage;

/// Windows of these sides tile the image. Each is summed from its four quarters.
pub const SIDES: [usize; 6] = [4, 8, 16, 32, 64, 128];
/// A larger image is sampled, in this many of the largest windows.
const MOST_TILES: usize = 256;

/// A window whose readings fix a plane, and are not all the same. Lengths are in stored depth.
pub struct Window {
    /// The mean of its readings, as (x, y, stored depth).
    pub centre: DVec3,
    pub slope: f64,
    /// The deviation of its readings from the plane, and at least that of their rounding.
    pub residual: f64,
    /// The least residual among its quarters, if three of them have one.
    pub of_flattest_quarter: Option<f64>,
}

#[derive(Default)]
pub struct Windows {
    pub by_side: [Vec<Window>; SIDES.len()],
    pub readings: f64,
    /// Those in a smallest window that has no hole.
    pub dense_readings: f64,
}

/// Over points (x, y, stored depth): their count, their sum and that of their outer products.
#[derive(Clone, Copy)]
struct Sums(f64, DVec3, DMat3);

impl Windows {
    pub fn fit(image: &DepthImage, sky: f32) -> Self {
        let (mut windows, level) = (Self::default(), SIDES.len() - 1);
        let [across, down] = image.size.map(|side| (side as usize).div_ceil(SIDES[level]));
        let tiles = across * down;
        // By the golden ratio, so that a sample falls into no columns.
        let is_sampled =
            |&tile: &usize| (tile as f64 * 0.618_034).fract() * (tiles as f64) < MOST_TILES as f64;
        for tile in (0..tiles).filter(is_sampled) {
            windows.visit(image, sky, level, [tile % across, tile / across]);
        }
        windows
    }

    /// Records a window and all within it. Returns its sums and its residual.
    fn visit(
        &mut self,
        image: &DepthImage,
        sky: f32,
        level: usize,
        [column, row]: [usize; 2],
    ) -> (Sums, Option<f64>) {
        let (mut sums, mut quarters) = (Sums(0.0, DVec3::ZERO, DMat3::ZERO), [None; 4]);
        if level == 0 {
            let [width, height] = image.size.map(|side| side as usize);
            let span = |at: usize, end: usize| at * SIDES[0]..end.min((at + 1) * SIDES[0]);
            for y in span(row, height) {
                for x in span(column, width).filter(|x| image.stored[y * width + x] != sky) {
                    sums.add(Sums::of(dvec3(
                        x as f64,
                        y as f64,
                        image.stored[y * width + x].into(),
                    )));
                }
            }
            let is_dense = sums.0 as usize == span(column, width).len() * span(row, height).len();
            self.readings += sums.0;
            self.dense_readings += if is_dense { sums.0 } else { 0.0 };
        } else {
            for (at, quarter) in quarters.iter_mut().enumerate() {
                let (part, residual) =
                    self.visit(image, sky, level - 1, [2 * column + at % 2, 2 * row + at / 2]);
                sums.add(part);
                *quarter = residual;
            }
        }
        let Some((centre, slope, residual)) = sums.plane() else { return (sums, None) };
        let residual = residual.max(image.step.at(centre.z) / 12_f64.sqrt());
        let quarters = quarters.into_iter().flatten();
        let of_flattest_quarter =
            quarters.clone().reduce(f64::min).filter(|_| quarters.count() >= 3);
        self.by_side[level].push(Window {
            centre,
            slope: slope.length(),
            residual,
            of_flattest_quarter,
        });
        (sums, Some(residual))
    }
}

impl Sums {
    fn of(point: DVec3) -> Self {
        Self(1.0, point, outer_product(point))
    }

    fn add(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1, self.2 + other.2);
    }

    /// Its centre, slope and residual.
    fn plane(self) -> Option<(DVec3, DVec2, f64)> {
        let Self(count, sum, products) = self;
        let centre = sum / count;
        let [xx, xy, xd, _, yy, yd, _, _, dd] =
            (products - outer_product(centre) * count).to_cols_array();
        let determinant = xx * yy - xy * xy;
        // One value throughout is a painted sky, or the tread of a staircase. It shows no noise.
        let is_constant = dd <= 1e-14 * products.z_axis.z;
        let is_a_line = determinant <= 0.01 * (xx + yy) * (xx + yy);
        let slope = DVec2::new(yy * xd - xy * yd, xx * yd - xy * xd) / determinant;
        let variance = (dd - slope.x * xd - slope.y * yd).max(0.0) / (count - 3.0);
        (count >= 8.0 && !is_constant && !is_a_line).then(|| (centre, slope, variance.sqrt()))
    }
}

fn outer_product(point: DVec3) -> DMat3 {
    DMat3::from_cols(point * point.x, point * point.y, point * point.z)
}
