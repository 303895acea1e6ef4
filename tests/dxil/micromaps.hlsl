// The flags of opacity micromaps in shader model 6.9.

RaytracingAccelerationStructure scene : register(t0);
RaytracingPipelineConfig1 config = { 2, RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS };

static const RayDesc ray = { 11, 12, 13, 14, 15, 16, 17, 18 };

template <uint RayFlags, uint QueryFlags>
void search(RayQuery<RayFlags, QueryFlags> query) {
    query.TraceRayInline(scene, RAY_FLAG_CULL_OPAQUE, 255, ray);
}

[shader("raygeneration")]
void withMicromaps() {
    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> forced;
    search(forced);
    RayQuery<RAY_FLAG_FORCE_OPAQUE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> allowed;
    allowed.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 255, ray);
}

[shader("raygeneration")]
void withoutMicromaps() {
    RayQuery<RAY_FLAG_FORCE_NON_OPAQUE, RAYQUERY_FLAG_NONE> plain;
    search(plain);
}
