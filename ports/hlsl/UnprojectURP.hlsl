// unproject.hlsl for Unity's Universal Render Pipeline. From unproject; MIT OR Apache-2.0.
//
// NEVER RUN IN UNITY. It follows URP's source, and is run only against stand-ins for URP's names.
//
// Keep it beside unproject.hlsl, and turn on Depth Texture in the URP asset. In a fragment shader:
//
//     int2 pixel = int2(input.positionCS.xy);
//     float3 normalWS = mul((float3x3)UNITY_MATRIX_I_V, UnprojectNormalVS(pixel));
//     float3 positionWS = mul(UNITY_MATRIX_I_V, float4(UnprojectPositionVS(pixel), 1.0)).xyz;

#ifndef UNPROJECT_URP_HLSL
#define UNPROJECT_URP_HLSL

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"

// In XR, depth is an array with a layer for each eye.
#define UNPROJECT_TEXTURE(name) TEXTURE2D_X_FLOAT(name)
#define UNPROJECT_LOAD(name, pixel) LOAD_TEXTURE2D_X(name, pixel).r
#include "unproject.hlsl"

UnprojectCamera UnprojectGetCamera()
{
#if UNITY_REVERSED_Z
    uint conventions = UNPROJECT_REVERSED_DEPTH | UNPROJECT_NDC_Z_FROM_ZERO;
#else
    uint conventions = UNPROJECT_STANDARD_DEPTH | UNPROJECT_NDC_Z_FROM_MINUS_ONE;
#endif
    // URP's default format is D24 on Android and the Switch, and float elsewhere. Float depth that is not
    // reversed has the steps of D24 where it matters, near 1.
#if !UNITY_REVERSED_Z || defined(SHADER_API_SWITCH) || (defined(SHADER_API_MOBILE) && !defined(SHADER_API_METAL))
    conventions |= UNPROJECT_24_BIT_DEPTH;
#endif
#if UNITY_UV_STARTS_AT_TOP
    // Unity flips the projection to draw to a texture, as it did for depth, but not for the back buffer.
    if (_ProjectionParams.x < 0.0) conventions |= UNPROJECT_NDC_Y_AGAINST_ROWS;
#endif
    return unproject_camera(UNITY_MATRIX_P, int2(_ScaledScreenParams.xy), conventions);
}

// The texel of the depth texture under a pixel of the target. On the back buffer, their rows run opposite ways.
int2 UnprojectTexel(int2 pixel)
{
    float2 centre = float2(pixel) + 0.5;
    TransformScreenUV(centre);
    return int2(centre);
}

float3 UnprojectPositionVS(int2 pixel)
{
    return unproject_position(_CameraDepthTexture, UnprojectGetCamera(), UnprojectTexel(pixel));
}

// unproject_extrapolate and unproject_refined take the same arguments.
float3 UnprojectNormalVS(int2 pixel)
{
    return unproject_star(_CameraDepthTexture, UnprojectGetCamera(), UnprojectTexel(pixel));
}

#endif
