kernel void hello(global uint* out, uint at, uint value) {
  printf("hello, world\n");
  out[at] = value;
}

kernel void formats(global uint* out, uint at, uint value) {
  printf("%u %d %x %.2f %s %c\n", value, -(int)value, value, value / 8.0f, "text", 'c');
  out[at] = value;
}
