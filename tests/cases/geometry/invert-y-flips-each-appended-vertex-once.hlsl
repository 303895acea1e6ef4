// The vertex shader has no position to flip. The same variable is appended twice, and lands in the bottom row twice.
//@ only spirv
//@ flags -fvk-invert-y
//@ stages vertex geometry pixel
//@ topology points
//@ draw 2x2 1 => float 0*8 1*8
struct Dot { float4 position : SV_Position; };

float vertex(uint id : SV_VertexID) : HEIGHT { return 0.5 + id; }

[maxvertexcount(2)]
void geometry(point float height[1] : HEIGHT, inout PointStream<Dot> dots) {
  Dot dot = { -0.5, height[0], 0, 1 };
  dots.Append(dot);
  dot.position.x = 0.5;
  dots.Append(dot);
}

float4 pixel() : SV_Target { return 1; }
