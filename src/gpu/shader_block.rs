//! The host's side of a uniform or push-constant block, and the test that holds it to the shaders.

/// Declares `#[repr(C)]` structs, each with a test against the block of the same name in the
/// reflected SPIR-V. A field named `padding` is the host's alone.
macro_rules! shader_block {
    ($(
        $(#[$about:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_about:meta])* $field_visibility:vis $field:ident: $type:ty,)+
        }
    )+) => {$(
        $(#[$about])*
        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name {
            $($(#[$field_about])* $field_visibility $field: $type,)+
        }

        #[test]
        #[allow(non_snake_case)]
        fn $name() {
            let fields = [$((stringify!($field), std::mem::offset_of!($name, $field))),+];
            $crate::gpu::assert_layout(stringify!($name), &fields, size_of::<$name>());
        }
    )+};
}
pub(crate) use shader_block;

/// In every module that has the block, each member starts where its field does and fits in it.
#[cfg(test)]
pub fn assert_layout(name: &str, fields: &[(&str, usize)], bytes: usize) {
    use spirq::ty::{SpirvType, Type};
    use spirq::var::Variable;

    let mut unseen = Vec::from_iter(fields.iter().map(|it| it.0).filter(|&it| it != "padding"));
    let mentions = |spirv: &[u8]| spirv.windows(name.len()).any(|it| it == name.as_bytes());
    for (module, spirv) in super::shaders::MODULES.iter().filter(|module| mentions(module.1)) {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
        let entries = spirq::ReflectConfig::new().spv(words).ref_all_rscs(true).reflect().unwrap();
        let blocks = entries[0].vars.iter().filter_map(|variable| match variable {
            Variable::PushConstant { ty: Type::Struct(block), .. } => {
                assert!(block.nbyte().unwrap() <= 128, "{module}: only 128 bytes are guaranteed");
                Some(block)
            }
            Variable::Descriptor { ty: Type::Struct(block), .. } => Some(block),
            _ => None,
        });
        for member in blocks.filter(|it| it.name() == Some(name)).flat_map(|it| &it.members) {
            let (member_name, offset) = (member.name.as_deref().unwrap(), member.offset.unwrap());
            assert!(fields.contains(&(member_name, offset)), "{module}: {member_name} at {offset}");
            let next = fields.iter().map(|field| field.1).filter(|&it| it > offset).min();
            let end = offset + member.ty.nbyte().unwrap();
            assert!(end <= next.unwrap_or(bytes), "{module}: {member_name} ends at {end}");
            unseen.retain(|&field| field != member_name);
        }
    }
    assert!(unseen.is_empty(), "no shader has {unseen:?} in {name}");
}

#[test]
#[should_panic(expected = "farthest at 4")]
fn a_field_out_of_place_is_found() {
    assert_layout("DepthRange", &[("nearest", 0), ("farthest", 8)], 12);
}
