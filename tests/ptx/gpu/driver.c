// Runs one kernel on the first GPU. The CUDA driver is loaded by name, so this builds without the toolkit.
//
// Usage: driver MODULE KERNEL LAUNCH BUFFERS [RUNS SIZE...]
// LAUNCH is the twelve words of the simulator's `Launch`, and then the arguments as targets/ptx/launch.h packs them,
// with each number already turned into a struct of its bytes. BUFFERS gets the buffers afterwards, one after another.
// With RUNS it prints the least milliseconds of so many more launches. Each argument then has a SIZE, in bytes, which a
// buffer fills by repeating its contents.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kMostArguments = 64, kHeaderSize = 5, kNoGpuStatus = 3 };

static void* library;
static int failureStatus = kNoGpuStatus;

static void fail(const char* message, const char* subject) {
  fprintf(stderr, "%s %s\n", message, subject);
  exit(failureStatus);
}

static void* find(const char* name) {
  void* function = dlsym(library, name);
  if (function == NULL) {
    fail("the CUDA driver has no", name);
  }
  return function;
}

static void check(int status, const char* name) {
  if (status != 0) {
    fprintf(stderr, "error %d ", status);
    fail("from", name);
  }
}

#define CALL(name, parameters, ...) check(((int(*) parameters)find(name))(__VA_ARGS__), name)

// With a zero after it.
static char* readFile(const char* path, size_t* size) {
  FILE* file = fopen(path, "rb");
  if (file == NULL || fseek(file, 0, SEEK_END) != 0) {
    fail("cannot read", path);
  }
  *size = (size_t)ftell(file);
  char* bytes = calloc(*size + 1, 1);
  if (fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, *size, file) != *size) {
    fail("cannot read", path);
  }
  fclose(file);
  return bytes;
}

static void startGpu(void) {
  library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == NULL) {
    fail("there is no CUDA driver:", dlerror());
  }
  int device = 0;
  void* context = NULL;
  CALL("cuInit", (unsigned), 0);
  CALL("cuDeviceGet", (int*, int), &device, 0);
  CALL("cuDevicePrimaryCtxRetain", (void**, int), &context, device);
  CALL("cuCtxSetCurrent", (void*), context);
  failureStatus = 1;
  // Recursion needs more stack than the default. This is CU_LIMIT_STACK_SIZE.
  CALL("cuCtxSetLimit", (int, size_t), 0, 8192);
}

static unsigned long long makeBuffer(const char* contents, size_t length, size_t size) {
  unsigned long long address = 0;
  CALL("cuMemAlloc_v2", (unsigned long long*, size_t), &address, size);
  for (size_t offset = 0; offset < size; offset += length) {
    CALL("cuMemcpyHtoD_v2", (unsigned long long, const void*, size_t), address + offset, contents,
         size - offset < length ? size - offset : length);
  }
  return address;
}

static void launch(void* kernel, const uint32_t* shape, void** parameters) {
  CALL("cuLaunchKernel",
       (void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**, void**), kernel,
       shape[0], shape[1], shape[2], shape[3], shape[4], shape[5], shape[6], NULL, parameters, NULL);
}

static void finish(void) {
  check(((int (*)(void))find("cuCtxSynchronize"))(), "the kernel");
}

// A launch goes before the first event, so that the GPU is busy while the timed one is sent.
static float leastTime(void* kernel, const uint32_t* shape, void** parameters, long runs) {
  void* start = NULL;
  void* end = NULL;
  CALL("cuEventCreate", (void**, unsigned), &start, 0);
  CALL("cuEventCreate", (void**, unsigned), &end, 0);
  float least = 0;
  for (long run = 0; run < runs; ++run) {
    launch(kernel, shape, parameters);
    CALL("cuEventRecord", (void*, void*), start, NULL);
    launch(kernel, shape, parameters);
    CALL("cuEventRecord", (void*, void*), end, NULL);
    finish();
    float milliseconds = 0;
    CALL("cuEventElapsedTime", (float*, void*, void*), &milliseconds, start, end);
    least = run == 0 || milliseconds < least ? milliseconds : least;
  }
  return least;
}

int main(int count, char** words) {
  if (count < 5) {
    fputs("usage: driver MODULE KERNEL LAUNCH BUFFERS [RUNS SIZE...]\n", stderr);
    return 2;
  }
  startGpu();
  size_t size = 0;
  void* module = NULL;
  void* kernel = NULL;
  CALL("cuModuleLoadData", (void**, const void*), &module, readFile(words[1], &size));
  CALL("cuModuleGetFunction", (void**, void*, const char*), &kernel, module, words[2]);

  char* request = readFile(words[3], &size);
  uint32_t shape[12];
  memcpy(shape, request, sizeof shape);
  void* parameters[kMostArguments];
  char* contents[kMostArguments];
  uint32_t lengths[kMostArguments];
  unsigned long long addresses[kMostArguments] = {0};
  int argumentCount = 0;
  for (size_t offset = sizeof shape; offset < size && argumentCount < kMostArguments; ++argumentCount) {
    const int index = argumentCount;
    memcpy(&lengths[index], request + offset + 1, sizeof lengths[index]);
    parameters[index] = contents[index] = request + offset + kHeaderSize;
    if (request[offset] == 'b') {
      const size_t bytes = 6 + index < count ? strtoull(words[6 + index], NULL, 10) : lengths[index];
      addresses[index] = makeBuffer(contents[index], lengths[index], bytes);
      parameters[index] = &addresses[index];
    }
    offset += kHeaderSize + lengths[index];
  }
  launch(kernel, shape, parameters);
  finish();
  if (count > 5) {
    printf("%f\n", leastTime(kernel, shape, parameters, strtol(words[5], NULL, 10)));
  }

  FILE* output = fopen(words[4], "wb");
  for (int index = 0; output != NULL && index < argumentCount; ++index) {
    if (addresses[index] != 0) {
      CALL("cuMemcpyDtoH_v2", (void*, unsigned long long, size_t), contents[index], addresses[index], lengths[index]);
      fwrite(contents[index], 1, lengths[index], output);
    }
  }
  if (output == NULL || fclose(output) != 0) {
    fail("cannot write", words[4]);
  }
  return 0;
}
