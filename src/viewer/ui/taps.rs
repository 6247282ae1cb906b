//! Which depths each estimator reads.

use glam::{IVec2, UVec2};

use crate::settings::{Estimator, Taps};

/// Whether the normal of `pixel` depends on the depth at `offset` from it, in an image of `size`.
pub fn reads(estimator: Estimator, pixel: UVec2, size: UVec2, offset: IVec2) -> bool {
    let is_on_axis = offset.x == 0 || offset.y == 0;
    let distance = offset.abs().max_element();
    // On each axis the next pixel, or else the one before.
    let is_partner = |looks_ahead| {
        let way = IVec2::select((pixel + 1).cmplt(size) & looks_ahead, IVec2::ONE, IVec2::NEG_ONE);
        [IVec2::ZERO, way.with_y(0), way.with_x(0)].contains(&offset)
    };
    let taps = estimator.row().taps;
    let is_in_pattern = match taps {
        Taps::Quad => is_partner((pixel % 2).cmpeq(UVec2::ZERO)),
        Taps::Forward => is_partner(glam::BVec2::TRUE),
        Taps::Cross(_) => is_on_axis,
        Taps::Star(_) => is_on_axis || offset.x.abs() == offset.y.abs(),
        Taps::Square(_) => true,
        // Only the device knows which they are.
        Taps::Subgroup => false,
    };
    is_in_pattern && distance <= taps.reach().into()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::depth_image::{DepthImage, DepthStep};
    use crate::gpu::{Gpu, Shaders};
    use crate::renderer::{DepthSource, Renderer};
    use crate::scene::Scene;
    use crate::settings::{DepthFormat, Kernel, Normals, Settings};

    /// Two images of noise differ at every ninth pixel of every ninth row, so each pixel has one
    /// change near it, and its normal shows whether the shader read that one.
    #[test]
    fn they_are_the_taps_that_the_shaders_read() {
        // The last row and column have no partner, and a change just before them.
        let size = UVec2::splat(9 * 13 + 2);
        let pixels = || (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let mut random = fastrand::Rng::with_seed(6);
        let mut noise = || 0.5 + 0.001 * random.f32();
        let before: Vec<f32> = pixels().map(|_| noise()).collect();
        let after = (pixels().zip(&before))
            .map(|(pixel, &depth)| if pixel % 9 == UVec2::ZERO { noise() } else { depth })
            .collect();

        let gpu = Gpu::headless(&Default::default(), &Default::default()).unwrap();
        let mut settings = Settings::default();
        settings.technique.kernel = Kernel::Plain;
        let scene = Scene::load("creases".as_ref(), &|_| {}).unwrap();
        let camera = settings.camera.resolve(&scene, size.into()).unwrap();
        let sources = [before, after].map(|stored| {
            let step = DepthStep::of(DepthFormat::D32);
            DepthSource::from_depth(&gpu, &DepthImage::new(size.into(), stored, step), &camera)
                .unwrap()
        });
        // An estimator that reaches farther would have two changes within its taps.
        let samples_depth = Estimator::ALL.iter().filter(|it| it.row().subpass_needs.is_none());
        for &estimator in samples_depth.filter(|it| it.row().taps.reach() <= 4) {
            let settings = settings.for_measuring(Normals::BuiltIn(estimator));
            let [before, after] = sources.each_ref().map(|it| {
                Renderer::measure(&Shaders::default(), it, &settings, &camera, size.into()).unwrap()
            });
            let (mut claimed, mut seen) = (HashSet::new(), HashSet::new());
            for pixel @ UVec2 { x, y } in pixels() {
                let offset = 4 - ((pixel + 4) % 9).as_ivec2();
                let is_read = reads(estimator, pixel, size, offset);
                let has_changed =
                    before.get(x, y).unwrap().normal != after.get(x, y).unwrap().normal;
                assert!(is_read || !has_changed, "{estimator} reads {offset} at {pixel}");
                claimed.extend(is_read.then_some(offset));
                seen.extend(has_changed.then_some(offset));
            }
            assert_eq!(claimed, seen, "{estimator}");
        }
    }
}
