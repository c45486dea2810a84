#version 450
// One triangle over the whole picture for each sample.

layout(location = 0) flat out uint sample_index;

void main() {
    sample_index = uint(gl_InstanceIndex);
    gl_Position = vec4(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
