/* What bench/launch.lua compares against: the same launches from C.
 *
 *     bench_launch DEVICE_NAME SOURCE LAUNCHES
 *
 * Prints the seconds of one launch, first with an event, as clua's have, and then without. */
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ITEMS = 256, BUFFERS = 3, MOST = 16, ROUNDS = 5 };

static void check(cl_int status) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "bench_launch: OpenCL error %d\n", status);
    exit(EXIT_FAILURE);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static cl_device_id find_device(const char *wanted) {
    cl_platform_id platforms[MOST];
    cl_uint platform_count;
    check(clGetPlatformIDs(MOST, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &count);
        for (cl_uint d = 0; d < count && d < MOST; d++) {
            char name[256];
            check(clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL));
            if (strstr(name, wanted)) return devices[d];
        }
    }
    check(CL_DEVICE_NOT_FOUND);
    return NULL;
}

static double time_launches(cl_command_queue queue, cl_kernel kernel, const cl_mem *buffers, cl_int launches,
                            bool with_event) {
    const size_t items = ITEMS;
    const cl_float scale = 0.5f;
    double start = now();
    for (cl_int step = 1; step <= launches; step++) {
        cl_event event;
        for (cl_uint k = 0; k < BUFFERS; k++) check(clSetKernelArg(kernel, k, sizeof(cl_mem), &buffers[k]));
        check(clSetKernelArg(kernel, BUFFERS, sizeof scale, &scale));
        check(clSetKernelArg(kernel, BUFFERS + 1, sizeof step, &step));
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL,
                                     with_event ? &event : NULL));
        if (with_event) check(clReleaseEvent(event));
    }
    check(clFinish(queue));
    return (now() - start) / launches;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* After a round that warms up, as cl.timeit does. */
static double median_of_rounds(cl_command_queue queue, cl_kernel kernel, const cl_mem *buffers,
                               cl_int launches, bool with_event) {
    double seconds[ROUNDS];
    time_launches(queue, kernel, buffers, launches, with_event);
    for (int round = 0; round < ROUNDS; round++)
        seconds[round] = time_launches(queue, kernel, buffers, launches, with_event);
    qsort(seconds, ROUNDS, sizeof *seconds, ascending);
    return seconds[ROUNDS / 2];
}

static cl_kernel build(cl_context context, const char *source) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status);
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "blend", &status);
    check(status);
    return kernel;
}

int main(int count, char **arguments) {
    if (count != 4) return fputs("usage: bench_launch DEVICE_NAME SOURCE LAUNCHES\n", stderr), EXIT_FAILURE;
    cl_int status, launches = (cl_int)strtol(arguments[3], NULL, 10);
    cl_device_id device = find_device(arguments[1]);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status);
    cl_kernel kernel = build(context, arguments[2]);
    cl_float zeros[ITEMS] = {0};
    cl_mem buffers[BUFFERS];
    for (int k = 0; k < BUFFERS; k++) {
        buffers[k] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &status);
        check(status);
    }
    printf("%g\n", median_of_rounds(queue, kernel, buffers, launches, true));
    printf("%g\n", median_of_rounds(queue, kernel, buffers, launches, false));
    return EXIT_SUCCESS;
}
