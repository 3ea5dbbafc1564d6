{
  global: cl[A-Z]*; dlsym;
  local: *;
};
