// Every function of shader execution reordering in shader model 6.9. Each operand that can be a
// constant is a different one, so that two operands cannot change places unseen.

RaytracingAccelerationStructure scene : register(t0);
RWByteAddressBuffer output : register(u0);
reordercoherent RWBuffer<float> scratch : register(u1);

struct [raypayload] Payload {
    float depth : read(caller, closesthit) : write(caller, closesthit);
};
struct Attributes { float2 uv; };
struct Candidate { dx::HitObject hit; uint hint; };

static const RayDesc ray = { 11, 12, 13, 14, 15, 16, 17, 18 };

void describe(dx::HitObject hit) {
    output.Store(0, uint(hit.IsMiss()));
    output.Store(4, uint(hit.IsHit()));
    output.Store(8, uint(hit.IsNop()));
    output.Store(12, hit.GetRayFlags());
    output.Store(16, hit.GetRayTMin());
    output.Store(20, hit.GetRayTCurrent());
    output.Store(24, hit.GetWorldRayOrigin().x);
    output.Store(28, hit.GetWorldRayDirection().y);
    output.Store(32, hit.GetObjectRayOrigin().z);
    output.Store(36, hit.GetObjectRayDirection().x);
    output.Store(40, hit.GetObjectToWorld3x4()[0][3]);
    output.Store(44, hit.GetObjectToWorld4x3()[2][1]);
    output.Store(48, hit.GetWorldToObject3x4()[2][0]);
    output.Store(52, hit.GetWorldToObject4x3()[3][1]);
    output.Store(56, hit.GetGeometryIndex());
    output.Store(60, hit.GetInstanceIndex());
    output.Store(64, hit.GetInstanceID());
    output.Store(68, hit.GetPrimitiveIndex());
    output.Store(72, hit.GetHitKind());
    output.Store(76, hit.GetShaderTableIndex());
    output.Store(80, hit.LoadLocalRootTableConstant(24));

    Attributes attributes;
    hit.GetAttributes(attributes);
    output.Store(84, attributes.uv.y);
}

[shader("raygeneration")]
void trace() {
    Payload payload = { 1 };
    dx::HitObject hit = dx::HitObject::TraceRay(scene, 1, 2, 3, 4, 5, ray, payload);
    hit.SetShaderTableIndex(6);

    scratch[0] = 1;
    Barrier(scratch, REORDER_SCOPE);
    dx::MaybeReorderThread(hit);
    Barrier(UAV_MEMORY, REORDER_SCOPE);

    dx::HitObject::Invoke(hit, payload);
    scratch[1] = payload.depth;
    describe(hit);
}

[shader("raygeneration")]
void choose() {
    using namespace dx;

    Candidate candidates[2] = { HitObject::MakeMiss(7, 8, ray), 1, HitObject(), 2 };
    MaybeReorderThread(candidates[output.Load(0)].hit, 21, 5);
    MaybeReorderThread(22, 6);

    reordercoherent RWBuffer<float> fromHeap = ResourceDescriptorHeap[9];
    fromHeap[0] = 1;
}

[shader("closesthit")]
void follow(inout Payload payload, Attributes attributes) {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0, 255, ray);
    query.Proceed();
    dx::HitObject::Invoke(dx::HitObject::FromRayQuery(query), payload);
    dx::HitObject::Invoke(dx::HitObject::FromRayQuery(query, 23, attributes), payload);
}

export void publish() {
    Barrier(UAV_MEMORY, REORDER_SCOPE | DEVICE_SCOPE);
}
