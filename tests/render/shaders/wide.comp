#version 450
// A compute shader that is no effect.

layout(local_size_x = 64) in;

void main() {
}
