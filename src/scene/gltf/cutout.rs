//! Materials with `alphaMode: MASK`, the only ones that change depth.

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec2, Vec3};
use serde::Deserialize;

use super::json::Whole;
use super::masks::Masks;
use super::vertices::Vertices;
use crate::input;
use crate::scene::Cutout;

pub enum Coverage {
    Solid,
    Cut(Cutout),
    /// The alpha is below the cutoff everywhere.
    Invisible,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Material {
    alpha_cutoff: Option<f32>,
    #[serde(default)]
    pbr_metallic_roughness: BaseColour,
    #[serde(default)]
    extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    specular_glossiness: Option<BaseColour>,
}

#[derive(Default, Deserialize)]
struct BaseColour {
    #[serde(rename = "baseColorFactor", alias = "diffuseFactor")]
    factor: Option<[f32; 4]>,
    #[serde(rename = "baseColorTexture", alias = "diffuseTexture")]
    texture: Option<TextureUse>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextureUse {
    index: Whole,
    #[serde(default)]
    tex_coord: Whole,
    #[serde(default)]
    extensions: TextureUseExtensions,
}

#[derive(Default, Deserialize)]
struct TextureUseExtensions {
    #[serde(default, rename = "KHR_texture_transform")]
    transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TextureTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<Whole>,
}

/// Alpha is the material's factor times the vertex colour's alpha times the texture's.
pub fn coverage(
    vertices: &mut Vertices,
    vertex_count: usize,
    masks: &mut Masks,
) -> Result<Coverage> {
    let Some(index) = vertices.source.masked_material else { return Ok(Coverage::Solid) };
    let material: Material = vertices.buffers.document.materials[index.0]
        .parse()
        .with_context(|| format!("material {index}"))?;
    let cutoff = material.alpha_cutoff.unwrap_or(0.5);
    let colour = material.extensions.specular_glossiness.unwrap_or(material.pbr_metallic_roughness);
    let factor = colour.factor.map_or(1.0, |rgba| rgba[3]);
    if cutoff <= 0.0 {
        return Ok(Coverage::Solid);
    }
    if factor < cutoff {
        return Ok(Coverage::Invisible);
    }

    let mut uv_alpha = input::filled(Vec3::new(0.0, 0.0, factor), vertex_count)?;
    if vertices.shape_of("COLOR_0") == Some("VEC4") {
        for (vertex, rgba) in uv_alpha.iter_mut().zip(vertices.read::<4>("COLOR_0")?) {
            vertex.z *= rgba[3];
        }
    }
    let mut mask = None;
    if let Some(texture) = colour.texture {
        mask = masks
            .of_texture(vertices.buffers, texture.index)
            .with_context(|| format!("cannot cut out material {index} by its texture"))?;
        let transform = texture.extensions.transform;
        let name = format!("TEXCOORD_{}", transform.tex_coord.unwrap_or(texture.tex_coord));
        if mask.is_some() && vertices.shape_of(&name).is_some() {
            // The angle is counter-clockwise as seen with v pointing down.
            let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
            let moved = Affine2::from_scale_angle_translation(
                scale,
                -transform.rotation,
                transform.offset.into(),
            );
            for (vertex, uv) in uv_alpha.iter_mut().zip(vertices.read::<2>(&name)?) {
                *vertex = moved.transform_point2(uv.into()).extend(vertex.z);
            }
        }
    }
    ensure!(
        cutoff.is_finite() && uv_alpha.iter().all(|vertex| vertex.is_finite()),
        "a texture coordinate or an alpha of material {index} is not finite"
    );
    if mask.is_none() && uv_alpha.iter().all(|vertex| vertex.z >= cutoff) {
        return Ok(Coverage::Solid);
    }
    Ok(Coverage::Cut(Cutout { uv_alpha, mask: mask.unwrap_or_else(|| masks.opaque()), cutoff }))
}
