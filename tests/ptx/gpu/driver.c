// Runs one kernel on the first GPU. The CUDA driver is loaded by name, so this builds without the toolkit.
//
// Usage: driver PTX KERNEL LAUNCH BUFFERS
// LAUNCH is the nine words of the simulator's `Launch`, and then the arguments as targets/ptx/launch.h packs them,
// with each number already turned into a struct of its bytes. BUFFERS gets the buffers afterwards, one after another.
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

int main(int count, char** words) {
  if (count != 5) {
    fputs("usage: driver PTX KERNEL LAUNCH BUFFERS\n", stderr);
    return 2;
  }
  startGpu();
  size_t size = 0;
  void* module = NULL;
  void* kernel = NULL;
  CALL("cuModuleLoadData", (void**, const void*), &module, readFile(words[1], &size));
  CALL("cuModuleGetFunction", (void**, void*, const char*), &kernel, module, words[2]);

  char* request = readFile(words[3], &size);
  uint32_t shape[9];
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
      CALL("cuMemAlloc_v2", (unsigned long long*, size_t), &addresses[index], lengths[index]);
      CALL("cuMemcpyHtoD_v2", (unsigned long long, const void*, size_t), addresses[index], contents[index],
           lengths[index]);
      parameters[index] = &addresses[index];
    }
    offset += kHeaderSize + lengths[index];
  }
  CALL("cuLaunchKernel",
       (void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**, void**), kernel,
       shape[0], shape[1], shape[2], shape[3], shape[4], shape[5], shape[6], NULL, parameters, NULL);
  check(((int (*)(void))find("cuCtxSynchronize"))(), "the kernel");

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
