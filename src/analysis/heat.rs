//! The colours of the error views.

/// Degrees or pixel widths, and their colour. The scale between two stops is logarithmic.
pub const HEAT_SCALE: [(f32, [u8; 3]); 6] = [
    (0.001, [8, 8, 40]),
    (0.01, [36, 28, 100]),
    (0.1, [110, 36, 130]),
    (1.0, [200, 60, 100]),
    (10.0, [250, 150, 40]),
    (100.0, [255, 255, 200]),
];

/// The colour at `share` of the way along the scale.
pub fn heat_color(share: f32) -> [u8; 3] {
    let place = share.clamp(0.0, 1.0) * (HEAT_SCALE.len() - 1) as f32;
    let low = (place as usize).min(HEAT_SCALE.len() - 2);
    let [from, to] = [low, low + 1].map(|stop| glam::U8Vec3::from(HEAT_SCALE[stop].1).as_vec3());
    from.lerp(to, place - low as f32).round().as_u8vec3().into()
}
