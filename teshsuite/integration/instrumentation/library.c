int get_first(const int* values);

int get_first(const int* values)
{
  return values[0];
}
