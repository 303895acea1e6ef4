// These particles work in Direct3D (A), and
// fly off in Vulkan (B). Point at `velocity`
// to see why. Then add `float2 unused;` after
// `size`, or set the packing of B to Scalar.

struct Particle {
    float2 size;
    float3 velocity;
    float age;
    float2x2 spin;
};

RWStructuredBuffer<Particle> particles;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Particle p = particles[id];
    p.velocity.y -= 9.81 / 60;
    p.size = mul(p.spin, p.size);
    p.age += 1.0 / 60;
    particles[id] = p;
}
