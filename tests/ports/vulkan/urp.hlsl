// Stand-ins for the names that UnprojectURP.hlsl takes from Unity, and a shader that stores its normals.

#define UNITY_REVERSED_Z 1
#define UNITY_UV_STARTS_AT_TOP 1
#define TEXTURE2D_X_FLOAT(name) Texture2D name
#define LOAD_TEXTURE2D_X(name, pixel) name.Load(int3(pixel, 0))

struct Constants
{
    column_major float4x4 projection;
    uint conventions;
};
[[vk::push_constant]] ConstantBuffer<Constants> constants;
[[vk::binding(0)]] TEXTURE2D_X_FLOAT(_CameraDepthTexture);
[[vk::binding(1)]] RWTexture2D<float4> results;

static float4x4 UNITY_MATRIX_P;
static float4 _ProjectionParams;
static float2 _ScaledScreenParams;

// An unflipped projection stands for the back buffer, whose rows run the other way from a texture's.
void TransformScreenUV(inout float2 uv)
{
    if (_ProjectionParams.x > 0.0) uv.y = _ScaledScreenParams.y - uv.y;
}

#include "UnprojectURP.hlsl"

[numthreads(8, 8, 1)]
void main(uint3 thread : SV_DispatchThreadID)
{
    uint2 size;
    results.GetDimensions(size.x, size.y);
    if (any(thread.xy >= size)) return;
    bool is_back_buffer = (constants.conventions & UNPROJECT_NDC_Y_AGAINST_ROWS) == 0;
    UNITY_MATRIX_P = constants.projection;
    _ProjectionParams = is_back_buffer ? 1.0 : -1.0;
    _ScaledScreenParams = float2(size);
    int2 pixel = int2(thread.x, is_back_buffer ? size.y - 1 - thread.y : thread.y);
    results[thread.xy] = float4(UnprojectNormalVS(pixel), UnprojectPositionVS(pixel).z);
}
