/* A library with one function, NAME_function, which its constructor calls three times. */
#define JOIN(a, b) a##b
#define FUNCTION_OF(name) JOIN(name, _function)

__attribute__((noipa)) int FUNCTION_OF(NAME)(int value) { return value * 3 + 1; }

__attribute__((constructor)) static void start(void) {
  for (int i = 0; i < 3; i++) FUNCTION_OF(NAME)(i);
}
