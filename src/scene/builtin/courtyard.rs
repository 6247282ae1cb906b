//! The default scene: a pool, two arcades, and stairs up to a terrace with a domed temple.

use glam::{DAffine3, DVec3, dvec3};

use super::architecture::{
    BAY_HEIGHT, BAY_WIDTH, COLUMN_HEIGHT, arch, column, cypress, dome, railing, stairs, tower, urn,
};
use super::shapes::{at, block, lathe, scaled, sphere, turned};
use super::{basin, seen_from};
use crate::scene::{EffectAnchor, Mesh, Scene, Viewpoint};

const ISLAND_HALF_SIZE: f32 = 25.0;
const TERRACE_HEIGHT: f32 = 1.8;
const TERRACE_FRONT_Z: f32 = -13.2;

pub(super) fn build() -> Scene {
    let trees = [
        (-17.5, -10.0, 10.5),
        (-18.5, -5.5, 9.0),
        (-17.0, 6.0, 10.0),
        (-19.0, -16.0, 12.0),
        (-7.5, -23.0, 11.5),
        (7.0, -23.2, 11.0),
        (9.5, -23.0, 9.0),
        (17.0, -12.0, 10.5),
        (18.0, -3.0, 9.0),
    ]
    .map(|(x, z, height)| at(x, 0.0, z) * turned(DVec3::Y, 40.0 * x) * scaled(height));
    let mut meshes = vec![cypress().placed(trees)];
    meshes.extend(basin::build(ISLAND_HALF_SIZE));
    meshes.extend(arcades());
    meshes.extend(terrace());
    meshes.extend(temple(at(0.0, TERRACE_HEIGHT.into(), -17.6)));
    let overlook = Viewpoint { eye: dvec3(2.6, 7.4, 8.6), target: dvec3(0.0, -1.0, 0.3) };
    let anchor = EffectAnchor {
        centre: dvec3(0.0, -0.08, 0.0),
        metre: 1.0,
        width: 11.0,
        overlook: Some(overlook),
    };
    Scene { anchor, ..seen_from([5.6, 3.7, 10.4], [-1.7, 0.95, -3.0], meshes) }
}

/// One down each side, from a tower at the terrace to a tower at the open end.
fn arcades() -> Vec<Mesh> {
    const BAYS: u32 = 7;
    let along = |bay: f64| {
        [-12.5, 12.5]
            .map(|x| at(x, 0.0, -12.0 + bay * f64::from(BAY_WIDTH)) * turned(DVec3::Y, 90.0))
    };
    let piers = || (0..=BAYS).flat_map(|bay| along(bay.into()));
    let on_top = at(0.0, f64::from(BAY_HEIGHT) + 0.24, 0.0) * scaled(0.27);
    vec![
        column().placed(piers()),
        arch().placed((0..BAYS).flat_map(|bay| along(f64::from(bay) + 0.5))),
        sphere(12).placed(piers().map(|pier| pier * on_top)),
        tower(7.6).placed([-0.32, f64::from(BAYS) + 0.32].into_iter().flat_map(along)),
    ]
}

fn terrace() -> Vec<Mesh> {
    let (top, front) = (f64::from(TERRACE_HEIGHT), f64::from(TERRACE_FRONT_Z));
    let platform = block([-12.0, -0.1, -22.0], [12.0, TERRACE_HEIGHT, TERRACE_FRONT_Z]);
    let flight = stairs(10, 3.6, [TERRACE_HEIGHT / 10.0, 0.38]);
    let pedestal = |height: f32| {
        block([-0.5, -0.1, -0.95], [0.5, height - 0.1, 0.95])
            .joined(block([-0.58, height - 0.14, -1.02], [0.58, height, 1.02]))
    };
    let flanks = |y: f64, z: f64| [-4.0, 4.0].map(|x| at(x, y, front + z));
    let buttress = block([-0.25, -0.15, -0.2], [0.25, TERRACE_HEIGHT - 0.2, 0.16]);
    let front_rail = (0..7).flat_map(|i| [-11.5, 4.5].map(|x| x + f64::from(i)));
    let back_rail = (-12..12).map(|x| at(x.into(), top, -21.8));
    vec![
        platform.in_place(),
        flight.placed([at(0.0, 0.0, front + 3.8)]),
        pedestal(2.1).placed(flanks(0.0, 0.9)),
        pedestal(1.15).placed(flanks(0.0, 2.86).map(|flank| flank * scaled(0.98))),
        urn().placed(flanks(1.127, 3.2)),
        sphere(24).placed(flanks(2.5, 1.1).map(|flank| flank * scaled(0.42))),
        buttress.placed([-10.0, -8.0, -6.0, 6.0, 8.0, 10.0].map(|x| at(x, 0.0, front))),
        railing().placed(front_rail.map(|x| at(x, top, front - 0.15)).chain(back_rail)),
    ]
}

fn temple(placement: DAffine3) -> Vec<Mesh> {
    let podium = [[3.7, -0.05], [3.7, 0.2], [3.3, 0.2], [3.3, 0.4], [0.0, 0.4]];
    let floor = placement * at(0.0, 0.4, 0.0);
    let ring =
        (0..10).map(|i| floor * turned(DVec3::Y, 18.0 + 36.0 * f64::from(i)) * at(0.0, 0.0, 2.6));
    vec![
        lathe(48, &podium).placed([placement]),
        column().placed(ring),
        dome().placed([floor * at(0.0, COLUMN_HEIGHT.into(), 0.0)]),
        urn().placed([floor * scaled(1.5)]),
    ]
}
