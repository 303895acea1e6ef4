// A library with each kind of subobject.

StateObjectConfig config = { STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS };
GlobalRootSignature global_root = { "CBV(b0)" };
LocalRootSignature local_root = { "SRV(t0)" };
SubobjectToExportsAssociation association = { "local_root", "hit;miss" };
RaytracingShaderConfig sizes = { 16, 8 };
RaytracingPipelineConfig depth = { 2 };
RaytracingPipelineConfig1 flagged = { 3, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES };
TriangleHitGroup triangles = { "", "hit" };
ProceduralPrimitiveHitGroup spheres = { "any", "hit", "sphere" };

struct Payload { float4 color; };

[shader("miss")]
void miss(inout Payload payload) { payload.color = 0; }
