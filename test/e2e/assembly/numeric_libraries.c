/* numeric_libraries gmp|openssl|openblas|x264: main calls `drive`, and that calls the library. */
#define _GNU_SOURCE
#include <dlfcn.h>

#include "hosts/host.h"
#if __has_include(<x264.h>)
#include <x264.h>
#endif

#define TEXT(name) #name
#define NAME_OF(macro) TEXT(macro)

enum { RUN_US = 1500000, SIDE = 320, LIMBS = 3000 };

static void* library;
static double input[SIDE * SIDE], output[SIDE * SIDE];

static void load(const char* file) {
  library = dlopen(file, RTLD_NOW);
  if (library == NULL) exit(skip(dlerror()));
}

#define CALL(result, name, parameters) ((result(*) parameters)dlsym(library, name))
#define UNTIL_DONE while (clock_us(CLOCK_THREAD_CPUTIME_ID) < RUN_US)

static inline __attribute__((always_inline)) void use_gmp(void) {
  load("libgmp.so.10");
  UNTIL_DONE {
    CALL(void, "__gmpn_mul_n", (void*, void*, void*, long))(output, input, input + LIMBS, LIMBS);
    CALL(long, "__gmpn_divrem_1", (void*, long, void*, long, long))(output, 0, input, LIMBS, 12345);
  }
}

static inline __attribute__((always_inline)) void use_openssl(void) {
  load("libcrypto.so.3");
  void* context = CALL(void*, "EVP_CIPHER_CTX_new", (void))();
  void* cipher = CALL(void*, "EVP_aes_256_gcm", (void))();
  CALL(int, "EVP_EncryptInit", (void*, void*, void*, void*))(context, cipher, input, input);
  int length;
  UNTIL_DONE {
    CALL(int, "EVP_EncryptUpdate", (void*, void*, int*, void*, int))
    (context, output, &length, input, sizeof input);
    CALL(void*, "SHA512", (void*, size_t, void*))(input, sizeof input / 8, output);
  }
}

static inline __attribute__((always_inline)) void use_openblas(void) {
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  load("libopenblas.so.0");
  int side = SIDE;
  double one = 1;
  UNTIL_DONE {
    CALL(void, "dgemm_",
         (char*, char*, int*, int*, int*, double*, void*, int*, void*, int*, double*, void*, int*))
    ("N", "T", &side, &side, &side, &one, input, &side, input, &side, &one, output, &side);
  }
}

static inline __attribute__((always_inline)) void use_x264(void) {
#ifdef X264_BUILD
  load("libx264.so");
  x264_param_t settings;
  CALL(void, "x264_param_default", (x264_param_t*))(&settings);
  settings.i_width = settings.i_height = SIDE;
  settings.i_threads = 1;
  settings.i_log_level = X264_LOG_NONE;
  void* encoder = CALL(void*, NAME_OF(x264_encoder_open), (x264_param_t*))(&settings);
  x264_picture_t picture, encoded;
  CALL(int, "x264_picture_alloc", (void*, int, int, int))(&picture, X264_CSP_I420, SIDE, SIDE);
  x264_nal_t* units;
  int count;
  UNTIL_DONE {
    const long shift = ++picture.i_pts;
    for (long i = 0; i < SIDE * SIDE * 3 / 2; i++)
      picture.img.plane[0][i] = (i + shift) * (i / SIDE + shift) >> 5;
    CALL(int, "x264_encoder_encode", (void*, void*, int*, void*, void*))
    (encoder, &units, &count, &picture, &encoded);
  }
#else
  exit(skip("Needs the headers of x264"));
#endif
}

NOINLINE void drive(const char* name) {
  for (int i = 0; i < COUNT(input); i++) input[i] = 1.0 / (i + 3);
  if (strcmp(name, "gmp") == 0) use_gmp();
  if (strcmp(name, "openssl") == 0) use_openssl();
  if (strcmp(name, "openblas") == 0) use_openblas();
  if (strcmp(name, "x264") == 0) use_x264();
}

int main(int argc, char** argv) {
  drive(argv[argc - 1]);
  return ok();
}
