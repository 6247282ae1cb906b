//! Skinning, once and on the host, with every joint where its node puts it.

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec3, DVec4, Mat4, Vec3};

use super::buffers::Buffers;
use super::json::Whole;
use super::vertices::Vertices;
use crate::input;

/// `world_from_mesh` for each joint of a skin.
pub fn joint_transforms(
    buffers: &mut Buffers,
    skin: Whole,
    rest_pose: &[DAffine3],
) -> Result<Vec<DAffine3>> {
    let document = buffers.document;
    let skin = document.skins.at(skin)?;
    let mut joint_from_mesh = vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()];
    if let Some(matrices) = skin.inverse_bind_matrices {
        joint_from_mesh = buffers.floats(matrices)?;
        ensure!(
            joint_from_mesh.len() >= skin.joints.len(),
            "a skin has fewer matrices than joints"
        );
    }
    (skin.joints.iter().zip(&joint_from_mesh))
        .map(|(&joint, columns)| {
            document.nodes.at(joint)?;
            Ok(rest_pose[joint.0] * DAffine3::from_mat4(Mat4::from_cols_array(columns).as_dmat4()))
        })
        .collect()
}

/// Moves `positions` to world space, less the origin that is returned: they have to stay f32.
pub fn pose(vertices: &mut Vertices, joints: &[DAffine3], positions: &mut [Vec3]) -> Result<DVec3> {
    let origin = joints.first().context("a skin has no joints")?.translation;
    // The weights add up in w, since exporters often leave their sum a little off 1.
    let mut sums = input::filled(DVec4::ZERO, positions.len())?;
    for set in 0..vertices.source.joint_sets() {
        let indices = vertices.read::<4>(&format!("JOINTS_{set}"))?;
        let weights = vertices.read::<4>(&format!("WEIGHTS_{set}"))?;
        for (vertex, sum) in sums.iter_mut().enumerate() {
            for (joint, weight) in indices[vertex].into_iter().zip(weights[vertex]) {
                if weight != 0.0 {
                    let joint = (joints.get(joint as usize)).with_context(|| {
                        format!("joint {joint} of vertex {vertex} is out of range")
                    })?;
                    let moved = joint.transform_point3(positions[vertex].as_dvec3()) - origin;
                    *sum += moved.extend(1.0) * f64::from(weight);
                }
            }
        }
    }
    for (vertex, (position, sum)) in positions.iter_mut().zip(sums).enumerate() {
        // A vertex with no weight follows the first joint, as it does in three.js.
        let unweighted = || joints[0].transform_vector3(position.as_dvec3());
        *position = if sum.w == 0.0 { unweighted() } else { sum.truncate() / sum.w }.as_vec3();
        ensure!(position.is_finite(), "vertex {vertex} is not finite once it is skinned");
    }
    Ok(origin)
}
