// A stand-in for the CUDA driver, with one kernel, `saxpy`, which it runs on the CPU over the grid that it is given.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kNoDevice = 100, kInvalidImage = 200, kNotFound = 500 };

int cuInit(unsigned flags) {
  return getenv("STAND_IN_HAS_NO_GPU") != NULL ? kNoDevice : (int)flags;
}
int cuDeviceGet(int* device, int number) {
  return *device = number;
}
int cuDevicePrimaryCtxRetain(void** context, int device) {
  *context = context;
  return device;
}
int cuCtxSetCurrent(void* context) {
  return context == NULL;
}
int cuCtxSetLimit(int limit, size_t value) {
  return limit != 0 || value == 0;
}
int cuCtxSynchronize(void) {
  return 0;
}

// A launch takes a millisecond, or half of one where the module holds the word "quick".
static float clockNow = 0;
static float launchTime = 1;

int cuEventCreate(float** event, unsigned flags) {
  return (*event = malloc(sizeof **event)) == NULL || flags != 0;
}
int cuEventRecord(float* event, void* stream) {
  *event = clockNow;
  return stream != NULL;
}
int cuEventElapsedTime(float* milliseconds, const float* start, const float* end) {
  *milliseconds = *end - *start;
  return 0;
}

int cuModuleLoadData(void** module, void* image) {
  *module = image;
  launchTime = strstr(image, "quick") != NULL ? 0.5F : 1;
  return strncmp(image, ".version", 8) == 0 ? 0 : kInvalidImage;
}

int cuModuleGetFunction(void** kernel, void* module, const char* name) {
  *kernel = module;
  return strcmp(name, "saxpy") == 0 && strstr(module, ".entry saxpy") != NULL ? 0 : kNotFound;
}

int cuMemAlloc_v2(void** address, size_t size) {
  return (*address = malloc(size)) == NULL;
}
int cuMemcpyHtoD_v2(void* to, const void* from, size_t size) {
  return memcpy(to, from, size) == NULL;
}
int cuMemcpyDtoH_v2(void* to, const void* from, size_t size) {
  return memcpy(to, from, size) == NULL;
}

int cuLaunchKernel(void* kernel, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                   unsigned blockZ, unsigned sharedBytes, void* stream, void** parameters, void** extra) {
  printf("%u %u %u, %u %u %u, %u\n", gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes);
  clockNow += launchTime;
  const float* x = *(float**)parameters[2];
  float* y = *(float**)parameters[3];
  for (int index = 0; index < *(int*)parameters[0]; ++index) {
    y[index] += *(float*)parameters[1] * x[index];
  }
  return kernel == NULL || stream != NULL || extra != NULL;
}
