//! What is wrong with a user's estimator, as the end of a sentence that starts with its name.

use glam::{DMat3, DVec3, dvec3};

use super::Surfaces;

/// Two normals agree if they are within three degrees.
const AGREEING_COSINE: f64 = 0.9986;
const MOST_PIXELS_COMPARED: usize = 20_000;

/// `normals/estimate.glsl` marks the pixels for which a user's file gave no direction.
pub fn undefined(theirs: &Surfaces) -> Option<String> {
    let surfaces = theirs.normal_and_confidence.iter().filter(|it| it[..3] != [0.0; 3]);
    let undefined = surfaces.clone().filter(|it| it[3] < 0.0).count();
    let percent = 100.0 * undefined as f64 / surfaces.count() as f64;
    (undefined > 0).then(|| {
        format!(
            "gave a zero, NaN or infinite result for {percent:.1}% of the pixels that are not sky \
             ({undefined}); they face the camera, with confidence 0"
        )
    })
}

/// Whether its normals agree far better with `ours` once they are taken from view space, or have
/// other signs, or both.
pub fn convention(theirs: &Surfaces, ours: &Surfaces) -> Option<String> {
    let count = ours.normal_and_confidence.len();
    let pairs: Vec<[DVec3; 2]> = ((0..count).step_by((count / MOST_PIXELS_COMPARED) | 1))
        .filter_map(|at| Some([theirs.at(at)?, ours.at(at)?].map(|it| it.normal.as_dvec3())))
        .collect();
    let misses = |&(signs, is_view_space): &(DVec3, bool)| {
        let turn = if is_view_space { ours.camera.world_from_view } else { DMat3::IDENTITY };
        pairs.iter().filter(|[a, b]| (turn * (signs * *a)).dot(*b) < AGREEING_COSINE).count()
    };
    // The likelier mistakes come first, and win a tie.
    let signs = [DVec3::ONE, dvec3(1.0, -1.0, 1.0), dvec3(1.0, 1.0, -1.0), dvec3(-1.0, 1.0, 1.0)];
    let candidates =
        signs.into_iter().flat_map(|it| [(it, false), (-it, false), (it, true), (-it, true)]);
    let best @ (signs, is_view_space) = candidates.min_by_key(misses)?;
    let gain = misses(&(DVec3::ONE, false)) - misses(&best);
    let (flaw, signed) = match signs {
        DVec3::ONE => (None, "normal".to_owned()),
        DVec3::NEG_ONE => (Some("flipped"), "-normal".to_owned()),
        DVec3 { x, y, z } => (Some("mirrored"), format!("vec3({x}, {y}, {z}) * normal")),
    };
    let flaws = Vec::from_iter(is_view_space.then_some("in view space").into_iter().chain(flaw));
    let mended = if is_view_space { format!("world_from_view({signed})") } else { signed };
    (4 * gain > pairs.len())
        .then(|| format!("gives normals that are {}; return {mended}", flaws.join(" and ")))
}
