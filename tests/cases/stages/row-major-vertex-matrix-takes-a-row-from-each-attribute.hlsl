// The order comes from the flag or from the declaration.
//@ flags -Zpr -DORDER=
//@ flags -Zpc -DORDER=row_major
//@ topology points
//@ vertices WORLD0 WORLD1 = float 1 2 3 4  5 6 7 8
//@ draw 1x1 1 => float 2 5 3 7
float4 vertex(ORDER float2x3 world : WORLD, out float4 color : COLOR) : SV_Position {
  color = float4(world[0][1], world[1][0], world._13, world._23);
  return float4(0, 0, 0, 1);
}

float4 pixel(float4 position : SV_Position, float4 color : COLOR) : SV_Target { return color; }
