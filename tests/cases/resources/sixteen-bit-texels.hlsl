// Typed buffers and textures of 16-bit elements are read and written by value.
//@ model 6.2
//@ flags -enable-16bit-types
//@ t0 buffer half2 = half 1.5 -2
//@ t1 buffer int16 = int16 -3
//@ u0 texture half2 1x1 => half -4.5 6
Buffer<half2> Pairs : register(t0);
Buffer<int16_t> Scale : register(t1);
RWTexture2D<half2> Out : register(u0);

[numthreads(1, 1, 1)]
void main() { Out[uint2(0, 0)] = Pairs[0] * Scale[0]; }
