// Stands in for the Universal Render Pipeline's Core.hlsl, with only what the exports use.
#define CBUFFER_START(name)
#define CBUFFER_END
float4 _Time;
float4 TransformObjectToHClip(float3 position) { return float4(position, 1.0); }
float2 GetNormalizedScreenSpaceUV(float4 positionCS) { return positionCS.xy; }
